// The driver's part in Firefox's parent process: the BiDi session, and the little that BiDi and extensions lack.
import type { ContentApi } from "../content/main.ts";
import type { InputEvent, SharedTab, TabEvents } from "../messages.ts";
import { nextTask } from "../next_task.ts";
import { BidiSession } from "./bidi_session.ts";
import { emulate } from "./emulation.ts";
import { dropWaitingInput, focus, sendInput } from "./input.ts";
import { startBeating, tellLauncher } from "./launcher.ts";
import { Downloads, FilePickerHandler } from "./modules.ts";
import { navigation } from "./navigation.ts";
import { noteJudged } from "./unjudged_tabs.ts";
import { ACTOR, browserOf, factsOf, frameIdOf, type WatchedTab } from "./watched_tab.ts";
import * as tabs from "./watched_tabs.ts";

const DIALOG_OPENED = "browsingContext.userPromptOpened";

const isHeadless: boolean = Services.env.exists("MOZ_HEADLESS");

let extension: Gecko;
let send: ((event: string) => void) | undefined;

const bidi = new BidiSession((name, params) => {
  if (tabs.routeBidiEvent(name, params) || name !== "network.authRequired") return;
  const answer = { request: params.request.request, action: isHeadless ? "cancel" : "default" };
  // The request can be answered only once this event has been sent.
  void nextTask().then(() => bidi.send("network.continueWithAuth", answer));
});

/** Gives the dialog with its frame's address. A blank frame has that of the page which made it. */
function noteDialog(tab: WatchedTab, dialog: TabEvents[typeof DIALOG_OPENED]) {
  dropWaitingInput(tab);
  if (dialog.type === "alert") tab.askFrame(dialog.context, "holdTimers", []).catch(() => {});
  const { documentURI, documentPrincipal } = tab.contextOf(dialog.context).currentWindowGlobal;
  return { ...dialog, url: (documentURI.schemeIs("about") && documentPrincipal.spec) || documentURI.spec };
}

const ofBrowser = {
  about: () => ({ isHeadless, version: Services.appinfo.version as string }),
  askLauncherToEnd: () => tellLauncher("drained"),
  bidi: (command: string, params: object) => bidi.send(command, params),

  async attach(tabId: number) {
    const tab = tabs.watch(tabId, (name, params) => {
      const told = name === DIALOG_OPENED ? noteDialog(tab, params as TabEvents[typeof DIALOG_OPENED]) : params;
      send?.(JSON.stringify([tabId, name, told]));
    });
    await bidi.ready;
    const { browsingContext, webProgress, documentURI, isCrashed } = tab.browser;
    const failedChannel = browsingContext.currentWindowGlobal?.failedChannel;
    return {
      context: tab.bidiContext,
      frames: (browsingContext.getAllBrowsingContextsInSubtree() as Gecko[]).map((each) => factsOf(each)),
      isLoading: webProgress.isLoadingDocument as boolean,
      isErrorPage: /^about:(net|cert)error/.test(documentURI?.spec),
      isCertificateWarning: /^about:certerror/.test(documentURI?.spec),
      failure: ChromeUtils.getXPCOMErrorName(failedChannel?.status ?? Cr.NS_OK) as string,
      hasCrashed: isCrashed === true || /^about:tabcrashed/.test(documentURI?.spec),
    };
  },

  detach(tabId: number): void {
    const tab = tabs.findTab(({ id }) => id === tabId);
    tabs.unwatch(tabId);
    if (tab?.isEmulated) emulate(tab, {});
  },

  openerOf: (tabId: number): number | undefined => tabs.originOf(browserOf(tabId).browsingContext)?.id,

  pdfShownIn(tabId: number): string | undefined {
    const { contentPrincipal, currentURI } = browserOf(tabId);
    return contentPrincipal?.originNoSuffix === "resource://pdf.js" ? currentURI.spec : undefined;
  },
};

