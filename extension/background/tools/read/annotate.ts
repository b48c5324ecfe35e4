// Draws refs on a picture. The page is left as it is.
import { enclose } from "../../../page/dom/geometry.ts";
import type { Point, Rect } from "../../../page/types.ts";
import { attempt } from "../../waiting.ts";
import type { Page } from "../core/page.ts";
import { FRAME_LIMIT_MS, toViewport } from "../core/targets.ts";
import { readPage } from "./reading.ts";

const INK = "#d1006b";
const LABEL = { fontPx: 11, heightPx: 14, paddingPx: 2 };
const CORNERS = 4;

export type Mark = Rect & { ref: string };

/** Where each ref lies, from the viewport's corner. */
export async function findMarks(page: Page, wholePage: boolean): Promise<Mark[]> {
  const { elements } = await readPage(page, { interactive: true, elements: true, viewport: !wholePage });
  const wanted = elements.map(({ ref }) => ref);
  const { frames, worlds } = page.tab;
  const inFrame = async (frameId: string) => {
    const world = await page.world(frameId);
    const { refs, corners } = await page.ask(world, "refCorners", wanted, wholePage && frameId === frames.mainId);
    const points = await toViewport(page, world, corners);
    return refs.map((ref, at) => ({ ref, ...enclose(points.slice(at * CORNERS, (at + 1) * CORNERS)) }));
  };
  const children = frames.children().filter((frameId) => worlds.has(frameId));
  const found = await Promise.all([
    inFrame(frames.mainId),
    ...children.map((frameId) => attempt(inFrame(frameId), FRAME_LIMIT_MS)),
  ]);
  return found.flatMap((marks) => marks ?? []);
}

/** `area` is the part of the viewport's plane that the picture shows. */
export async function drawMarks(
  png: Uint8Array<ArrayBuffer>,
  marks: Mark[],
  area: Point & { width: number },
): Promise<Uint8Array<ArrayBuffer>> {
  const picture = await createImageBitmap(new Blob([png]));
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.drawImage(picture, 0, 0);
  pen.scale(picture.width / area.width, picture.width / area.width);
  pen.translate(-area.x, -area.y);
  picture.close();
  Object.assign(pen, {
    strokeStyle: INK,
    lineWidth: 2,
    font: `bold ${LABEL.fontPx}px sans-serif`,
    textBaseline: "middle",
  });
  for (const { x, y, width, height } of marks) pen.strokeRect(x, y, width, height);
  for (const { ref, x, y } of marks) {
    const top = Math.max(area.y, y - LABEL.heightPx);
    pen.fillStyle = INK;
    pen.fillRect(x, top, pen.measureText(ref).width + 2 * LABEL.paddingPx, LABEL.heightPx);
    pen.fillStyle = "white";
    pen.fillText(ref, x + LABEL.paddingPx, top + LABEL.heightPx / 2);
  }
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}
