// One call's hold on a tab. It ends at the deadline, on a cancel, and when the tab fails.

import { ToolError } from "../../base/errors.ts";
import { MAX_TIMER_MS, sleep } from "../../base/waiting.ts";
import { BrowserError, DocumentGone, isBetweenDocuments, isGone } from "../../driver/errors.ts";
import { TabFault } from "../../driver/faults.ts";
import type { World } from "../../driver/frames.ts";
import { driver } from "../../driver/index.ts";
import type { Delivery } from "../../driver/input.ts";
import type { Argument, Asker, NodeId } from "../../driver/scripts.ts";
import type { CallDriver, DrivenTab } from "../../driver/tab.ts";
import { guardOf } from "../../limits/guard.ts";
import { throwIfRefused } from "../../limits/hosts.ts";
import { refuseRestricted } from "../../limits/scope.ts";
import type { PageApi } from "../../page/api.ts";
import type { Outcome, Reason } from "../../page/types.ts";
import type { Call, StepNotes } from "../../sessions/call.ts";
import { drivenTab } from "../../sessions/driven_tabs.ts";
import type { Session } from "../../sessions/session.ts";
import { secretsAt, storedRedactor } from "../../sessions/stored_secrets.ts";
import type { Redactor } from "../../shared/redaction.ts";
import { changeSeen, landingSeen, News } from "./news.ts";

export type Question = keyof PageApi;
export type Args<Q extends Question> = Parameters<PageApi[Q]>;
export type Answer<Q extends Question> = Awaited<ReturnType<PageApi[Q]>>;

/** Handlers that report an expired wait themselves get this long to do so. The worker allows 1 s. */
const OVERTIME_MS = 500;
const RETRY_PAUSE_MS = 15;
const DETACHMENT_NOTICE_MS = 300;
/** Made once, since each new one would cost its call a stack trace. */
const CALL_OVER = new DOMException("the call is over", "AbortError");
/** The stored secrets that each frame was last told of. */
const informed = new WeakMap<World, Redactor>();

/** The page script's refusal. Its message continues a sentence that begins with the target's name. */
export class Refused extends Error {
  constructor(
    readonly reason: Reason,
    detail: string,
  ) {
    super(detail);
  }
}

export class Page {
  readonly deadline: number;
  /** The call may see secrets. */
  reveals = false;
  step: StepNotes | undefined;
  /** With a --timeout of its own, an action waits that long for its element. */
  waitsToDeadline = false;
  /** A click asked for a download, which the browser reports a little later. */
  expectsDownload = false;
  /** How far an action of several steps has got, for when a dialog stops it. */
  progress: string | undefined;
  recheck: Call["recheck"];
  /** How many times the call has waited for something to act on. */
  aims = 0;
  /** The requests to the tab that end with the call. */
  readonly driver: CallDriver;
  readonly delivery: Delivery;
  readonly news = new News();
  #refusal: Refused | undefined;
  readonly #ending = new AbortController();
  /** Aborted once the call is over, after which nothing more may reach the page. */
  readonly signal = this.#ending.signal;
  readonly #failure = Promise.withResolvers<never>();

  constructor(
    readonly tab: DrivenTab,
    readonly session: Session,
    readonly timeoutMs: number,
  ) {
    this.deadline = performance.now() + timeoutMs;
    this.driver = tab.forCall(this.signal);
    this.delivery = this.driver.delivery;
    // A call can be ended before it runs.
    this.#failure.promise.catch(() => {});
  }

  get remainingMs(): number {
    return Math.max(0, this.deadline - performance.now());
  }

  /** Fails the call at once, whatever it is waiting for. */
  end(cause: unknown): void {
    this.#failure.reject(cause);
    this.#ending.abort(CALL_OVER);
  }

