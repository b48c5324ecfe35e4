// Refs and selectors. Refs live in the page, so they outlast the service worker and end with their document.
import { isMarking } from "../overlay/host.ts";
import { surfacesOf } from "./dom/geometry.ts";
import { drawnText, quote, shorten, squash } from "./dom/strings.ts";
import { queryDeep } from "./dom/tree.ts";
import { nameOf } from "./read/names.ts";
import { roleOf } from "./read/roles.ts";
import { Refusal } from "./refusal.ts";
import type { Target } from "./types.ts";

const ROW_KEYS = [
  "aria-rowindex",
  "aria-posinset",
  "data-index",
  "data-row-index",
  "data-key",
  "data-row-key",
  "data-id",
  "row-id",
];
const KEYED_ROW = ROW_KEYS.map((key) => `[${key}]`).join();
const PLACED_ROW = '[style^="top:"], [style*=" top:"], [style*="translate"]';
const MAX_NAMED_MATCHES = 4;
const MAX_ROW_CHARS = 400;
const MAX_DESCRIBED_CHARS = 60;

interface Entry {
  number: number;
  row: { key: string; text: string } | undefined;
}

let owner = "";
let entries = new WeakMap<Element, Entry>();
const elements = new Map<number, WeakRef<Element>>();
const collected = new FinalizationRegistry<number>((number) => {
  if (!elements.get(number)?.deref()) elements.delete(number);
});
let nextNumber = 1;

/** A lent tab can pass from one session to another, which numbers its refs afresh. */
export function useSession(session: string): void {
  if (session === owner) return;
  owner = session;
  entries = new WeakMap();
  elements.clear();
  nextNumber = 1;
}

export function nextRef(atLeast = 0): number {
  nextNumber = Math.max(nextNumber, atLeast);
  return nextNumber;
}

const placeOf = (row: Element | null) => (row instanceof HTMLElement ? row.style.top + row.style.transform : "");
const keyOf = (row: Element) =>
  row.matches(KEYED_ROW) ? ROW_KEYS.map((key) => row.getAttribute(key)).join() : placeOf(row);

/** A virtual list's row has a key, or else is one of several that a script has put in their places. */
function rowAround(element: Element): Element | null {
  const keyed = element.closest(KEYED_ROW);
  const placed = keyed ? null : element.closest(PLACED_ROW);
  return placed && (placeOf(placed.previousElementSibling) || placeOf(placed.nextElementSibling)) ? placed : keyed;
}

// Controls that share a keyed ancestor must not each read all of its text.
function leadingText(row: Element): string {
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let text = "";
  for (let count = 0; count < MAX_ROW_CHARS && text.length < MAX_ROW_CHARS && texts.nextNode(); count++)
    text += texts.currentNode.nodeValue;
  return text;
}

function rowOf(element: Element): Entry["row"] {
  const row = rowAround(element);
  return row ? { key: keyOf(row), text: leadingText(row) } : undefined;
}

/** A virtual list gives the same elements to another record, and a ref to the old record must not follow. */
function isRecycled(element: Element, { row }: Entry): boolean {
  const now = row && rowAround(element);
  return Boolean(now && keyOf(now) !== row.key && leadingText(now) !== row.text);
}

export function knownRef(element: Element): number | undefined {
  const entry = entries.get(element);
  return entry && !isRecycled(element, entry) ? entry.number : undefined;
}

export function refFor(element: Element): number {
  const known = knownRef(element);
  if (known) return known;
  const number = nextNumber++;
  entries.set(element, { number, row: rowOf(element) });
  elements.set(number, new WeakRef(element));
  collected.register(element, number);
  return number;
}

export function allRefs(): [number, Element][] {
  return [...elements].flatMap(([number, weak]) => {
    const element = weak.deref();
    return element?.isConnected && knownRef(element) === number ? [[number, element] as [number, Element]] : [];
  });
}

/** An element as an error message names it. */
export function describe(element: Element): string {
  const role = roleOf(element);
  const ref = knownRef(element);
  const [id, firstClass] = [element.getAttribute("id"), element.classList[0]];
  const tag = `<${element.localName}${id ? `#${id}` : firstClass ? `.${firstClass}` : ""}>`;
  const name = nameOf(element, role) || squash(drawnText(element));
  const parts = [
    ref && `@e${ref}`,
    role,
    shorten(squash(tag), MAX_DESCRIBED_CHARS),
    name && quote(shorten(name, MAX_DESCRIBED_CHARS)),
  ];
  return parts.filter(Boolean).join(" ");
}

function byRef(ref: string): Element {
  const number = Number(/^@?e(\d+)$/.exec(ref)?.[1]);
  const element = elements.get(number)?.deref();
  if (!element?.isConnected) throw new Refusal("ref_not_found", "is not on this tab's page, or no longer");
  if (knownRef(element) !== number) throw new Refusal("ref_not_found", "is stale: its row now shows another record");
  return element;
}

const isDrawn = (element: Element) => surfacesOf(element).length > 0;

export function matchesOf(selector: string): Element[] {
  try {
    const light = [...document.querySelectorAll(selector)].filter((element) => !isMarking(element));
    if (light.some(isDrawn)) return light;
    const deep = queryDeep(document, selector).filter((element) => !isMarking(element));
    return light.length && !deep.some(isDrawn) ? light : deep;
  } catch {
    throw new Refusal("invalid_selector", "is not a valid CSS selector");
  }
}

function bySelector(selector: string, first: boolean): Element {
  const matches = matchesOf(selector);
  // Pages keep hidden twins, such as a menu for small screens, and those are not what anyone means.
  const shown = matches.length > 1 ? matches.filter(isDrawn) : matches;
  if (shown.length > 1 && !first) {
    const named = shown.slice(0, MAX_NAMED_MATCHES).map(describe).join(", ");
    throw new Refusal(
      "ambiguous_selector",
      `matches ${shown.length} elements: ${named}${shown.length > MAX_NAMED_MATCHES ? ", …" : ""}`,
    );
  }
  if (shown[0]) return shown[0];
  if (matches.length) throw new Refusal("element_not_visible", `matches ${matches.length} elements, all hidden`);
  throw new Refusal("selector_not_found", "matches nothing");
}

export function resolve({ ref, selector, first = false }: Target): Element {
  return ref === undefined ? bySelector(selector ?? "", first) : byRef(ref);
}
