// Notes which parts of the page change in answer to the agent's input, since the agent expects those changes.
import { parentElementOf } from "../dom/forms.ts";
import { isElement } from "../dom/tree.ts";

/** How long the page has to answer: anywhere, and in the element that got the input, which may wait for a server. */
const PAGE_MS = 300;
const ELEMENT_MS = 3000;
const MAX_CHANGES = 200;
/** Reading the changes is put off for this long, so that the action's answer does not wait for it. */
const READING_DELAY_MS = 5;
const OBSERVED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["alt", "aria-label", "aria-labelledby", "class", "hidden", "href", "placeholder", "title", "value"],
};

export interface OwnChanges {
  /** The element that got the input. */
  actedOn: Element;
  changed: Set<Element>;
  /** Too late for any change but one to that element or its row. */
  isLate: boolean;
}

let accept: (changes: OwnChanges) => void = () => {};
let watched: { element: Element; sinceMs: number } | undefined;
let observer: MutationObserver | undefined;
const unread: OwnChanges[] = [];
const inputTimes = new WeakMap<Element, number>();
let lastInputMs = -1;

export const gotAnyInputSince = (sinceMs: number) => lastInputMs >= sinceMs;
export const gotInputSince = (element: Element, sinceMs: number) => (inputTimes.get(element) ?? -1) >= sinceMs;

/** The changes go to `listener`. Nothing is watched until there is one. */
export function onOwnChanges(listener: typeof accept): void {
  accept = listener;
  observer ??= new MutationObserver(report);
}

function report(records: MutationRecord[]): void {
  if (!watched || !records.length) return;
  const ageMs = performance.now() - watched.sinceMs;
  if (ageMs > ELEMENT_MS) {
    observer?.disconnect();
    watched = undefined;
    return;
  }
  const changed = new Set<Element>();
  for (const { target } of records.slice(0, MAX_CHANGES)) {
    const element = isElement(target) ? target : parentElementOf(target);
    if (element) changed.add(element);
  }
  if (unread.push({ actedOn: watched.element, changed, isLate: ageMs > PAGE_MS }) === 1)
    setTimeout(readOwnChanges, READING_DELAY_MS);
}

/** Call before an element is compared with what the agent saw of it. */
export function readOwnChanges(): void {
  for (const changes of unread.splice(0)) accept(changes);
}

/** Call as input reaches an element, before the page's handlers run. */
export function watchOwnChanges(element: Element): void {
  lastInputMs = performance.now();
  inputTimes.set(element, lastInputMs);
  if (!observer) return;
  watched = { element, sinceMs: performance.now() };
  for (const root of new Set([document, element.getRootNode()])) observer.observe(root, OBSERVED);
}

export function endOwnChanges(): void {
  report(observer?.takeRecords() ?? []);
  readOwnChanges();
  observer?.disconnect();
  watched = undefined;
}
