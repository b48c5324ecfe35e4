// What every action shares: its dialog rule, and the report of what it caused.

import type { Acted, PageEffect, Results, SessionNews } from "#commands";
import { COMMANDS, type Method } from "#commands";
import { TabFault } from "../../driver/faults.ts";
import { adoptionsSettled, popupClosed } from "../../sessions/adoption.ts";
import type { Call } from "../../sessions/call.ts";
import { tabOpened } from "../../sessions/session.ts";
import { type DiffStyle, NO_CHANGE, type Seen } from "../read/changes.ts";
import { placeOf, type Reading, readPage, rememberReading, seenNow } from "../read/reading.ts";
import { actionDiff } from "../read/snapshot.ts";
import { awaitDebounce, awaitOneWayRequests, requireEntriesStand, troublesOf } from "./late_work.ts";
import { onPage } from "./on_page.ts";
import type { Page } from "./page.ts";

/** How long an action waits to learn what became of a navigation that it began. */
const OUTCOME_LIMIT_MS = 1000;
/** A new window waits for no server, only for the browser. */
const OPENING_LIMIT_MS = 4000;
export const DOWNLOAD_NOTICE_MS = 400;
const SETTLE = { quietMs: 60, limitMs: 600, loadMs: 3000 };
/** A timer's delay cannot be seen. These outlast the usual autosave after an entry, and after a click. */
const AUTOSAVE = { entryMs: 2100, clickMs: 1100 };
const MAX_URL_CHARS = 2048;

interface ActionParams extends DiffStyle {
  diff?: boolean;
  timeout_ms?: number;
}

type OwnResult<M extends Method> = Omit<Results[M], keyof Acted>;

/** Starts watching, and gives a function that tells what has happened since. */
function watchEffects(page: Page): () => Promise<PageEffect[]> {
  const { loading } = page.tab;
  const { begun, committed, documents, downloadCount, windowsOpened } = loading;
  const opened: PageEffect[] = [];
  const stopWatching = tabOpened.add((session, tabId, url) => {
    if (session === page.session) opened.push({ kind: "new_tab", tab_id: tabId, url });
    page.tab.changed();
  });
  let isOneClosed = false;
  const stopWatchingClosed = popupClosed.add((session) => {
    isOneClosed ||= session === page.session;
    page.tab.changed();
  });
  page.signal.addEventListener("abort", () => {
    stopWatching();
    stopWatchingClosed();
  });
  return async () => {
    const isLeaving = () => loading.begun > begun && loading.pending;
    const isOpening = () => loading.windowsOpened > windowsOpened && !opened.length && !isOneClosed;
    const isDownloading = () => page.expectsDownload && loading.downloadCount === downloadCount;
    await page.until(() => !isLeaving() && !isDownloading(), OUTCOME_LIMIT_MS);
    await page.until(() => !isOpening(), OPENING_LIMIT_MS);
    // A navigation that came to nothing may turn out to be a download.
    const fizzled = loading.begun > begun && !loading.pending && loading.committed === committed;
    if (fizzled) await page.until(() => loading.downloadCount > downloadCount, DOWNLOAD_NOTICE_MS);
    await adoptionsSettled(page.session);
    const url = isLeaving() ? loading.pending?.url : loading.committed > committed ? loading.url : undefined;
    const http_status = isLeaving() || loading.documents === documents ? undefined : loading.errorStatus;
    const downloads = loading.downloads.filter(({ sequence }) => sequence > downloadCount);
    const effects: PageEffect[] = [
      ...(url === undefined ? [] : [{ kind: "navigation" as const, url, http_status }]),
      ...opened,
      ...downloads.map(({ url, suggested_filename }) => ({ kind: "download" as const, url, suggested_filename })),
    ];
    return effects.map((effect) => ({ ...effect, url: effect.url?.slice(0, MAX_URL_CHARS) }));
  };
}

/** A page that shows a dialog cannot be read, so the reading from before the dialog stands in. */
async function seenBefore(page: Page): Promise<Seen> {
  const nothing = seenNow(page, []);
  if (page.tab.dialogs.open) return rememberReading(page, {}, nothing) ?? nothing;
  const seen = seenNow(page, (await look(page)).lines);
  // Nothing waits for this, since a frame keeps the order.
  page
    .world()
    .then((world) => page.ask(world, "watchRestyling"))
    .catch(() => {});
  return seen;
}

