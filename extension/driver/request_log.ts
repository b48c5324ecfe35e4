// Keeps the page's requests, each entered when its answer or its failure arrives.

import { Journal, MAX_TEXT_CHARS } from "./journal.ts";
import type { Exchange } from "./network.ts";

const MAX_IN_FLIGHT = 5000;
const MAX_FOR_HAR = 2000;
const MAX_FAILURES = 20;

export interface LoggedExchange extends Exchange {
  requestId: string;
  isRedirect?: boolean;
  isOneWay: boolean;
}

const isScripted = ({ resourceType }: Exchange) => resourceType === "Fetch" || resourceType === "XHR";

export class RequestLog<E extends LoggedExchange> {
  readonly journal = new Journal<E>(MAX_FOR_HAR);
  readonly #inFlight = new Map<string, E>();
  /** Those of them that script made and that await their answer. An action looks at these after every event. */
  readonly #fetching = new Map<string, E>();
  /** A flood soon pushes these out of the journal, and an action must still report them. */
  #failures: E[] = [];
  #lastSentAtMs = -Infinity;

  protected inFlight(requestId: string): E | undefined {
    return this.#inFlight.get(requestId);
  }

  protected noteSent(exchange: E): void {
    exchange.request.url = exchange.request.url.slice(0, MAX_TEXT_CHARS + 1);
    this.#inFlight.set(exchange.requestId, exchange);
    this.#lastSentAtMs = Math.max(this.#lastSentAtMs, exchange.timestamp);
    if (isScripted(exchange)) this.#fetching.set(exchange.requestId, exchange);
    if (this.#inFlight.size <= MAX_IN_FLIGHT) return;
    this.#forget(this.#inFlight.keys().next().value ?? "");
    this.journal.noteGap();
  }

  #forget(requestId: string): void {
    this.#inFlight.delete(requestId);
    this.#fetching.delete(requestId);
  }

  protected noteRedirected(requestId: string, response: Exchange["response"], endedAt: number): void {
    const earlier = this.#inFlight.get(requestId);
    if (earlier) this.journal.add({ ...earlier, response, endedAt, isRedirect: true });
  }

  protected noteAnswered(requestId: string, answer: Partial<E> & Required<Pick<Exchange, "response">>): void {
    const exchange = this.#inFlight.get(requestId);
    if (!exchange) return;
    this.#fetching.delete(requestId);
    this.journal.add(Object.assign(exchange, answer));
    if (answer.response.status >= 400) this.#noteFailure(exchange);
  }

  protected noteFailed(requestId: string, endedAt: number, errorText: string, wasCancelled = false): void {
    const exchange = this.noteEnded(requestId, endedAt);
    // A 204 or a download is answered and then cancelled, which is no failure.
    if (!exchange || (exchange.response && wasCancelled)) return;
    exchange.errorText = errorText;
    if (!exchange.response) this.journal.add(exchange);
    if (!wasCancelled) this.#noteFailure(exchange);
  }

  #noteFailure(exchange: E): void {
    if (exchange.isOneWay || isScripted(exchange)) this.#failures = [...this.#failures, exchange].slice(-MAX_FAILURES);
  }

  protected noteEnded(requestId: string, endedAt: number): E | undefined {
    const exchange = this.#inFlight.get(requestId);
    this.#forget(requestId);
    return exchange && Object.assign(exchange, { endedAt });
  }

  #sentSince(timestamp: number): E[] {
    if (this.#lastSentAtMs < timestamp) return [];
    const { entries } = this.journal.read(undefined, Infinity);
    const known = new Set([...this.#failures, ...entries, ...this.#inFlight.values()]);
    return [...known].filter((each) => each.timestamp >= timestamp);
  }

  startedSince(timestamp: number): Exchange[] {
    return this.#sentSince(timestamp).filter(isScripted);
  }

  oneWaySince(timestamp: number): Exchange[] {
    return this.#sentSince(timestamp).filter(({ isOneWay }) => isOneWay);
  }

  isFetchingSince(timestamp: number): boolean {
    return this.#fetching.values().some((each) => each.timestamp >= timestamp);
  }
}
