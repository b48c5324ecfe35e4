// The commands that take the tab to a page.
import type { Call, Handler } from "../../calls/call.ts";
import { ToolError } from "../../calls/errors.ts";
import { sendTo, WAY_TO_BLANK } from "../../cdp/blank_page.ts";
import { CdpError } from "../../cdp/connection.ts";
import type { TabFault } from "../../cdp/faults.ts";
import type { Phase } from "../../cdp/loading.ts";
import { debuggedTab, detachTab } from "../../cdp/tab.ts";
import { refuseRestricted } from "../../sessions/scope.ts";
import { attempt, sleep } from "../../waiting.ts";
import { act, DOWNLOAD_NOTICE_MS } from "../core/action.ts";
import { onPage, type Page } from "../core/page.ts";

/** How long after an action a navigation may begin and still be taken for its doing. */
const LATE_START_MS = 3000;
const REVIVAL = { limitMs: 5000, pollMs: 25 };

function notLoaded(page: Page, url: string, cause: string): ToolError {
  if (page.tab.dialogs.refusedToLeave) {
    page.tab.dialogs.take();
    return new ToolError("cdp_failed", "the page asked whether to leave, and the dialog was dismissed", {
      reason: "navigation_refused",
      hint: "leave out --dialog dismiss",
    });
  }
  const isEmpty = cause === "net::ERR_ABORTED";
  return new ToolError(
    "cdp_failed",
    `could not load ${url}: ${cause}${isEmpty ? " (the answer had no page, or the load was stopped)" : ""}`,
    {
      reason: "navigation_failed",
      hint: "check the address, and that the browser's machine can reach it",
    },
  );
}

function expired(page: Page, phase: Phase) {
  return { reached: "timeout", error_text: `the page did not reach ${phase} within ${page.timeoutMs} ms` };
}

/** Follows the navigation under way, through any redirects, to the phase. */
async function arrive(page: Page, phase: Phase) {
  const { loading } = page.tab;
  if (!(await page.until(() => loading.reached(phase) && (phase === "commit" || !loading.pending))))
    return loading.reached(phase) ? { reached: phase } : expired(page, phase);
  if (loading.failure) throw notLoaded(page, loading.url, loading.failure);
  return { reached: phase };
}

/** `start` may give the reason for which the navigation failed. */
async function travel(page: Page, url: string, phase: Phase = "load", start: () => Promise<string | undefined>) {
  const { loading, dialogs } = page.tab;
  const { committed, begun, downloadCount } = loading;
  const hasCommitted = () => loading.committed > committed;
  const hasEnded = () => hasCommitted() || (loading.begun > begun && !loading.pending) || dialogs.refusedToLeave;
  const failure = await Promise.race([start(), page.until(() => false).then(() => undefined)]);
  if (failure && failure !== "net::ERR_ABORTED") {
    await page.until(hasEnded, REVIVAL.limitMs);
    throw notLoaded(page, url, failure);
  }
  if (!failure && !(await page.until(hasEnded))) {
    // Until a navigation commits, the tab answers no other command.
    page.tab.connection.post("Page.stopLoading");
    return expired(page, phase);
  }
  if (dialogs.refusedToLeave) {
    // Until the page has told the browser its answer, that answer would also stop the next navigation.
    await page.send("Runtime.evaluate", { expression: "0" });
    throw notLoaded(page, url, "net::ERR_ABORTED");
  }
  if (hasCommitted()) return { ...(await arrive(page, phase)), final_url: loading.url };
  // The report of a download, or of a commit that replaced this one, comes a moment after the end of the navigation.
  if (!(await page.until(() => loading.downloadCount > downloadCount || hasCommitted(), DOWNLOAD_NOTICE_MS)))
    throw notLoaded(page, url, "net::ERR_ABORTED");
  return { ...(hasCommitted() ? await arrive(page, phase) : { reached: "commit" }), final_url: loading.url };
}

