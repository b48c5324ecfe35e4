// A tab with the debugger attached, and all that is tracked for it.

import type { DeviceOverrides } from "#commands";
import { Hook } from "../../base/hook.ts";
import { attempt } from "../../base/waiting.ts";
import type { TabOwner } from "../driver.ts";
import { type FaultReason, TabFault } from "../faults.ts";
import type { Renderer, World } from "../frames.ts";
import { allowPrinting } from "../printing.ts";
import type { DrivenTab } from "../tab.ts";
import { attachDebugger } from "./attachment.ts";
import { AutoAttach } from "./auto_attach.ts";
import { callDriver } from "./call_driver.ts";
import { Connection } from "./connection.ts";
import { ConsoleJournal } from "./console.ts";
import { Dialogs } from "./dialogs.ts";
import { ChromiumDocuments } from "./documents.ts";
import { applyEmulation, emulateFocus, focusRestorer } from "./emulation.ts";
import { Frames } from "./frames.ts";
import { IS_HEADLESS } from "./host.ts";
import { holdChallenges } from "./http_auth.ts";
import { ChromiumInput } from "./input.ts";
import { Interception } from "./interception.ts";
import { Loading } from "./loading.ts";
import { Mocking } from "./mocking.ts";
import { ChromiumNavigation } from "./navigation.ts";
import { Network } from "./network.ts";
import { NetworkValve } from "./network_valve.ts";
import { valueInPage } from "./page_scripts.ts";
import { setUpDocuments } from "./page_setup.ts";
import { inPageWorld } from "./page_world.ts";
import { PageWorlds } from "./page_worlds.ts";
import { Runtime } from "./runtime.ts";
import { ChromiumScreencast } from "./screencast.ts";
import { Worlds } from "./worlds.ts";

const THAW_LIMIT_MS = 2000;

const tabs = new Map<number, ChromiumTab>();

export class ChromiumTab implements DrivenTab {
  readonly connection: Connection;
  readonly autoAttach: AutoAttach;
  readonly runtime: Runtime;
  readonly frames: Frames;
  readonly worlds: Worlds;
  readonly pageWorlds: PageWorlds;
  readonly loading: Loading;
  readonly dialogs: Dialogs;
  readonly network: Network;
  readonly console: ConsoleJournal;
  readonly valve: NetworkValve;
  readonly interception: Interception;
  readonly documents: ChromiumDocuments;
  readonly #mocking: Mocking;
  readonly navigation: ChromiumNavigation = new ChromiumNavigation(this);
  readonly input: ChromiumInput;
  readonly screencast: ChromiumScreencast;
  readonly ready: Promise<void>;
  readonly failed = new Hook<[TabFault]>();
  fault: TabFault | undefined;
  /** The browser also says this for a moment when a page goes into the back-forward cache. */
  seemsFrozen = false;
  lastAction: { atMs: number; committed: number } | undefined;

