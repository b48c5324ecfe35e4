// A tab that the driver is in, and all that is tracked for it.
import type { DeviceOverrides } from "#commands";
import { Hook } from "../../base/hook.ts";
import { attempt } from "../../base/waiting.ts";
import { isCertificateError } from "../certificates.ts";
import { DeliveryLog } from "../delivery_log.ts";
import { DialogLog } from "../dialog_log.ts";
import type { TabOwner } from "../driver.ts";
import { type FaultReason, TabFault } from "../faults.ts";
import { secretSeen, type World } from "../frames.ts";
import { allowPrinting, PRINT_NOTICE, SKIP_PRINTING } from "../printing.ts";
import type { CallDriver, DrivenTab } from "../tab.ts";
import { FirefoxCapture, screencastOf } from "./capture.ts";
import { Events, Requests } from "./connection.ts";
import { FirefoxConsole } from "./console.ts";
import { storedCookie } from "./cookies.ts";
import { FirefoxDocuments } from "./documents.ts";
import { certificateFailureNamed } from "./failures.ts";
import { takeFocus } from "./focus.ts";
import { saveInlineFiles } from "./forced_downloads.ts";
import { FirefoxFrames, FirefoxWorlds } from "./frames.ts";
import { answerChallenge } from "./http_auth.ts";
import { FirefoxInput } from "./input.ts";
import { Interception } from "./interception.ts";
import { FirefoxLoading } from "./loading.ts";
import { MAIN } from "./messages.ts";
import { FirefoxNavigation, historyOf } from "./navigation.ts";
import { bodyOf, FirefoxNetwork } from "./network.ts";
import { askBrowser, onTabEvent } from "./parent_process.ts";
import { FirefoxFileChooser, FirefoxListeners, FirefoxScripts } from "./scripts.ts";

const tabs = new Map<number, FirefoxTab>();

export class FirefoxTab implements DrivenTab {
  readonly events = new Events();
  readonly requests: Requests;
  readonly frames = new FirefoxFrames(this.events);
  readonly loading: FirefoxLoading = new FirefoxLoading(this.events, () => this.requests.askFrame(MAIN, "roundTrip"));
  readonly network = new FirefoxNetwork(this.events);
  readonly navigation: FirefoxNavigation = new FirefoxNavigation(this);
  readonly pageWorlds = { pinMain: () => this.requests.askFrame(MAIN, "documentId") };
  /** BiDi reports no socket messages, so the network is always watched. */
  readonly valve = { reopen() {}, holdOpen() {} };
  readonly worlds: FirefoxWorlds;
  readonly interception: Interception;
  readonly documents: FirefoxDocuments;
  readonly dialogs: DialogLog;
  readonly console: FirefoxConsole;
  readonly input: FirefoxInput;
  readonly screencast;
  readonly ready: Promise<void>;
  readonly failed = new Hook<[TabFault]>();
  fault: TabFault | undefined;
  lastAction: { atMs: number; committed: number } | undefined;

  constructor(
    readonly id: number,
    owner: TabOwner,
  ) {
    const { events } = this;
    const attached = this.#attach();
    const context = attached.then((facts) => facts.context);
    context.catch(() => {});
    const requests = new Requests(id, context);
    this.requests = requests;
    this.worlds = new FirefoxWorlds(events, requests);
    this.interception = new Interception(events, requests);
    this.documents = new FirefoxDocuments(events, requests, this.frames, this.interception);
    this.dialogs = new DialogLog(id, (accept, userText) =>
      requests.bidi("browsingContext.handleUserPrompt", { accept, userText }),
    );
    this.console = new FirefoxConsole(events, requests);
    this.input = new FirefoxInput(requests, this.dialogs);
    this.screencast = screencastOf(requests);
    this.#listen();
    this.ready = attached.then(() => this.#prepare(owner));
    this.ready.catch(() => tabs.get(id) === this && tabs.delete(id));
  }

  #listen(): void {
    const { events, dialogs, loading, id } = this;
    events.on("browsingContext.userPromptOpened", ({ type, message, url, defaultValue }) =>
      dialogs.noteOpened(type, type === "beforeunload" ? "" : message, url, defaultValue),
    );
    events.on("browsingContext.userPromptClosed", () => dialogs.noteClosed());
    events.on("log.entryAdded", ({ text }) => text === PRINT_NOTICE && dialogs.notePrinting());
    events.on("secretSeen", ({ secret, replaced }) => void secretSeen.run(id, secret, replaced));
    events.on("network.authRequired", (event) =>
      answerChallenge(id, event, () => loading.noteLacksCredentials(event.request.request)),
    );
    events.on("crashed", () => this.fail("tab_crashed"));
  }

