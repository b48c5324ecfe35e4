// Clicks, lets the browser download as it would for a person, and moves the file into staging.
import type { Handler } from "../../calls/call.ts";
import { ToolError } from "../../calls/errors.ts";
import { attachedTab, type DebuggedTab } from "../../cdp/tab.ts";
import { discardDownload } from "../../files/downloads.ts";
import { MAX_FILE_BYTES, stage, tooLarge } from "../../files/staging.ts";
import { refusalOfContent, throwIfRefused } from "../../limits/hosts.ts";
import { tabOpened } from "../../sessions/session.ts";
import { act } from "../core/action.ts";
import type { Page } from "../core/page.ts";
import { targetOf, used } from "../core/targets.ts";
import { clickTarget } from "./mouse.ts";

type Item = chrome.downloads.DownloadItem;

const POLL_MS = 40;
/** How long a click may go with no download and no request, unless the call has a --timeout of its own. */
const START_LIMIT_MS = 15_000;
const HARMLESS = new Set(["safe", "accepted", "allowlistedByPolicy", "deepScannedSafe", "asyncScanning"]);
/** chrome.downloads cuts a data: URL short. */
const COMPARED_URL_CHARS = 1000;

const claimed = new Set<number>();

const failed = (message: string, hint: string) =>
  new ToolError("cdp_failed", message, { reason: "download_capture_failed", hint });

/** The browser does not say which tab a download came from, so it is known by an address that this tab or its popups asked for. */
function watchDownloads(page: Page): () => { item: Item; name: string | undefined } | undefined {
  const { downloadCount, windowsOpened } = page.tab.loading;
  const created: Item[] = [];
  const popups: { tab: DebuggedTab | undefined; url: string }[] = [];
  const onCreated = (item: Item) => created.push(item);
  chrome.downloads.onCreated.addListener(onCreated);
  const stopWatching = tabOpened.add(
    (session, tabId, url) => session === page.session && popups.push({ tab: attachedTab(tabId), url }),
  );
  page.signal.addEventListener("abort", () => {
    chrome.downloads.onCreated.removeListener(onCreated);
    stopWatching();
  });
  return () => {
    const { loading } = page.tab;
    const ours: { url: string; suggested_filename?: string }[] = [
      ...loading.downloads.filter(({ sequence }) => sequence > downloadCount),
      ...popups.flatMap(({ tab, url }) => [...(tab?.loading.downloads ?? []), { url }]),
      ...(loading.windowsOpened > windowsOpened ? [{ url: loading.lastWindowUrl }] : []),
    ];
    const head = (url: string) => url.slice(0, COMPARED_URL_CHARS);
    for (const item of created.filter(({ id }) => !claimed.has(id))) {
      const match = ours.find(({ url }) => head(url) === head(item.url) || head(url) === head(item.finalUrl));
      if (match) return { item, name: match.suggested_filename };
    }
  };
}

async function started<T>(page: Page, find: () => T | undefined): Promise<T> {
  const { loading, network, lastAction } = page.tab;
  let quietSince = performance.now();
  for (;;) {
    const found = find();
    if (found) return found;
    if (loading.pending || network.isFetchingSince(lastAction?.atMs ?? 0)) quietSince = performance.now();
    if (!page.remainingMs || (!page.waitsToDeadline && performance.now() - quietSince > START_LIMIT_MS)) {
      throw new ToolError("timeout", "the element was clicked, but no download began", {
        reason: "download_capture_failed",
        hint: "see what the click did with `bsk snapshot`, or allow more time with --timeout",
        effect_state: "committed",
      });
    }
    await page.pause(POLL_MS);
  }
}

async function finished(page: Page, id: number): Promise<Item> {
  for (;;) {
    const [item] = await chrome.downloads.search({ id });
    if (!item || item.state === "interrupted")
      throw failed(`the download failed: ${item?.error ?? "it was removed"}`, "try again");
    if (Math.max(item.totalBytes, item.bytesReceived) > MAX_FILE_BYTES) throw tooLarge();
    if (item.state === "complete") return item;
    if (!HARMLESS.has(item.danger))
      throw failed(
        `the browser holds the download back as dangerous (${item.danger})`,
        "ask the person to download it",
      );
    if (!page.remainingMs) {
      const hint = item.filename
        ? "try a longer --timeout"
        : "turn off the browser's setting that asks where to save each file";
      throw new ToolError("timeout", `the download stood at ${item.bytesReceived} bytes after ${page.timeoutMs} ms`, {
        reason: "transfer_timeout",
        hint,
      });
    }
    await page.pause(POLL_MS);
  }
}

async function bytesOf(path: string) {
  const url = `file:///${path
    .split(/[\\/]/)
    .filter(Boolean)
    .map(encodeURIComponent)
    .join("/")
    .replace(/^(\w)%3A/, "$1:")}`;
  const { body } = await fetch(url);
  return body ?? [];
}

export const download: Handler<"tool.download"> = (call) =>
  act(call, async (page) => {
    const target = targetOf(call.params);
    if (!(await chrome.extension.isAllowedFileSchemeAccess())) {
      throw failed(
        "the extension may not read the files that the browser downloads",
        'turn on "Allow access to file URLs" in its details on chrome://extensions',
      );
    }
    const find = watchDownloads(page);
    await clickTarget(page, target);
    const { item, name } = await started(page, find);
    claimed.add(item.id);
    try {
      throwIfRefused(refusalOfContent(page.session, item.finalUrl));
      const { filename, mime } = await finished(page, item.id);
      const { id, size } = await stage(page.session, await bytesOf(filename));
      return {
        ...used(target),
        transfer_id: id,
        byte_size: size,
        suggested_filename: name ?? filename.split(/[\\/]/).at(-1),
        mime,
      };
    } finally {
      await discardDownload(item.id);
      claimed.delete(item.id);
    }
  });
