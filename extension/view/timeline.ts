// Each session's latest commands. It keeps what they were aimed at, and never a value, a text or a script.
import { COMMANDS, type Method, type TimelineEntry } from "#commands";
import { wireError } from "../base/errors.ts";
import type { Target } from "../page/types.ts";
import { type Session, sessionsChanged } from "../sessions/session.ts";
import type { Fields } from "../shared/json.ts";
import { maskerOf } from "../tools/read/masking.ts";

const MAX_ENTRIES = 200;
const MAX_KEPT_CHARS = 2000;
const MAX_SHOWN_CHARS = 300;
/** Keys that are no part of a text. */
const NAMED_KEY = /^(?:\w+\+)*(?:[A-Z]\w+)$|^(?:Control|Meta|Alt)\+/;

export interface Noted {
  entry: TimelineEntry;
  /** Counts up across the session's changes, so that a viewer can ask for those it lacks. */
  change: number;
  aim?: Target | undefined;
}

interface Timeline {
  noted: Noted[];
  changes: number;
  /** The agent's last snapshot, in which its refs have names. */
  snapshot: string;
}

const timelines = new WeakMap<Session, Timeline>();

export function timelineOf(session: Session): Timeline {
  const timeline = timelines.get(session) ?? { noted: [], changes: 0, snapshot: "" };
  timelines.set(session, timeline);
  return timeline;
}

function add(timeline: Timeline, entry: TimelineEntry, aim?: Target): Noted {
  const noted = { entry, aim, change: ++timeline.changes };
  if (timeline.noted.push(noted) > MAX_ENTRIES) timeline.noted.shift();
  return noted;
}

export function addRefusals(session: Session, entries: TimelineEntry[]): object {
  // The gateway's clock may differ from the browser's, and no entry is from the future.
  for (const entry of entries) add(timelineOf(session), { ...entry, at_ms: Math.min(entry.at_ms, Date.now()) });
  void sessionsChanged.run();
  return {};
}

export function describeTarget(session: Session, { ref, selector }: Target): string | undefined {
  if (typeof ref !== "string") return selector;
  const name = `@${ref.replace("@", "")} `;
  const { snapshot } = timelineOf(session);
  const at = snapshot.indexOf(name);
  const line = at < 0 ? "" : snapshot.slice(at + name.length, at + MAX_SHOWN_CHARS);
  // The role and the name, and not the value that follows them.
  return (name + (/^\w+(?: "(?:[^"\\\n]|\\.)*")?/.exec(line)?.[0] ?? "")).trim();
}

function subjectOf(session: Session, params: Fields): string | undefined {
  const { key, url, tab_id } = params;
  const named = typeof key === "string" && NAMED_KEY.test(key) ? key : "";
  const aim = describeTarget(session, params as Target) ?? url ?? (tab_id === undefined ? "" : `tab ${tab_id}`);
  return (named && aim ? `${named} ${aim}` : `${named}${aim}`).slice(0, MAX_KEPT_CHARS) || undefined;
}

export async function onTimeline(session: Session, method: Method, params: Fields, run: () => Promise<object>) {
  const { effect } = COMMANDS[method];
  if (effect === "stages_file") return run();
  const timeline = timelineOf(session);
  const { ref, selector } = params as Target;
  const at_ms = Date.now();
  const entry: TimelineEntry = {
    id: `${at_ms}-${timeline.changes}`,
    at_ms,
    command: method,
    target: subjectOf(session, params),
  };
  const noted = add(timeline, entry, effect === "sets" || method === "tool.type" ? { ref, selector } : undefined);
  try {
    const result = await run();
    const { text, ok, satisfied } = result as Fields;
    if ((method === "tool.snapshot" || method === "tool.observe") && typeof text === "string") timeline.snapshot = text;
    entry.outcome = ok === false ? "script_failed" : satisfied === false ? "timeout" : "ok";
    return result;
  } catch (thrown) {
    const { code, message, data } = wireError(thrown);
    entry.outcome = data.reason ?? code;
    // What went wrong with an entry may quote what was entered.
    if (!noted.aim || /^(element|selector|ref)_|^(taken_over|session_paused)$/.test(entry.outcome))
      entry.message = message.slice(0, MAX_KEPT_CHARS);
    throw thrown;
  } finally {
    entry.took_ms = Date.now() - at_ms;
    noted.change = ++timeline.changes;
  }
}

/** Masked before it is cut, since the cut could split a secret. */
export function entriesAfter(session: Session, change: number): TimelineEntry[] {
  const masker = maskerOf(session);
  const shown = (text?: string) => text && masker.text(text).slice(0, MAX_SHOWN_CHARS).toWellFormed();
  return timelineOf(session)
    .noted.filter((noted) => noted.change > change)
    .map(({ entry }) => ({ ...entry, target: shown(entry.target), message: shown(entry.message) }));
}
