// Clients' request interception in one tab. A client is offered a request only once the session's rules have let it go.

import type { Protocol } from "devtools-protocol";
import type { Renderer } from "../../frames.ts";
import type { Held } from "../interception.ts";
import type { TabParts } from "../parts.ts";
import { ProtocolError, refusal } from "./errors.ts";
import type { ClientSession } from "./target.ts";

type Pattern = Protocol.Fetch.RequestPattern;

const MAX_PATTERNS = 1000;

/** As the browser reads a pattern. A regular expression of it could take exponential time. */
export function matchesWildcards(pattern: string, text: string): boolean {
  const parts = pattern.match(/\\.|./gs) ?? [];
  let [at, part, starAt, starPart] = [0, 0, 0, -1];
  while (at < text.length) {
    if (parts[part] === "*") [starPart, starAt] = [++part, at];
    else if (parts[part] === "?" || parts[part]?.at(-1) === text[at]) [at, part] = [at + 1, part + 1];
    else if (starPart < 0) return false;
    else [part, at] = [starPart, ++starAt];
  }
  return parts.slice(part).every((each) => each === "*");
}

const matches = ({ urlPattern = "*", resourceType }: Pattern, held: Held) =>
  (!resourceType || resourceType === held.resourceType) && matchesWildcards(urlPattern, held.request.url);

interface Wish {
  patterns: Pattern[];
  challenges: boolean;
}

export class ClientInterception {
  readonly #wishes = new Map<ClientSession, Wish>();
  readonly #held = new Map<string, { session: ClientSession; held: Held }>();

  /** `serves` answers the requests that are bsk's own doing, and says whether this is one. */
  constructor(
    private readonly tab: TabParts,
    private readonly rules: { mayOffer(): boolean; serves(held: Held, renderer: Renderer): boolean },
  ) {}

  /** Pages are always held, so that a client's script never runs in one from a refused address. */
  apply(): Promise<void> {
    const wishes = [...this.#wishes.values()];
    return this.tab.interception.set(this, {
      patterns: [{ resourceType: "Document" }, ...wishes.flatMap(({ patterns }) => patterns)],
      challenges: wishes.some(({ challenges }) => challenges),
      takes: (held, renderer) => this.rules.serves(held, renderer) || this.#offer(held, renderer),
    });
  }

  end(): void {
    this.tab.interception.set(this, undefined).catch(() => {});
  }

  async enable(session: ClientSession, { patterns = [{}], handleAuthRequests }: Protocol.Fetch.EnableRequest) {
    if (patterns.length > MAX_PATTERNS) throw refusal(`Fetch takes ${MAX_PATTERNS} patterns at most`, "give fewer");
    if (patterns.some(({ requestStage = "Request" }) => requestStage !== "Request")) throw heldResponsesRefused();
    this.#wishes.set(session, { patterns, challenges: handleAuthRequests === true });
    session.undoings.set("Fetch", () => this.#disable(session));
    // A pattern that the browser refuses must not stay, or it would refuse the guard's along with it.
    await this.apply().catch((thrown) => {
      void session.undo("Fetch");
      throw thrown;
    });
  }

  /** Throws unless the session was offered this request, and has not answered it. */
  async answer(session: ClientSession, method: string, params: { requestId: string }): Promise<object> {
    const entry = this.#held.get(params.requestId);
    if (entry?.session !== session) throw new ProtocolError("Invalid InterceptionId.");
    const result = await this.tab.connection.relay(method, params, session.target.renderer);
    // A request that goes on may come back under the same id, with a challenge.
    if (this.#held.get(params.requestId) === entry) this.#held.delete(params.requestId);
    return result;
  }

  #offer(held: Held, renderer: Renderer): boolean {
    const isChallenge = "authChallenge" in held;
    const wants = ([{ target }, { patterns, challenges }]: [ClientSession, Wish]) =>
      target.renderer === renderer && (challenges || !isChallenge) && patterns.some((each) => matches(each, held));
    const [session] = [...this.#wishes].findLast(wants) ?? [];
    if (!session || !this.rules.mayOffer()) return false;
    this.#held.set(held.requestId, { session, held });
    session.emit(isChallenge ? "Fetch.authRequired" : "Fetch.requestPaused", held);
    return true;
  }

  #disable(session: ClientSession): void {
    const { connection } = this.tab;
    const { renderer } = session.target;
    this.#wishes.delete(session);
    for (const [requestId, entry] of this.#held) {
      if (entry.session !== session) continue;
      this.#held.delete(requestId);
      if (!("authChallenge" in entry.held)) connection.post("Fetch.continueRequest", { requestId }, renderer);
      else
        connection.post(
          "Fetch.continueWithAuth",
          { requestId, authChallengeResponse: { response: "Default" } },
          renderer,
        );
    }
    this.apply().catch(() => {});
  }
}

export const heldResponsesRefused = () =>
  refusal(
    "a response cannot be held, since the browser does not say then which address it came from",
    "hold the request and fulfil it, as route.fetch() does, or read it with Network.getResponseBody",
  );