  async run<T>(work: () => Promise<T>, cancel?: AbortSignal): Promise<T> {
    const { tab } = this;
    cancel?.throwIfAborted();
    if (tab.fault) throw tab.fault;
    if (this.signal.aborted) return this.#failure.promise;
    const end = (cause: unknown) => this.end(cause);
    const timer = setTimeout(() => end(this.#expired()), Math.min(this.timeoutMs + OVERTIME_MS, MAX_TIMER_MS));
    const stopListening = tab.failed.add(end);
    cancel?.addEventListener("abort", () => end(cancel.reason));
    try {
      return await Promise.race([
        this.#failure.promise,
        tab
          .awake()
          .then(work)
          .catch((thrown) => this.#explain(thrown)),
      ]);
    } finally {
      clearTimeout(timer);
      stopListening();
      this.#ending.abort(CALL_OVER);
      tab.changed();
    }
  }

  async #explain(thrown: unknown): Promise<never> {
    if (!(thrown instanceof BrowserError || thrown instanceof DocumentGone)) throw thrown;
    if (thrown instanceof BrowserError && thrown.kind === "foreign_extension_frame")
      throw new TabFault(this.tab.id, "foreign_extension_frame");
    // The cause of a detachment arrives a moment after the command that it broke, and says more.
    await sleep(DETACHMENT_NOTICE_MS);
    const message = isGone(thrown)
      ? "the page changed while bsk was working on it"
      : `the browser refused: ${thrown.message}`;
    throw new ToolError("cdp_failed", message, { hint: "look at the page with `bsk snapshot` before trying again" });
  }

  #expired(): ToolError {
    const { pending, isHeldByPage } = this.tab.loading;
    if (pending && !isHeldByPage) {
      return new ToolError("timeout", `the tab is still waiting for ${pending.url}`, {
        reason: "navigation_pending",
        hint: "run `bsk wait-for-navigation`, or go elsewhere with `bsk navigate URL`",
      });
    }
    if (driver.isAnotherTabFlooding(this.tab.id)) {
      return new ToolError("timeout", `another tab kept the browser too busy to finish within ${this.timeoutMs} ms`, {
        reason: "browser_flooded",
        hint: "look at the page with `bsk snapshot`, and try again with a longer --timeout",
        effect_state: "unknown",
      });
    }
    // A slow page can outlast the deadline with one more look at an element that was not ready.
    if (this.#refusal && this.delivery.isWaiting) {
      return new ToolError("timeout", `time ran out, and at the last look the element ${this.#refusal.message}`, {
        reason: this.#refusal.reason,
        hint: "the page is slow to answer: look with `bsk snapshot`, or try a longer --timeout",
        effect_state: "unknown",
      });
    }
    return new ToolError("timeout", `the page did not finish within ${this.timeoutMs} ms`, {
      reason: "page_unresponsive",
      hint: "try a longer --timeout; if the page's script is stuck, `bsk reload` or `bsk navigate URL` gets away",
      effect_state: "unknown",
    });
  }

  async pause(ms: number): Promise<void> {
    await sleep(Math.min(ms, this.remainingMs));
    this.signal.throwIfAborted();
  }

  until(holds: () => unknown, limitMs = Infinity): Promise<boolean> {
    if (holds()) return Promise.resolve(true);
    return this.tab.until(() => this.signal.aborted || holds(), Math.min(limitMs, this.remainingMs));
  }

  /** The tab may have gone elsewhere since the call was admitted. */
  requireAllowed(): void {
    refuseRestricted(this.session, this.tab.loading.url);
    throwIfRefused(guardOf(this.tab).refusal());
  }

  async world(frameId = this.tab.frames.mainId): Promise<World> {
    const world = await this.tab.worlds.of(frameId);
    this.requireAllowed();
    const redact = storedRedactor();
    if (redact && informed.get(world) !== redact) await this.#inform(world, redact);
    return world;
  }

  /** The page script cuts long texts, and must redact a stored secret before it does. */
  async #inform(world: World, redact: Redactor): Promise<void> {
    const secrets = secretsAt(await this.ask(world, "ownOrigin"));
    if (secrets.length) await this.ask(world, "learnStored", secrets);
    informed.set(world, redact);
  }