  async #attach() {
    const { discarded } = await chrome.tabs
      .get(this.id)
      .catch(() => Promise.reject(new TabFault(this.id, "tab_closed")));
    if (discarded) throw new TabFault(this.id, "tab_discarded");
    const facts = await askBrowser("attach", this.id).catch(() => Promise.reject(new TabFault(this.id, "tab_closed")));
    if (facts.hasCrashed) throw new TabFault(this.id, "tab_crashed");
    if (this.loading.documents > 0) return facts;
    for (const frame of facts.frames) {
      this.frames.adopt(frame);
      if (frame.frameId === MAIN) this.loading.show(frame, facts.isErrorPage);
      this.documents.show(frame, frame.frameId === MAIN && facts.isErrorPage);
    }
    if (facts.isCertificateWarning) this.loading.failure = certificateFailureNamed(facts.failure);
    if (!facts.isLoading) this.loading.finish();
    return facts;
  }

  async #prepare(owner: TabOwner): Promise<void> {
    const emulation = owner.emulation();
    await Promise.all([
      this.documents.watcher?.prepare(undefined),
      emulation && this.emulate(emulation),
      attempt(this.documents.runInEach(SKIP_PRINTING, undefined)),
    ]);
  }

  fail(reason: FaultReason): void {
    this.fault = new TabFault(this.id, reason);
    void this.failed.run(this.fault);
    this.changed();
  }

  forCall(signal: AbortSignal): CallDriver {
    const { requests, events, id } = this;
    const call = new Requests(id, requests.context, signal);
    const delivery = new DeliveryLog(() => requests.askFrame(MAIN, "roundTrip"));
    return {
      input: new FirefoxInput(call, this.dialogs, delivery, this.input.dragStarted),
      delivery,
      scripts: new FirefoxScripts(call, this),
      listeners: new FirefoxListeners(call),
      history: historyOf(call, this.loading),
      capture: new FirefoxCapture(call, this.loading),
      cookiesFor: async (url) => (await chrome.cookies.getAll({ url })).map(storedCookie),
      responseBody: bodyOf,
      saveInlineFiles: () => saveInlineFiles(id, signal),
      watchFileChooser: () => new FirefoxFileChooser(requests, events),
    };
  }

  async awake(): Promise<void> {
    await this.ready;
    if (isCertificateError(this.loading.failure ?? "") && !this.loading.pending)
      throw new TabFault(this.id, "certificate_warning", this.loading.failure);
  }

  takeFocus(action: AbortSignal, isKept: boolean) {
    return takeFocus(this.requests, action, isKept);
  }

  ping() {
    const answered = () => true as const;
    return this.requests.askFrame(MAIN, "ping").then(answered, answered);
  }

  until(holds: () => unknown, limitMs: number) {
    return this.events.until(holds, limitMs);
  }

  changed(): void {
    this.events.changed();
  }

  valueInPage<T>(expression: string, worldId?: string) {
    return this.requests.askFrame(MAIN, "valueInPage", expression, worldId) as Promise<T>;
  }

  inPageWorld<A extends unknown[], R>({ frameId }: World, work: (...args: A) => R, ...args: A) {
    const answer = this.requests.askFrame(frameId, "valueInPage", `(${work})(...${JSON.stringify(args)})`, undefined);
    return answer.catch(() => undefined) as Promise<Awaited<R> | undefined>;
  }

  emulate(overrides: DeviceOverrides) {
    return this.requests.ask("emulate", overrides);
  }

  /** All are held, and the judge lets the others go. */
  holdForMocks(patterns: string[]) {
    return this.interception.holdForMocks(patterns.length > 0);
  }

  /** Every challenge waits for the extension. */
  async holdChallenges() {}
}

export const attachedTab = (tabId: number) => tabs.get(tabId);

export function attachTab(tabId: number, owner: TabOwner): FirefoxTab {
  const tab = new FirefoxTab(tabId, owner);
  tabs.set(tabId, tab);
  return tab;
}

export function releaseTab(tabId: number): Promise<void> {
  tabs.get(tabId)?.fail("tab_closed");
  allowPrinting(tabId);
  return detachTab(tabId);
}

export async function detachTab(tabId: number): Promise<void> {
  const tab = tabs.get(tabId);
  tabs.delete(tabId);
  await Promise.all([tab?.interception.close(), attempt(askBrowser("detach", tabId))]);
}

onTabEvent((tabId, name, params) => tabs.get(tabId)?.events.receive(name, params));

chrome.tabs.onUpdated.addListener((tabId, { discarded }) => {
  if (!discarded || !tabs.has(tabId)) return;
  tabs.get(tabId)?.fail("tab_discarded");
  void detachTab(tabId);
});

chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, url }) => {
  const loading = tabs.get(sourceTabId)?.loading;
  if (loading) loading.lastWindowUrl = url;
});