async function look(page: Page): Promise<Reading> {
  const reading = await readPage(page, {});
  rememberReading(page, {}, seenNow(page, reading.lines));
  return reading;
}

/** Lets the page's requests and changes die down. False if it is still waiting for another page. */
async function settle(page: Page, startedAtMs: number): Promise<boolean> {
  const { loading, network } = page.tab;
  await page.until(
    () => !loading.pending && loading.reached("load") && !network.isFetchingSince(startedAtMs),
    SETTLE.loadMs,
  );
  if (loading.pending) return false;
  await page.persist(async () => page.ask(await page.world(), "settle", SETTLE.quietMs, SETTLE.limitMs));
  return true;
}

/** Starts watching, and gives a function that tells how the page differs from now. */
async function watchChanges(page: Page, style: DiffStyle): Promise<(startedAtMs: number) => Promise<string>> {
  const { loading } = page.tab;
  const before = await seenBefore(page);
  return async (startedAtMs) => {
    let isSettled = await settle(page, startedAtMs);
    if (isSettled && placeOf(page) === before.place && (await awaitDebounce(page)))
      isSettled = await settle(page, startedAtMs);
    // A script may leave the page only once its request has been answered.
    if (isSettled && loading.pending) await settle(page, startedAtMs);
    if (loading.pending) return `(the tab is still waiting for ${loading.pending.url})`;
    const restyling = page.persist(async () => page.ask(await page.world(), "takeRestyling"));
    const [after, restyled] = await Promise.all([look(page), restyling]);
    const changes = await actionDiff(page, before, after, style);
    if (changes !== NO_CHANGE) return changes;
    await awaitOneWayRequests(page);
    return restyled.length ? `(only the look changed: ${restyled.join(", ")})` : changes;
  };
}

/** Keeps the next command from leaving the page before a timer that the input started can save. */
function expectAutosave({ tab, news }: Page, method: Method): void {
  const { effect } = COMMANDS[method];
  if (!news.hasStartedTimer || (effect !== "sets" && effect !== "presses")) return;
  const isEntry = effect === "sets" || method === "tool.type" || method === "tool.press";
  tab.loading.saves.expectWithin(isEntry ? AUTOSAVE.entryMs : AUTOSAVE.clickMs);
}

export async function act<R extends object>(
  call: Call,
  work: (page: Page) => Promise<R>,
): Promise<R & Acted & SessionNews> {
  const { diff, interactive, budget_tokens, timeout_ms } = call.params as ActionParams;
  return onPage(call, async (page) => {
    const { tab } = page;
    page.waitsToDeadline = timeout_ms !== undefined;
    const { effect } = COMMANDS[call.method];
    await tab.takeFocus(page.signal, effect === "sets" || effect === "presses");
    await requireEntriesStand(page, call.method);
    const changesSince = diff || interactive ? await watchChanges(page, { interactive, budget_tokens }) : undefined;
    const [atMs, { documents }] = [Date.now(), tab.loading];
    tab.lastAction = { atMs, committed: tab.loading.committed };
    tab.loading.saves.expect(page.signal);
    tab.valve.holdOpen(page.signal);
    const effectsSoFar = watchEffects(page);
    const result = await work(page);
    page.delivery.landed();
    const changes = await changesSince?.(atMs);
    if (tab.loading.documents === documents) expectAutosave(page, call.method);
    const troubles = await troublesOf(page, call.method);
    // A command that navigates has said so already.
    const caused = (await effectsSoFar()).filter(({ kind }) => kind !== "navigation" || !("reached" in result));
    const effects = [...caused, ...troubles];
    const isExplained = changes === NO_CHANGE && troubles.length > 0;
    return { ...result, ...(effects.length > 0 && { effects }), diff: isExplained ? "" : changes };
  });
}

/** For input, which has done its work if the tab closes in answer, as a sign-in window does. */
export async function actOrClose<M extends Method>(
  call: Call<M>,
  work: (page: Page, sent: (result: OwnResult<M>) => void) => Promise<OwnResult<M>>,
): Promise<OwnResult<M> & Acted> {
  let delivered: (OwnResult<M> & Acted & { tab_closed: true }) | undefined;
  try {
    return await act(call, (page) =>
      work(page, (result) => {
        delivered = { tab_id: page.tab.id, ...result, tab_closed: true };
      }),
    );
  } catch (thrown) {
    if (delivered && thrown instanceof TabFault && thrown.data.reason === "tab_closed") return delivered;
    throw thrown;
  }
}