const ofTab = {
  ...navigation,
  focus,
  input: (tab: WatchedTab, event: InputEvent) => sendInput(tab, event),
  frame: (tab: WatchedTab, frameId: string, name: keyof ContentApi, args: unknown[]) =>
    tab.askFrame(frameId, name, args),

  share(tab: WatchedTab, changes: Partial<SharedTab>): void {
    if (changes.takesChooser) FilePickerHandler.dismissFilePickers(tab);
    else if (changes.takesChooser === false) FilePickerHandler.allowFilePickers(tab);
    tab.share(changes);
  },

  endScriptsFor(tab: WatchedTab, ms: number): void {
    tab.endsScriptsUntilMs = Date.now() + ms;
  },

  bypassCaches(tab: WatchedTab, isOn: boolean): void {
    const flags = Ci.nsIRequest.LOAD_BYPASS_CACHE | Ci.nsIChannel.LOAD_BYPASS_SERVICE_WORKER;
    tab.browser.browsingContext.defaultLoadFlags = isOn ? flags : 0;
    tab.isJudged = isOn;
    noteJudged(tab.browserId);
  },

  emulate,

  /** A JPEG of the viewport. BiDi takes none that is smaller than the page. */
  async thumbnail(tab: WatchedTab, size: number, quality: number) {
    const { browser } = tab;
    const [width, height] = [browser.clientWidth / browser.fullZoom, browser.clientHeight / browser.fullZoom];
    const scale = Math.min(
      size / Math.max(width, height),
      browser.ownerDocument.defaultView.devicePixelRatio * browser.fullZoom,
    );
    const bitmap = await browser.browsingContext.currentWindowGlobal.drawSnapshot(null, scale, "white");
    const canvas = browser.ownerDocument.createElementNS("http://www.w3.org/1999/xhtml", "canvas");
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    canvas.getContext("2d", { willReadFrequently: true }).drawImage(bitmap, 0, 0);
    const covered = { width: bitmap.width / scale, height: bitmap.height / scale };
    bitmap.close();
    return { jpeg: canvas.toDataURL("image/jpeg", quality).split(",")[1] as string, ...covered };
  },
};

export type BrowserApi = typeof ofBrowser;
export type TabApi = typeof ofTab;

/** A request is JSON: a tab's id or null, a name and its arguments. The answer has a `value` or an `error`. */
export async function call(request: string): Promise<string> {
  const [tabId, name, args] = JSON.parse(request);
  try {
    const value = await (tabId === null
      ? (ofBrowser as Gecko)[name](...args)
      : (ofTab as Gecko)[name](tabs.watchedTab(tabId), ...args));
    return JSON.stringify({ value });
  } catch (thrown) {
    return JSON.stringify({ error: (thrown as Error).message || String(thrown) });
  }
}

/** Only a file that the browser has downloaded. */
export async function readDownload(path: string): Promise<File | undefined> {
  const downloads: Gecko[] = await (await Downloads.getList(Downloads.ALL)).getAll();
  return downloads.some(({ target }) => target.path === path) ? (File as Gecko).createFromFileName(path) : undefined;
}

/** Gives a function that ends the connection. An extension that starts again attaches its tabs again. */
export function connect(connected: Gecko, sendEvent: (event: string) => void): () => void {
  [extension, send] = [connected, sendEvent];
  return () => {
    if (send !== sendEvent) return;
    send = undefined;
    tabs.unwatchAll();
  };
}

/** Hears the news of one document. */
export class BskParent extends JSWindowActorParent {
  receiveMessage({ name, data }: { name: keyof TabEvents; data: object }): void {
    const isOfFrame = name === "reached" || name === "chooserOpened" || name === "secretSeen";
    if (!isOfFrame || (name === "reached" && !this.manager.isCurrentGlobal)) return;
    tabs.tabOfContext(this.browsingContext)?.emit(name, { ...data, frameId: frameIdOf(this.browsingContext) });
  }
}

const early = { capture: true, createActor: false };
ChromeUtils.registerWindowActor(ACTOR, {
  parent: { esModuleURI: "resource://bsk/parent.sys.mjs" },
  child: {
    esModuleURI: "resource://bsk/content.sys.mjs",
    events: {
      DOMWindowCreated: {},
      DOMContentLoaded: { capture: true },
      pageshow: { capture: true },
      ...{ blur: early, focusout: early, focus: early, focusin: early },
      ...{ pointerdown: early, pointerup: early, pointercancel: early },
    },
  },
  allFrames: true,
  messageManagerGroups: ["browsers"],
});
tabs.observeBrowser();
if (isHeadless) FilePickerHandler.dismissFilePickers(ofBrowser);
startBeating(() => send || extension?.wakeupBackground());
