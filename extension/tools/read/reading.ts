// Reads a page and its frames into one list of lines, or one text.

import { attempt } from "../../base/waiting.ts";
import type { World } from "../../driver/frames.ts";
import type { DrivenTab } from "../../driver/tab.ts";
import type { ElementInfo, FrameSnapshot, SnapshotOptions, Target } from "../../page/types.ts";
import { edited } from "../../shared/line_edit.ts";
import type { Page } from "../core/page.ts";
import { atOnce, childWorld, FRAME_LIMIT_MS } from "../core/targets.ts";
import type { Seen } from "./changes.ts";
import { hasReportedListeners, reportListeners } from "./listeners.ts";
import { nextRefOf, noteNextRef } from "./ref_numbers.ts";

/** A document that is still arriving gets this long before it is read as it stands. */
const PARSING_LIMIT_MS = 2000;
const SILENT_FRAME = "(this frame did not answer)";

export type ReadOptions = Omit<SnapshotOptions, "nextRef" | "earlier">;

export interface Reading extends Pick<FrameSnapshot, "title" | "url" | "width" | "height" | "overlay" | "elements"> {
  lines: string[];
}

const lastReadings = new WeakMap<DrivenTab, Map<string, Seen>>();
const keptLines = new WeakMap<World, { id: number; lines: string[] }>();

async function readyChild(page: Page, parent: World, index: number): Promise<World> {
  const world = await childWorld(page, parent, index);
  await reportListeners(page, world);
  return world;
}

async function readFrame(page: Page, world: World, options: ReadOptions): Promise<Reading> {
  const { session } = page;
  const earlier = keptLines.get(world);
  const frame = await page.ask(world, "snapshot", { ...options, nextRef: nextRefOf(session), earlier: earlier?.id });
  noteNextRef(session, frame.nextRef);
  const own = edited(earlier?.lines ?? [], frame);
  if (frame.keptAs) keptLines.set(world, { id: frame.keptAs, lines: own });
  const limitMs = Math.min(FRAME_LIMIT_MS, page.remainingMs / 2);
  const children = await Promise.all(frame.frames.map((_, index) => attempt(readyChild(page, world, index), limitMs)));

  const parts: string[][] = [];
  const elements: ElementInfo[][] = [frame.elements];
  let taken = 0;
  // In turn, because each frame numbers its refs from where the last one stopped.
  for (const [index, slot] of frame.frames.entries()) {
    const child = children[index];
    const inner = child && (await attempt(readFrame(page, child, { ...options, within: undefined }), limitMs));
    const indent = "  ".repeat(slot.depth);
    parts.push(
      own.slice(taken, slot.line + 1),
      (inner?.lines ?? [`  ${SILENT_FRAME}`]).map((line) => indent + line),
    );
    elements.push((inner?.elements ?? []).map((each) => ({ ...each, visible: each.visible && slot.visible })));
    taken = slot.line + 1;
  }
  return { ...frame, lines: [...parts, own.slice(taken)].flat(), elements: elements.flat() };
}

export async function inParsedPage<T>(
  page: Page,
  target: Target | undefined,
  read: (world: World) => Promise<T>,
): Promise<T> {
  const { loading } = page.tab;
  await page.until(() => !loading.pending);
  await page.until(() => loading.reached("domcontentloaded"), Math.min(PARSING_LIMIT_MS, page.remainingMs / 2));
  return target ? atOnce(page, target, read) : page.persist(async () => read(await page.world()));
}

/** Reads the frame that holds the target, or else every frame that answers. */
export async function inEachFrame<T>(page: Page, target: Target | undefined, read: (world: World) => Promise<T>) {
  const first = await inParsedPage(page, target, read);
  const inChild = (frameId: string) => attempt(page.world(frameId).then(read), FRAME_LIMIT_MS);
  const others = await Promise.all(target ? [] : page.tab.frames.children().map(inChild));
  return [first, ...others.filter((each) => each !== undefined)];
}

export function readPage(page: Page, options: ReadOptions): Promise<Reading> {
  return inParsedPage(page, options.within, async (world) => {
    if (hasReportedListeners(world)) {
      // There is seldom news, so the reading goes out with the question and is repeated if need be.
      const [hasNews, reading] = await Promise.all([reportListeners(page, world), readFrame(page, world, options)]);
      if (!hasNews) return reading;
    } else await reportListeners(page, world);
    return readFrame(page, world, options);
  });
}

export const placeOf = ({ tab: { loading } }: Page) => `${loading.documents} ${loading.url.replace(/[?#].*/s, "")}`;

export const seenNow = (page: Page, lines: string[]): Seen => ({
  lines,
  place: placeOf(page),
  url: page.tab.loading.url,
});

/** Keeps a reading for the next --diff with the same options, and gives the one before. */
export function rememberReading(
  { tab, reveals }: Page,
  { interactive, viewport, within }: ReadOptions,
  seen: Seen,
): Seen | undefined {
  const readings = lastReadings.get(tab) ?? new Map<string, Seen>();
  const key = JSON.stringify([Boolean(interactive), Boolean(viewport), within, reveals]);
  const earlier = readings.get(key);
  readings.delete(key);
  lastReadings.set(tab, new Map([...readings, [key, seen] as const].slice(-MAX_REMEMBERED)));
  return earlier;
}

const MAX_REMEMBERED = 4;

/** `partsOf` gives a frame's content, split at its own frames. Theirs is put in between. */
async function withFrames(
  page: Page,
  world: World,
  target: Target | undefined,
  partsOf: (world: World, target?: Target) => Promise<string[]>,
): Promise<string[]> {
  const [first = "", ...others] = await partsOf(world, target);
  const limitMs = Math.min(FRAME_LIMIT_MS, page.remainingMs / 2);
  const readChild = async (index: number) => withFrames(page, await childWorld(page, world, index), undefined, partsOf);
  const inner = await Promise.all(others.map((_, index) => attempt(readChild(index), limitMs)));
  return [first, ...others.flatMap((part, index) => [...(inner[index] ?? [SILENT_FRAME]), part])];
}

/** `isStrict` also leaves out text that is drawn where or so that nobody can see it. */
export async function readText(page: Page, target?: Target, isStrict = false): Promise<string> {
  const partsOf = (world: World, within?: Target) => page.ask(world, "visibleText", within, isStrict);
  const parts = await inParsedPage(page, target, (world) => withFrames(page, world, target, partsOf));
  return parts.filter(Boolean).join("\n");
}

/** The main content, as plain HTML. */
export async function readArticle(page: Page, target: Target | undefined, isStrict: boolean): Promise<string> {
  const partsOf = (world: World, within?: Target) => page.ask(world, "articleHtml", within, isStrict);
  return (await inParsedPage(page, target, (world) => withFrames(page, world, target, partsOf))).join("");
}

export function readHtml(page: Page, target: Target | undefined, maxBytes: number) {
  return inParsedPage(page, target, (world) => page.ask(world, "html", target, maxBytes));
}
