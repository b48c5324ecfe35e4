// Selects, checkboxes and radio buttons.
import { quote, squash } from "../dom/strings.ts";
import { contains } from "../dom/tree.ts";
import { CHECKABLE_ROLES, roleOf } from "../read/roles.ts";
import { checkedState, isDisabled } from "../read/states.ts";
import { describe, resolve } from "../refs.ts";
import { Refusal } from "../refusal.ts";
import type { AimOptions, FramePoint, Target } from "../types.ts";
import { aimAt, handlersDone, nextFrame, sight } from "./aim.ts";
import { announce, controlBehind, requireUsable } from "./fields.ts";

const MAX_LISTED_OPTIONS = 20;
const MAX_DRAWN_BOX_PX = 64;
const CHECKABLE =
  "input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed], [role=checkbox], [role=radio], [role=switch]";

function optionFor(select: HTMLSelectElement, wanted: string): HTMLOptionElement {
  const options = [...select.options];
  const byValue = options.filter(({ value }) => value === wanted);
  const matches = byValue.length ? byValue : options.filter(({ label }) => squash(label) === squash(wanted));
  const usable = matches.find((option) => !option.matches(":disabled"));
  if (usable) return usable;
  if (matches.length) throw new Refusal("option_disabled", `has the option ${quote(wanted)} disabled`);
  const listed = options.slice(0, MAX_LISTED_OPTIONS).map(({ label }) => quote(squash(label)));
  throw new Refusal(
    "option_not_found",
    `has no option ${quote(wanted)}, only ${listed.join(", ") || "none"}${options.length > listed.length ? ", …" : ""}`,
  );
}

let selecting: { element: HTMLSelectElement; values: string[] } | undefined;

export function beginSelect(target: Target, values: string[]) {
  const element = controlBehind(resolve(target), "select");
  if (!(element instanceof HTMLSelectElement))
    throw new Refusal("target_not_select", `is ${describe(element)}, not a <select>`);
  if (!element.multiple && values.length !== 1)
    throw new Refusal("single_select_value_count", `takes one value, not ${values.length}`);
  requireUsable(element);
  const chosen = new Set(values.map((value) => optionFor(element, value)));
  const options = [...element.options].filter((option) => chosen.has(option));
  const selected_values = options.map(({ value }) => value);
  selecting = { element, values: selected_values };
  element.focus();
  if ([...element.options].some((option) => option.selected !== chosen.has(option))) {
    // The list that a <select> drops down is drawn by the browser, out of the debugger's reach.
    if (element.multiple) for (const option of element.options) option.selected = chosen.has(option);
    else element.selectedIndex = options[0]?.index ?? -1;
    announce(element);
  }
  return { multiple: element.multiple, selected_values, selected_labels: options.map(({ label }) => label) };
}

/** Reads the choice back once the page's handlers have had their turn. */
export async function endSelect(): Promise<void> {
  await handlersDone();
  const held = [...(selecting?.element.selectedOptions ?? [])];
  if (JSON.stringify(held.map(({ value }) => value)) === JSON.stringify(selecting?.values)) return;
  throw new Refusal(
    "state_not_changed",
    `was set back by the page to ${held.map(({ label }) => quote(label)).join(", ") || "nothing"}`,
  );
}

/** A kit may draw its box over the input with no label to tie them. The state is read back, so a wrong guess shows. */
function boxDrawnOver(control: Element): Element | undefined {
  const wrapper = control.parentElement;
  if (!wrapper || Math.max(wrapper.offsetWidth, wrapper.offsetHeight) > MAX_DRAWN_BOX_PX) return undefined;
  const { point, obstacle } = sight(control);
  return !point && obstacle && contains(wrapper, obstacle) && roleOf(obstacle) === "" ? obstacle : undefined;
}

let checking: Element | undefined;

/** Where to click to reach the wanted state, or null if the control is in it. */
export async function aimCheck(target: Target, wanted: boolean, options: AimOptions): Promise<FramePoint | null> {
  const control = controlBehind(resolve(target), CHECKABLE);
  const role = roleOf(control);
  if (!CHECKABLE_ROLES.has(role) && !control.matches(CHECKABLE))
    throw new Refusal("target_not_checkable", `is ${describe(control)}, which cannot be ticked`);
  if (checkedState(control) === wanted) return null;
  if (!wanted && role.endsWith("radio"))
    throw new Refusal("target_not_checkable", "is a radio button, which only choosing another clears");
  if (isDisabled(control)) throw new Refusal("element_disabled", "is disabled");
  checking = control;
  return aimAt(boxDrawnOver(control) ?? control, options);
}

/** The state of the control just clicked, once it is the wanted one or `patienceMs` have passed. "gone" if the page removed it first. */
export async function checkedAfterClick(
  target: Target,
  wanted: boolean,
  patienceMs: number,
): Promise<boolean | "mixed" | "gone"> {
  const deadline = performance.now() + patienceMs;
  await handlersDone();
  while (checking && checkedState(checking) !== wanted) {
    if (!checking.isConnected && target.selector === undefined) return "gone";
    if (!checking.isConnected) checking = controlBehind(resolve(target), CHECKABLE);
    else if (performance.now() >= deadline) return checkedState(checking);
    else await nextFrame();
  }
  return checking ? wanted : "gone";
}
