// The tree of targets that clients see, and their sessions in it. The browser gives an extension one session in each
// target, so every client's session there is a view of that one.

import type { Protocol } from "devtools-protocol";
import type { Renderer } from "../../frames.ts";

export type TargetInfo = Protocol.Target.TargetInfo;
type Filter = Protocol.Target.TargetFilter;

export const CONTEXT_ID = "BSK0SESSION";
const USUAL_FILTER: Filter = [{ type: "browser", exclude: true }, { type: "tab", exclude: true }, {}];

export const newId = () => crypto.randomUUID().replaceAll("-", "").toUpperCase();

export function passes(filter: Filter | undefined, { info }: Target): boolean {
  const entry = (filter ?? USUAL_FILTER).find(({ type }) => !type || type === info.type);
  return entry !== undefined && !entry.exclude;
}

/** Where a client's messages go. */
export interface Peer {
  readonly sessions: Map<string, ClientSession>;
  emit(session: ClientSession, method: string, params: object): void;
}

export class Target {
  readonly sessions = new Set<ClientSession>();
  readonly children = new Set<Target>();
  /** Present while it has not begun to run. */
  resume: (() => void) | undefined;
  hasLoadedScript = false;

  /** A page's `renderer` is undefined. The browser and a tab have none to send to. */
  constructor(
    public info: TargetInfo,
    readonly parent?: Target,
    readonly renderer?: Renderer,
  ) {}

  /** Itself and all below it, the outer ones first. */
  all(): Target[] {
    return [this, ...[...this.children].flatMap((child) => child.all())];
  }

  get isInProcess(): boolean {
    return this.info.type !== "browser" && this.info.type !== "tab";
  }

  /** Call once it is ready for commands. */
  announce(): void {
    this.parent?.children.add(this);
    this.#tellDiscoverers("Target.targetCreated", { targetInfo: this.info });
    const outer = this.info.type === "page" ? [this.parent, this.parent?.parent] : [this.parent];
    for (const target of outer) for (const session of target?.sessions ?? []) session.attachIfWanted(this);
    this.resumeUnlessAwaited();
  }

  update(changes: Partial<TargetInfo>): void {
    if (Object.entries(changes).every(([key, value]) => this.info[key as keyof TargetInfo] === value)) return;
    this.info = { ...this.info, ...changes };
    this.#tellDiscoverers("Target.targetInfoChanged", { targetInfo: this.info });
  }

  remove(): void {
    for (const child of this.children) child.remove();
    for (const session of this.sessions) session.detach();
    this.resumeUnlessAwaited();
    if (this.parent?.children.delete(this))
      this.#tellDiscoverers("Target.targetDestroyed", { targetId: this.info.targetId });
  }

  resumeUnlessAwaited(): void {
    if (this.sessions.values().some((session) => session.isAwaited)) return;
    const { resume } = this;
    this.resume = undefined;
    resume?.();
  }

  #tellDiscoverers(method: string, params: object): void {
    for (let outer = this.parent; outer; outer = outer.parent)
      for (const session of outer.sessions)
        if (session.discovery && passes(session.discovery.filter, this)) session.emit(method, params);
  }
}

export class ClientSession {
  readonly id: string;
  readonly children = new Set<ClientSession>();
  /** The domains whose events it gets. */
  readonly enabled = new Set<string>();
  readonly bindings = new Set<string>();
  /** What it has set, to set again if the browser drops the debugger. */
  readonly settings = new Map<string, () => Promise<unknown>>();
  /** What it has begun, to undo when it detaches. */
  readonly undoings = new Map<string, () => unknown>();
  autoAttach: Protocol.Target.SetAutoAttachRequest | undefined;
  discovery: { filter: Filter | undefined } | undefined;
  /** Its target waits until this session lets it run. */
  isAwaited = false;

  /** A connection's first session has no parent, and no id. */
  constructor(
    readonly peer: Peer,
    readonly target: Target,
    readonly parent?: ClientSession,
  ) {
    this.id = parent ? newId() : "";
    peer.sessions.set(this.id, this);
    target.sessions.add(this);
    parent?.children.add(this);
  }

  get isAttached(): boolean {
    return this.target.sessions.has(this);
  }

  emit(method: string, params: object): void {
    if (this.isAttached) this.peer.emit(this, method, params);
  }

  attach(target: Target, waits = false): ClientSession {
    const child = new ClientSession(this.peer, target, this);
    child.isAwaited = waits && target.resume !== undefined;
    const news = { sessionId: child.id, targetInfo: target.info, waitingForDebugger: child.isAwaited };
    this.emit("Target.attachedToTarget", news);
    return child;
  }

  attachIfWanted(target: Target): void {
    const { autoAttach, children } = this;
    if (autoAttach && passes(autoAttach.filter, target) && !children.values().some((each) => each.target === target))
      this.attach(target, autoAttach.waitForDebuggerOnStart);
  }

  /** It begins at once, and resolves when it is done. */
  async undo(key: string): Promise<void> {
    const undo = this.undoings.get(key);
    this.undoings.delete(key);
    this.settings.delete(key);
    await undo?.();
  }

  detach(): void {
    for (const child of this.children) child.detach();
    if (!this.target.sessions.delete(this)) return;
    this.peer.sessions.delete(this.id);
    this.parent?.children.delete(this);
    for (const key of this.undoings.keys()) void this.undo(key);
    this.target.resumeUnlessAwaited();
    this.parent?.emit("Target.detachedFromTarget", { sessionId: this.id, targetId: this.target.info.targetId });
  }
}