  /** Runs `work` again if its document goes away. Only for work that can safely be repeated. */
  async persist<T>(work: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await work();
      } catch (thrown) {
        if (!isGone(thrown) || !this.remainingMs) throw thrown;
        await this.pause(RETRY_PAUSE_MS);
      }
    }
  }

  /** Starts `work` afresh on the new document if it came between two. */
  async acrossDocuments<T>(work: () => Promise<T>): Promise<T> {
    const { loading } = this.tab;
    for (;;) {
      const { committed } = loading;
      const hasCommitted = () => loading.committed > committed;
      try {
        return await work();
      } catch (thrown) {
        const wasPrinting = thrown instanceof BrowserError && thrown.wasPrinting;
        if (!isBetweenDocuments(thrown) && !(wasPrinting && (loading.pending || hasCommitted()))) throw thrown;
      }
      const isOver = await this.until(() => hasCommitted() || !loading.pending);
      // The page may report its commit before the browser has taken it in.
      await this.pause(RETRY_PAUSE_MS);
      if (!isOver || !this.remainingMs) throw this.#expired();
      this.requireAllowed();
    }
  }

  ask<Q extends Question>(world: World, question: Q, ...args: Args<Q>): Promise<Answer<Q>> {
    return this.askWith(
      world,
      question,
      args.map((value) => ({ value })),
    );
  }

  /** As `ask`, where an argument may be a node of the page. */
  async askWith<Q extends Question>(world: World, question: Q, args: Argument[]): Promise<Answer<Q>> {
    return this.#answerIn<Answer<Q>>(world, await this.driver.scripts.ask(world, this.#asker, question, args));
  }

  /** As `ask`, and tells at no further cost which nodes the focus then lies in. */
  async askAtFocus<Q extends Question>(
    world: World,
    question: Q,
    ...args: Args<Q>
  ): Promise<{ answer: Answer<Q>; path: NodeId[] }> {
    const values = args.map((value) => ({ value }));
    const { outcome, path } = await this.driver.scripts.askAtFocus(world, this.#asker, question, values);
    return { answer: this.#answerIn(world, outcome), path };
  }

  get #asker(): Asker {
    return { sessionId: this.session.id, reveals: this.reveals, step: this.step?.mark };
  }

  #answerIn<T>(world: World, outcome: Outcome<unknown>): T {
    this.news.add(world, outcome.news);
    const { step } = outcome.news;
    if (step?.earlier) void changeSeen.run(this.session, step.earlier.id, step.earlier.change);
    if (step?.landing) void landingSeen.run(this.session, step.landing);
    if (step) this.step?.hear(step);
    this.delivery.isWaiting = "refused" in outcome;
    if (!("refused" in outcome)) return outcome.value as T;
    this.#refusal = new Refused(outcome.refused, outcome.detail);
    throw this.#refusal;
  }

  /** A question that follows input. Undefined if the input made the page leave: a tab that is navigating answers nothing. */
  async askAfterInput<Q extends Question>(world: World, question: Q, ...args: Args<Q>): Promise<Answer<Q> | undefined> {
    const answer = this.ask(world, question, ...args).catch(async (thrown) => {
      if (thrown instanceof BrowserError || thrown instanceof DocumentGone) return undefined;
      throw thrown;
    });
    const { loading, frames } = this.tab;
    const leaving = this.until(() => loading.pending?.loaderId || frames.isLeaving(world.renderer)).then((held) =>
      held ? undefined : answer,
    );
    return Promise.race([answer, leaving]);
  }

  /** Lets the page report what the input just sent has begun, such as a navigation. */
  async catchUp(): Promise<void> {
    const answered = this.driver.scripts.ping().catch(() => {});
    await Promise.race([answered, this.until(() => this.tab.loading.pending)]);
  }
}

export function withTab<T>(
  session: Session,
  tabId: number,
  timeoutMs: number,
  work: (page: Page) => Promise<T>,
): Promise<T> {
  const page = new Page(drivenTab(session, tabId), session, timeoutMs);
  return page.run(() => work(page));
}
