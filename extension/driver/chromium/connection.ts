// The debugger's link to one tab, typed by the DevTools protocol.

import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { Conditions } from "../../base/conditions.ts";
import { messageOf } from "../../base/errors.ts";
import { Hook } from "../../base/hook.ts";
import { BrowserError } from "../errors.ts";
import type { Renderer } from "../frames.ts";
import { isShutOut } from "./foreign_frames.ts";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
export type Command = keyof Commands;
export type ParamsOf<C extends Command> = Commands[C]["paramsType"][0];
export type ResultOf<C extends Command> = Commands[C]["returnType"];

type Listener = (params: never, renderer: Renderer) => void;

const GONE =
  /context|navigated or closed|frame|session with given id|not find object|promise was collected|node with given id|does not belong to the document/i;

function kindOf(command: Command, message: string): BrowserError["kind"] {
  if (!command.startsWith("Input.") && GONE.test(message)) return "document_gone";
  if (isShutOut(message)) return "foreign_extension_frame";
  if (message === "Not attached to an active page") return "between_documents";
  if (/invalid URL/i.test(message)) return "invalid_url";
  return /chain is too long/.test(message) ? "value_too_deep" : undefined;
}

function refusalOf(command: Command, thrown: unknown): BrowserError {
  const text = messageOf(thrown);
  const message = text.startsWith('{"code"') ? (JSON.parse(text) as { message: string }).message : text;
  return new BrowserError(message, kindOf(command, message), command === "Page.printToPDF");
}

/** The browser reports a detachment a moment after the commands that it broke. */
const DETACHMENT_NOTICE_MS = 3000;
/** A password manager may put its frame back several times before a busy browser has run one command. */
const MAX_RESENDS = 20;

/** Whether a command would act twice if it were sent again. A user gesture marks an agent's own script. */
const acts = (command: Command, params: unknown) =>
  /^(Input\.|Page\.(navigate|reload))/.test(command) || (params as { userGesture?: boolean })?.userGesture;

export class Connection extends Conditions {
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #unanswered = new Set<{ renderer: Renderer; abandon: (cause: Error) => void }>();
  readonly #outerRenderers = new Map<string, Renderer>();

  /** Hears every event, once the driver has. */
  afterEvent: ((event: string, params: unknown, renderer: Renderer) => void) | undefined;
  /** The debugger has come back into the tab, and the browser has forgotten all that it was told. */
  readonly restored = new Hook();

  #outage: Promise<void> | undefined;
  #attachments = 0;

  /** `reattach` lets the debugger in again, and then calls `resume` before it sends anything. */
  constructor(
    readonly tabId: number,
    private readonly reattach: (resume: () => void) => Promise<void>,
  ) {
    super();
    this.on("Target.attachedToTarget", ({ sessionId }, outer) => this.#outerRenderers.set(sessionId, outer));
    this.on("Target.detachedFromTarget", ({ sessionId }) => this.#close(sessionId));
  }

  /** The browser never answers a command whose frame has left its process meanwhile. */
  #close(closed: string): void {
    this.#outerRenderers.delete(closed);
    for (const { renderer, abandon } of this.#unanswered)
      if (renderer === closed) abandon(new Error("the frame has gone"));
    for (const [inner, outer] of this.#outerRenderers) if (outer === closed) this.#close(inner);
  }

  /** Call when the browser has dropped the debugger. Commands wait until it is back. */
  restore(): void {
    if (this.#outage) return;
    this.#outage = this.reattach(() => {
      this.#outage = undefined;
      this.#attachments++;
    });
    this.#outage.catch(() => {});
    for (const sessionId of [...this.#outerRenderers.keys()])
      this.receive("Target.detachedFromTarget", { sessionId }, undefined);
    this.changed();
  }

  async send<C extends Command>(command: C, params?: ParamsOf<C>, renderer?: Renderer): Promise<ResultOf<C>> {
    for (let resends = MAX_RESENDS; ; resends--) {
      if (this.#outage) await this.#outage;
      const attachment = this.#attachments;
      try {
        return await this.#sendOnce(command, params, renderer);
      } catch (thrown) {
        const reason = messageOf(thrown);
        if (!resends || !(await this.#metOutage(reason, attachment))) throw thrown;
        if (!reason.startsWith("Detached") || !acts(command, params)) continue;
        // Input and navigations were delivered, and are judged by what the page does. A script's value is lost.
        if (command === "Runtime.evaluate") throw thrown;
        return {} as ResultOf<C>;
      }
    }
  }

  /** For a command of someone else's, which is never sent a second time. */
  async relay(command: string, params: object, renderer: Renderer): Promise<object> {
    if (this.#outage) await this.#outage;
    return (await this.#sendOnce(command as Command, params as never, renderer)) ?? {};
  }

  /** Resolves once the debugger is in the tab. */
  async settled(): Promise<void> {
    await this.#outage;
  }

  async #metOutage(reason: string, attachment: number): Promise<boolean> {
    // On one of the browser's warning pages the debugger stays attached, but is refused every command.
    const isRefused = isShutOut(reason) || reason.startsWith("Cannot attach to this target");
    if (isRefused && attachment === this.#attachments) this.restore();
    else if (!isRefused && !/^(Detached|Debugger is not attached)/.test(reason)) return false;
    return this.until(() => this.#outage || this.#attachments > attachment, DETACHMENT_NOTICE_MS);
  }

  async #sendOnce<C extends Command>(command: C, params?: ParamsOf<C>, renderer?: Renderer): Promise<ResultOf<C>> {
    try {
      const target = { tabId: this.tabId, sessionId: renderer };
      const answer = chrome.debugger.sendCommand(target, command, params as Record<string, unknown>);
      return (await (renderer ? this.#unlessClosed(renderer, answer) : answer)) as ResultOf<C>;
    } catch (thrown) {
      throw refusalOf(command, thrown);
    }
  }

  #unlessClosed<T>(renderer: Renderer, answer: Promise<T>): Promise<T> {
    const { promise: abandoned, reject: abandon } = Promise.withResolvers<never>();
    const waiting = { renderer, abandon };
    this.#unanswered.add(waiting);
    return Promise.race([answer, abandoned]).finally(() => this.#unanswered.delete(waiting));
  }

  /** For a command whose target may be gone, which leaves nothing to do. */
  post<C extends Command>(command: C, params?: ParamsOf<C>, renderer?: Renderer): void {
    this.send(command, params, renderer).catch(() => {});
  }

  /** Gives a function that removes the listener. */
  on<E extends keyof Events>(event: E, listener: (params: Events[E][0], renderer: Renderer) => void): () => void {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  receive(event: string, params: unknown, renderer: Renderer): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(params as never, renderer);
    this.afterEvent?.(event, params, renderer);
    this.changed();
  }
}
