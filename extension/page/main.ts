// Runs in an isolated world of each frame, where the page's scripts can neither see it nor change the built-ins it uses.
import { newsOfPath } from "./act/focus_path.ts";
import { takeNotices, watchForNews } from "./act/news.ts";
import { api, type PageApi } from "./api.ts";
import { timersStarted } from "./dom/timers.ts";
import { forgetLabels } from "./dom/tree.ts";
import { once } from "./once.ts";
import { frameAt } from "./read/snapshot.ts";
import { describeTouched } from "./read/survey.ts";
import { watchTypedSecrets } from "./read/typed_secrets.ts";
import { useSession } from "./refs.ts";
import { Refusal } from "./refusal.ts";
import { revealing } from "./secrecy.ts";
import { beginQuestion, takeStepNews } from "./steps/notes.ts";
import type { Asked, Outcome, StepMark } from "./types.ts";

/** No command waits for the answers to these, so a notice in one could come too late. */
const UNHEARD = new Set<keyof PageApi>([
  "inputEnded",
  "endOwnChanges",
  "placeOf",
  "ownOrigin",
  "learnStored",
  "coverSecrets",
  "hasSecretInField",
]);
/** Asking costs time, and no action is judged by what the page started while it was being read. */
const UNTIMED = new Set<keyof PageApi>([...UNHEARD, "snapshot", "markListening"]);

async function run(
  session: string,
  name: keyof PageApi,
  args: unknown[],
  reveals = false,
  step?: StepMark,
): Promise<Outcome<unknown>> {
  useSession(session);
  forgetLabels();
  if (!UNHEARD.has(name)) beginQuestion(step, name === "guardTyping" || name === "guardPress");
  const before = UNTIMED.has(name) ? undefined : timersStarted();
  const news = () => ({
    timers: before === undefined ? undefined : { before, after: timersStarted() },
    notices: UNHEARD.has(name) ? [] : takeNotices(),
    step: UNHEARD.has(name) ? undefined : takeStepNews(),
  });
  try {
    const work = api[name] as (...args: unknown[]) => unknown;
    return { value: await revealing(reveals, () => work(...args)), news: news() };
  } catch (error) {
    if (error instanceof Refusal) return { refused: error.reason, detail: error.message.toWellFormed(), news: news() };
    throw error;
  }
}

function answer({ ticket, session, question, args, reveals, step }: Asked, nodes: Node[]): Promise<string> {
  const values = args.map((each) => (each.node === undefined ? each.value : nodes[each.node]));
  return once(ticket, () => run(session, question as keyof PageApi, values, reveals, step).then(JSON.stringify));
}

/** The question and its outcome are JSON, since the browser copies one text faster than a tree of values. */
const ask = (json: string, ...nodes: Node[]) => answer(JSON.parse(json), nodes);

/** As `ask`, and then the nodes that the focused element's events pass through. */
async function askAtFocus(json: string) {
  const asked: Asked = JSON.parse(json);
  return [await answer(asked, []), ...newsOfPath(asked)];
}

// A symbol, because an element's id can stand in for any named global. A second injection must not lose the refs.
const ENTRY = Symbol.for("bsk");
if (!(ENTRY in globalThis)) {
  watchForNews();
  watchTypedSecrets();
  Object.assign(globalThis, { [ENTRY]: { run, ask, askAtFocus, frameAt }, bskDescribe: describeTouched });
}