  constructor(
    readonly id: number,
    owner: TabOwner,
  ) {
    const connection = new Connection(id, (resume) => this.#reattach(owner, resume));
    this.connection = connection;
    this.frames = new Frames(connection);
    this.worlds = new Worlds(connection, this.frames);
    const runtime = new Runtime(connection);
    this.runtime = runtime;
    this.pageWorlds = new PageWorlds(connection, this.frames, this.worlds, runtime);
    this.worlds.unfocused.add(focusRestorer(connection));
    this.loading = new Loading(connection, this.frames);
    this.dialogs = new Dialogs(connection);
    this.network = new Network(connection, this.frames);
    this.console = new ConsoleJournal(connection, runtime, {
      isAttached: () => tabs.get(id) === this,
      answers: (renderer) =>
        !this.dialogs.isShowing && !this.fault && !(renderer ? this.frames.isLeaving(renderer) : this.loading.pending),
    });
    this.valve = new NetworkValve(connection, this.loading, {
      needsEveryRequest: () => this.documents.needsEveryRequest || connection.afterEvent !== undefined,
      noteGap: () => {
        this.network.journal.noteGap();
        this.console.warn("bsk stopped recording requests for a while, since the page has too many socket messages");
      },
    });
    this.interception = new Interception(connection);
    this.documents = new ChromiumDocuments(this, this.valve);
    this.#mocking = new Mocking(connection, this.interception, this.documents);
    this.input = new ChromiumInput(connection, connection);
    this.screencast = new ChromiumScreencast(connection);
    this.autoAttach = new AutoAttach(connection, (renderer) => void this.#enable(renderer).catch(() => {}));
    connection.on("Inspector.targetCrashed", (_, renderer) => renderer ?? this.fail("tab_crashed"));
    connection.on("Inspector.targetReloadedAfterCrash", (_, renderer) => {
      if (!renderer) this.fault = undefined;
    });
    this.ready = this.#attach(owner);
    this.ready.catch(() => tabs.get(id) === this && tabs.delete(id));
  }

  fail(fault: FaultReason | TabFault): void {
    this.fault = fault instanceof TabFault ? fault : new TabFault(this.id, fault);
    void this.failed.run(this.fault);
  }

  forCall(signal: AbortSignal) {
    return callDriver(this, signal);
  }

  /** Every tab has the focus, by emulation. */
  takeFocus(): undefined {}

  ping() {
    const answered = () => true as const;
    return this.connection.send("Runtime.evaluate", { expression: "0" }).then(answered, answered);
  }

  until(holds: () => unknown, limitMs: number) {
    return this.connection.until(holds, limitMs);
  }

  changed(): void {
    this.connection.changed();
  }

  valueInPage<T>(expression: string, worldId?: string) {
    return valueInPage<T>(this.connection, expression, worldId);
  }

  inPageWorld<A extends unknown[], R>(world: World, work: (...args: A) => R, ...args: A) {
    return inPageWorld(this, world, work, ...args);
  }

  emulate(overrides: DeviceOverrides, frameIds: string[] = []) {
    return applyEmulation(
      this.connection,
      overrides,
      frameIds.map((frameId) => this.frames.rendererOf(frameId)),
    );
  }

  holdForMocks(patterns: string[]) {
    return this.#mocking.hold(patterns);
  }

  holdChallenges(origins: string[]) {
    return holdChallenges(this.interception, origins);
  }

  async awake(): Promise<void> {
    await this.ready;
    if (!this.seemsFrozen || this.loading.pending) return;
    this.connection.post("Page.setWebLifecycleState", { state: "active" });
    const tick = this.connection.send("Runtime.evaluate", {
      expression: "(async () => scheduler.yield())()",
      awaitPromise: true,
    });
    if (
      !(await attempt(
        tick.catch(() => true),
        THAW_LIMIT_MS,
      ))
    )
      throw new TabFault(this.id, "tab_frozen");
    this.seemsFrozen = false;
  }

  async #attach(owner: TabOwner): Promise<void> {
    const { discarded, frozen } = await chrome.tabs
      .get(this.id)
      .catch(() => Promise.reject(new TabFault(this.id, "tab_closed")));
    if (discarded) throw new TabFault(this.id, "tab_discarded");
    this.seemsFrozen = frozen;
    await attachDebugger(this.id, owner);
    await this.#prepare(owner);
  }

  /** What the tab has recorded, its refs and the call under way all outlast the detachment. */
  async #reattach(owner: TabOwner, resume: () => void): Promise<void> {
    try {
      if (tabs.get(this.id) !== this) throw new TabFault(this.id, "debugger_detached");
      await attachDebugger(this.id, owner);
      // It was released meanwhile.
      if (!tabs.has(this.id)) await detachTab(this.id).then(() => Promise.reject(new TabFault(this.id, "tab_closed")));
    } catch (thrown) {
      if (tabs.get(this.id) === this) tabs.delete(this.id);
      this.fail(thrown instanceof TabFault ? thrown : "debugger_detached");
      throw this.fault;
    }
    resume();
    this.worlds.reconnect();
    this.screencast.restore();
    this.#prepare(owner).catch(() => {});
    void this.connection.restored.run();
  }

  async #prepare(owner: TabOwner): Promise<void> {
    const { connection } = this;
    const emulation = owner.emulation();
    const { documents } = this.loading;
    const [, main] = await Promise.all([
      // This reports a crash that came before the attachment.
      connection.send("Inspector.enable"),
      this.#enable(undefined),
      emulateFocus(connection),
      emulation && applyEmulation(connection, emulation),
    ]);
    // A document that has been reported meanwhile may be newer than `main`.
    if (this.loading.documents === documents && this.frames.hasMissed(main)) {
      connection.receive("Page.frameNavigated", { frame: main, type: "Navigation" }, undefined);
    } else if (!this.loading.committed) this.loading.show(main);
    await connection.send("Page.setLifecycleEventsEnabled", { enabled: true });
  }

  async #enable(renderer: Renderer) {
    const { connection } = this;
    const [, frame] = await Promise.all([
      connection.send("Page.enable", {}, renderer),
      this.frames.load(renderer),
      setUpDocuments(connection, renderer),
      this.console.enter(renderer),
      this.valve.open(renderer),
      this.autoAttach.attachChildren(renderer),
      this.interception.watch(renderer),
      this.#mocking.watch(renderer),
      // Last, because it may change how frames are attached.
      this.documents.enter(renderer),
    ]);
    return frame;
  }
}

export const attachedTab = (tabId: number) => tabs.get(tabId);

export function attachTab(tabId: number, owner: TabOwner): ChromiumTab {
  const tab = new ChromiumTab(tabId, owner);
  tabs.set(tabId, tab);
  return tab;
}

export function releaseTab(tabId: number): Promise<void> {
  tabs.get(tabId)?.fail("tab_closed");
  if (!IS_HEADLESS) allowPrinting(tabId);
  return detachTab(tabId);
}

export async function detachTab(tabId: number): Promise<void> {
  tabs.delete(tabId);
  await attempt(chrome.debugger.detach({ tabId }));
}

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, event, params) => {
  tabs.get(tabId ?? 0)?.connection.receive(event, params, sessionId);
});

chrome.debugger.onDetach.addListener(({ tabId = 0 }, reason) => {
  const tab = tabs.get(tabId);
  // The browser gives this one reason for a closed tab and for a frame that it keeps debuggers from.
  if (reason === "target_closed") return tab?.connection.restore();
  tabs.delete(tabId);
  tab?.fail("debugger_detached");
});

chrome.tabs.onUpdated.addListener((tabId, { discarded, frozen }) => {
  const tab = tabs.get(tabId);
  if (tab && frozen !== undefined) tab.seemsFrozen = frozen;
  if (!tab || !discarded) return;
  tab.fail("tab_discarded");
  void detachTab(tabId);
});
