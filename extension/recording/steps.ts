// Remembers each successful step of a session, for `bsk recipe save`. None of this asks the page anything of its own.
import { COMMANDS, type Method, type PageDialog, type RememberedStep } from "#commands";
import { ToolError } from "../base/errors.ts";
import { attempt } from "../base/waiting.ts";
import { secretSeen } from "../driver/frames.ts";
import type { Call, Handler, StepNotes } from "../sessions/call.ts";
import { attachedTab } from "../sessions/driven_tabs.ts";
import { type Session, sessionOfTab, tabOpened, tabReleased } from "../sessions/session.ts";
import type { Fields } from "../shared/json.ts";
import { isSecretField } from "../shared/secrets.ts";
import { changeSeen, landingSeen } from "../tools/core/news.ts";
import { withTab } from "../tools/core/page.ts";
import { maskerOf } from "../tools/read/masking.ts";
import { ActionEffects } from "./action_effects.ts";
import { logOf } from "./step_log.ts";

const methods = (names: string) => new Set(names.split(/\s+/).map((name) => `tool.${name}`));
/** These are part of a job. Snapshots, pictures and logs are only how an agent finds its way. */
const READINGS = methods("text get_html extract extract_table extract_list extract_markdown pdf wait wait_for_element");
const OTHERS =
  methods(`wait_for_navigation tab_select tab_close window_resize emulate http_auth request_help network_mock
  network_unmock`);
/** These name an element whose words do not matter. */
const SCROLLS = methods("scroll_to wheel");
const ACTIONS = new Set(["presses", "sets", "points", "runs_script", "answers_dialog"]);
const TYPED: Partial<Record<Method, string>> = {
  "tool.fill": "value",
  "tool.type": "text",
  "tool.press": "key",
  "tool.dialog_accept": "text",
  "tool.http_auth": "password",
};
const UNKEPT = new Set("session_id limits stream diff interactive budget_tokens report_hidden files".split(" "));
const LOOK_MS = 1000;

/** The latest action of each session, whose effects may still be coming. */
const latest = new WeakMap<Session, ActionEffects>();
/** The step that each session is taking. */
const current = new WeakMap<Session, { step: RememberedStep; effects: ActionEffects | undefined }>();
const typedSecrets = new WeakSet<RememberedStep>();
let lastId = Date.now();

secretSeen.add((tabId) => {
  const session = sessionOfTab(tabId);
  const step = session && current.get(session)?.step;
  if (step) typedSecrets.add(step);
});

tabOpened.add((session, tab_id, url) => {
  const { seen } = (current.get(session) ?? latest.get(session))?.step ?? {};
  if (seen) seen.opened = [...(seen.opened ?? []), { tab_id, url }];
  logOf(session).changed();
});

/** The latest actions whose tabs may yet close by themselves. */
const open = new Set<ActionEffects>();
tabReleased.add((tabId) => {
  for (const effects of open) if (effects.tab.id === tabId && open.delete(effects)) effects.step.seen.closed = true;
});

changeSeen.add((session, id, change) => {
  const log = logOf(session);
  const step = log.steps.findLast((each) => each.id === id);
  if (step && (change.message || !step.seen.changed)) step.seen.changed = change;
  log.changed();
});

landingSeen.add((session, message) => {
  // A step that has not yet found its element cannot have led anywhere.
  const taking = current.get(session);
  (taking?.step.elements.length ? taking.effects : latest.get(session))?.noteLanding(message);
});

function noteLatest(session: Session): void {
  const effects = latest.get(session);
  effects?.note();
  for (const tab of effects?.step.seen.opened ?? []) tab.url = attachedTab(tab.tab_id)?.loading.url ?? tab.url;
}

function isSecret(step: RememberedStep, text: string, { session }: Call, result: Fields, question = ""): boolean {
  const { value_env, value_file } = step.params as Fields;
  if (step.method === "tool.press") return typedSecrets.has(step) && [...text].length === 1;
  const isHidden = step.method === "tool.fill" && result.value_length === undefined;
  const isGiven = step.method === "tool.http_auth" || value_env !== undefined || value_file !== undefined;
  return (
    isHidden ||
    isGiven ||
    typedSecrets.has(step) ||
    isSecretField(question, text) ||
    maskerOf(session).body(text) !== text
  );
}

function keep(step: RememberedStep, call: Call, result: Fields, question?: string): void {
  const log = logOf(call.session);
  const params = step.params as Fields;
  const field = TYPED[call.method] ?? "";
  const last = log.steps.at(-1);
  const text = params[field];
  if (typeof text === "string" && text && isSecret(step, text, call, result, question)) {
    params[field] = undefined;
    // A password that is pressed key by key is one secret.
    const goesOn = step.method === "tool.press" && last?.method === "tool.press" && last.secret !== undefined;
    step.secret = goesOn ? last.secret : step.id;
    log.secrets.set(step.secret as number, (goesOn ? (log.secrets.get(step.secret as number) ?? "") : "") + text);
    if (goesOn) return;
  }
  if (params.turned_page) {
    // The click before it was `extract`'s own, and the first page's step stands for all.
    if (last?.method === "tool.click") log.steps.pop();
    return;
  }
  step.tab_id = typeof result.tab_id === "number" ? result.tab_id : step.tab_id;
  step.labels = result.selected_labels as string[] | undefined;
  if (result.tab_closed) step.seen.closed = true;
  const dialogs = result.dialogs as PageDialog[] | undefined;
  const answered = dialogs?.find(({ type }) => type === "confirm" || type === "prompt");
  // The dialog that a step answers was asked by the one before.
  if (COMMANDS[step.method as Method].effect !== "answers_dialog") step.seen.asked ??= answered?.message;
  log.add(step);
}