/** A tab that the debugger cannot enter can still be sent elsewhere by the browser. Says whether that was needed. */
async function revive(call: Call, send: (tabId: number) => Promise<unknown>): Promise<boolean> {
  const { id } = await call.tab();
  const tab = debuggedTab(call.session, id);
  const failed = Promise.withResolvers<TabFault>();
  const stopListening = tab.failed.add(failed.resolve);
  const fault =
    tab.fault ??
    (await attempt(Promise.race([failed.promise, tab.awake().catch((thrown: unknown) => thrown)]), REVIVAL.limitMs));
  stopListening();
  if (!(fault instanceof ToolError)) return false;
  await detachTab(id);
  await send(id);
  // A discarded tab has no size until it has been shown.
  if (fault.data.reason === "tab_discarded") await chrome.tabs.update(id, { active: true });
  const giveUpAt = performance.now() + REVIVAL.limitMs;
  do await sleep(REVIVAL.pollMs);
  while ((await chrome.tabs.get(id)).status !== "complete" && performance.now() < giveUpAt);
  return true;
}

export const navigate: Handler<"tool.navigate"> = async (call) => {
  const { url, wait_until } = call.params;
  await revive(call, (tabId) => chrome.tabs.update(tabId, { url: WAY_TO_BLANK }));
  return act(call, async (page) => {
    const start = async () => {
      try {
        page.signal.throwIfAborted();
        return await sendTo(page.tab, url);
      } catch (thrown) {
        if (!(thrown instanceof CdpError && /invalid URL/i.test(thrown.message))) throw thrown;
        throw new ToolError("invalid_params", `${JSON.stringify(url)} is not a URL`, {
          hint: "give a whole address, such as https://example.com/",
        });
      }
    };
    return { url, ...(await travel(page, url, wait_until, start)) };
  });
};

const actOnCurrentPage: typeof act = (call, work) => act(call, (page) => page.acrossHandover(() => work(page)));

export const reload: Handler<"tool.reload"> = async (call) => {
  const { hard = false, wait_until } = call.params;
  const revived = await revive(call, (tabId) => chrome.tabs.reload(tabId, { bypassCache: hard }));
  return actOnCurrentPage(call, async (page) => {
    const { url } = page.tab.loading;
    if (revived) return { previous_url: url, final_url: url, ...(await arrive(page, wait_until ?? "load")) };
    return {
      previous_url: url,
      ...(await travel(page, url, wait_until, () =>
        page.send("Page.reload", { ignoreCache: hard }).then(() => undefined),
      )),
    };
  });
};

function moveInHistory(step: 1 | -1): Handler<"tool.navigate_back" | "tool.navigate_forward"> {
  return (call) =>
    actOnCurrentPage(call, async (page) => {
      const { currentIndex, entries } = await page.send("Page.getNavigationHistory");
      const entry = entries[currentIndex + step];
      if (!entry)
        throw new ToolError("invalid_params", `the tab has no ${step < 0 ? "earlier" : "later"} page`, {
          reason: "no_history_entry",
          hint: "run `bsk navigate URL`",
        });
      refuseRestricted(page.session, entry.url);
      const previous_url = page.tab.loading.url;
      const start = () => page.send("Page.navigateToHistoryEntry", { entryId: entry.id }).then(() => undefined);
      return { previous_url, ...(await travel(page, entry.url, call.params.wait_until, start)) };
    });
}

export const navigateBack = moveInHistory(-1);
export const navigateForward = moveInHistory(1);

export const waitForNavigation: Handler<"tool.wait_for_navigation"> = (call) =>
  onPage(call, async (page) => {
    const { wait_until: phase = "load" } = call.params;
    const { loading, lastAction, network } = page.tab;
    const hasCommitted = () => !lastAction || loading.committed > lastAction.committed;
    const hasBegun = () => hasCommitted() || loading.pending;
    if (lastAction && !hasBegun()) {
      // A form often asks the server first, and navigates once it has the answer.
      const wasFetching = network.isFetchingSince(lastAction.atMs);
      await page.until(() => hasBegun() || !network.isFetchingSince(lastAction.atMs));
      await page.until(hasBegun, LATE_START_MS - (wasFetching ? 0 : Date.now() - lastAction.atMs));
      if (!hasBegun() && !page.remainingMs)
        return { reached: "timeout", error_text: "the last action began no navigation" };
    }
    if (!(await page.until(() => !loading.pending))) return expired(page, phase);
    return { ...(await arrive(page, phase)), navigated: hasCommitted(), final_url: loading.url };
  });
