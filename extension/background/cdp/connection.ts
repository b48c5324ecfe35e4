// The debugger's link to one tab, typed by the DevTools protocol.
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import { messageOf } from "../calls/errors.ts";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
export type Command = keyof Commands;
export type ParamsOf<C extends Command> = Commands[C]["paramsType"][0];
export type ResultOf<C extends Command> = Commands[C]["returnType"];

/** Names the process of a cross-site frame. The tab's own has none. */
export type Channel = string | undefined;
type Listener = (params: never, channel: Channel) => void;

/** The browser refused a command. */
export class CdpError extends Error {
  constructor(
    readonly command: Command,
    message: string,
  ) {
    super(message);
  }
}

function reasonOf(thrown: unknown): string {
  const text = messageOf(thrown);
  return text.startsWith('{"code"') ? (JSON.parse(text) as { message: string }).message : text;
}

export class Connection {
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #watchers = new Set<() => void>();
  readonly #unanswered = new Set<{ channel: Channel; abandon: (cause: Error) => void }>();
  readonly #outerChannels = new Map<string, Channel>();

  constructor(readonly tabId: number) {
    this.on("Target.attachedToTarget", ({ sessionId }, outer) => this.#outerChannels.set(sessionId, outer));
    this.on("Target.detachedFromTarget", ({ sessionId }) => this.#close(sessionId));
  }

  /** The browser never answers a command whose frame has left its process meanwhile. */
  #close(closed: string): void {
    this.#outerChannels.delete(closed);
    for (const { channel, abandon } of this.#unanswered)
      if (channel === closed) abandon(new Error("the frame has gone"));
    for (const [inner, outer] of this.#outerChannels) if (outer === closed) this.#close(inner);
  }

  async send<C extends Command>(command: C, params?: ParamsOf<C>, channel?: Channel): Promise<ResultOf<C>> {
    const { promise: abandoned, reject: abandon } = Promise.withResolvers<never>();
    const waiting = { channel, abandon };
    this.#unanswered.add(waiting);
    try {
      const target = { tabId: this.tabId, sessionId: channel };
      const answer = chrome.debugger.sendCommand(target, command, params as Record<string, unknown>);
      return (await Promise.race([answer, abandoned])) as ResultOf<C>;
    } catch (thrown) {
      throw new CdpError(command, reasonOf(thrown));
    } finally {
      this.#unanswered.delete(waiting);
    }
  }

  /** For a command whose target may be gone, which leaves nothing to do. */
  post<C extends Command>(command: C, params?: ParamsOf<C>, channel?: Channel): void {
    this.send(command, params, channel).catch(() => {});
  }

  /** Gives a function that removes the listener. */
  on<E extends keyof Events>(event: E, listener: (params: Events[E][0], channel: Channel) => void): () => void {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  receive(event: string, params: unknown, channel: Channel): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(params as never, channel);
    this.changed();
  }

  /** Has every `until` look again. */
  changed(): void {
    for (const watcher of this.#watchers) watcher();
  }

  /** Whether the condition came to hold within the limit. It is tried after each event. */
  until(holds: () => unknown, limitMs: number): Promise<boolean> {
    if (holds()) return Promise.resolve(true);
    return new Promise((settle) => {
      const finish = (held: boolean) => {
        clearTimeout(timer);
        this.#watchers.delete(watcher);
        settle(held);
      };
      const watcher = () => holds() && finish(true);
      const timer = setTimeout(finish, Math.min(limitMs, MAX_TIMER_MS), false);
      this.#watchers.add(watcher);
    });
  }
}

/** A longer delay makes a timer fire at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;