function noteReading(session: Session, result: Fields): void {
  const { seen } = latest.get(session)?.step ?? {};
  const message = seen?.landed_on ?? seen?.changed?.message;
  if (!seen || !message) return;
  const text = result.text ?? result.html ?? result.rows ?? JSON.stringify(result.value);
  if (typeof text === "string" && text.includes(message)) seen.is_read = true;
}

const hasFailed = (result: Fields) =>
  result.satisfied === false || result.ok === false || result.reached === "timeout" || result.candidates !== undefined;

/** Runs a call, and remembers it if it is a step and succeeds. */
export async function asStep(call: Call, run: (call: Call) => Promise<object>): Promise<object> {
  const { session, method } = call;
  const { effect } = COMMANDS[method];
  const acts = ACTIONS.has(effect);
  const reads = READINGS.has(method);
  if (!acts && !reads && effect !== "opens" && effect !== "revisits" && !OTHERS.has(method)) return run(call);

  const params: Fields = { ...call.params };
  for (const name in params) if (UNKEPT.has(name)) params[name] &&= undefined;
  const tab_id = (params.tab_id as number | undefined) ?? session.currentTabId;
  const tab = tab_id === undefined ? undefined : attachedTab(tab_id);
  const step: RememberedStep = {
    id: ++lastId,
    method,
    params,
    tab_id,
    page_url: tab?.loading.url,
    elements: [],
    seen: {},
  };
  const effects = acts && tab ? new ActionEffects(step, tab) : undefined;
  const endsLatest = !reads && method !== "tool.wait_for_navigation" && method !== "tool.tab_select";
  const question = tab?.dialogs.open?.message;
  const notes: StepNotes = {
    mark: { id: step.id, reads: !acts || SCROLLS.has(method) },
    hear({ elements = [], isInSecret }) {
      if (isInSecret) typedSecrets.add(step);
      if (!elements.length) return;
      step.elements = [
        ...step.elements.filter((old) => !elements.some(({ given }) => given === old.given)),
        ...elements,
      ];
      if (!effects) return;
      noteLatest(session);
      effects.begin();
    },
  };
  const succeed = (result: Fields) => {
    if (reads || effect === "runs_script") noteReading(session, result);
    const asking = effect === "answers_dialog" ? latest.get(session)?.step.seen : undefined;
    if (asking) asking.asked ??= question;
    keep(step, call, result, question);
    if (!endsLatest) return;
    open.delete(latest.get(session) as ActionEffects);
    latest.delete(session);
    if (!effects || method === "tool.download") return;
    latest.set(session, effects);
    open.add(effects);
    effects.note();
  };

  noteLatest(session);
  if (method === "tool.tab_close") open.delete(latest.get(session) as ActionEffects);
  if (acts) current.set(session, { step, effects });
  try {
    const result = (await run({ ...call, step: notes })) as Fields;
    if (!hasFailed(result)) succeed(result);
    return result;
  } catch (thrown) {
    const { reason, effect_state, dialog } = thrown instanceof ToolError ? thrown.data : ({} as Fields);
    if (reason === "dialog_open" && effect_state !== "none" && acts) {
      step.seen.asked = (dialog as PageDialog).message;
      succeed({ value_length: 0 });
    }
    throw thrown;
  } finally {
    current.delete(session);
  }
}

/** Any question brings the news of what the last action changed. */
async function hearLatest(session: Session): Promise<void> {
  const tab = latest.get(session)?.tab;
  if (!tab || !session.tabIds.includes(tab.id) || tab.dialogs.open) return;
  const frameIds = [tab.frames.mainId, ...tab.frames.children().filter((frameId) => tab.worlds.has(frameId))];
  await attempt(
    withTab(session, tab.id, LOOK_MS, (page) =>
      Promise.all(frameIds.map(async (frameId) => page.ask(await page.world(frameId), "view"))),
    ),
  );
}

export const listSteps: Handler<"tool.steps"> = async ({ session, params }) => {
  const log = logOf(session);
  await Promise.all([log.restored, hearLatest(session)]);
  noteLatest(session);
  const known: unknown[] = [params.values ?? []].flat();
  const numberOf = (id: number) => {
    const secret = log.secrets.get(id) ?? id;
    return known.includes(secret) ? known.indexOf(secret) : known.push(secret) - 1;
  };
  const steps = log.steps.map((step) =>
    step.secret === undefined ? step : { ...step, secret: numberOf(step.secret) },
  );
  return { steps, forgotten: log.forgotten };
};
