// Refs and selectors. Refs live in the page, so they outlast the service worker and end with their document.
import { isMarking } from "../shared/overlay_host.ts";
import { surfacesOf } from "./dom/geometry.ts";
import { drawnText, quote, shorten, squash } from "./dom/strings.ts";
import { queryDeep } from "./dom/tree.ts";
import { locate } from "./locate/locate.ts";
import { isLocator } from "./locate/syntax.ts";
import type { Child, Item } from "./read/item.ts";
import { nameOf } from "./read/names.ts";
import { roleOf } from "./read/roles.ts";
import { acceptOwnChanges, type Seen } from "./refs/accepting.ts";
import { changeOf, type Meaning, nameSeen, rowSays } from "./refs/meaning.ts";
import { onOwnChanges, readOwnChanges } from "./refs/own_changes.ts";
import type { KnownTexts } from "./refs/row_texts.ts";
import { addressOf, type Namesakes, type Row, RowFinder } from "./refs/rows.ts";
import { subjectOf } from "./refs/subjects.ts";
import { Refusal } from "./refusal.ts";
import { holdsStored, storedValues } from "./secrecy.ts";
import { noteElement } from "./steps/notes.ts";
import type { Target } from "./types.ts";

const MAX_NAMED_MATCHES = 4;
const MAX_DESCRIBED_CHARS = 60;

interface Entry extends Meaning {
  number: number;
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

export const knownRef = (element: Element) => entries.get(element)?.number;

function itemsWithRefs(children: Child[]): Item[] {
  const items: Item[] = [];
  const waiting = children.toReversed();
  for (let child = waiting.pop(); child !== undefined; child = waiting.pop()) {
    if (typeof child === "string") continue;
    if (child.hasRef) items.push(child);
    for (let at = child.children.length - 1; at >= 0; at--) waiting.push(child.children[at] as Child);
  }
  return items;
}

function namesakesIn(items: Item[]): Namesakes[] {
  const latest = new Map<string, number>();
  const namesakes = items.map((): Namesakes => [undefined, undefined]);
  for (const [at, { element, name }] of items.entries()) {
    const earlier = latest.get(name);
    latest.set(name, at);
    if (earlier === undefined) continue;
    (namesakes[earlier] as Namesakes)[1] = element;
    (namesakes[at] as Namesakes)[0] = items[earlier]?.element;
  }
  return namesakes;
}

function mint(element: Element, meaning: Meaning): void {
  const number = nextNumber++;
  entries.set(element, { ...meaning, number });
  elements.set(number, new WeakRef(element));
  collected.register(element, number);
}

/** Numbers what a snapshot is about to show. An element that has come to mean something else gets a new ref. */
export function giveRefs(children: Child[], knownTexts?: KnownTexts): void {
  onOwnChanges((changes) => acceptOwnChanges(changes, seen));
  readOwnChanges();
  const items = itemsWithRefs(children);
  const [finder, namesakes] = [new RowFinder(knownTexts), namesakesIn(items)];
  for (const [at, item] of items.entries()) {
    const { element, role } = item;
    const [name, others] = [nameSeen(item), namesakes[at] as Namesakes];
    const row = item.scrolls ? undefined : finder.rowOf(element, name, others);
    const subject = role === "button" && row?.kind === "setting" ? subjectOf(element) : undefined;
    const meaning = { role, name, row, subject, address: others.some(Boolean) ? addressOf(element) : undefined };
    const entry = entries.get(element);
    if (!entry || changeOf(element, entry, meaning)) mint(element, meaning);
    else {
      // A snapshot of part of the page may lack the namesakes by which the row was found.
      const kept = entry.row?.kind === "record" && row?.kind !== "record" ? entry.row : row;
      Object.assign(entry, meaning, { row: kept, address: meaning.address ?? entry.address });
    }
  }
}

/** For an element of the snapshot that `giveRefs` has numbered. */
export const refFor = (element: Element) => knownRef(element) as number;

export function allRefs(): [number, Element][] {
  return [...elements].flatMap(([number, weak]) => {
    const element = weak.deref();
    return element?.isConnected && knownRef(element) === number ? [[number, element] as [number, Element]] : [];
  });
}

const seen: Seen = {
  meaningOf: (element) => entries.get(element),
  all: () => [...elements.values()].flatMap((weak) => weak.deref() ?? []),
};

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

function successorOf(element: Element, row: Row | undefined): string {
  const inRow = row?.kind === "record" ? `, and ${rowSays(row)}` : "";
  return `it has become ${describe(element)}${inRow}`;
}

function byRef(ref: string): Element {
  const number = Number(/^@?e(\d+)$/.exec(ref)?.[1]);
  const element = elements.get(number)?.deref();
  if (!element?.isConnected) throw new Refusal("ref_not_found", "is not on this tab's page, or no longer");
  readOwnChanges();
  const entry = entries.get(element);
  const change = entry?.number === number ? changeOf(element, entry) : successorOf(element, entry?.row);
  if (change) throw new Refusal("ref_not_found", `is stale: ${change}`);
  return element;
}

const isDrawn = (element: Element) => surfacesOf(element).length > 0;

/** A selector that matches a part of an attribute could spell out a stored secret in one. */
function refuseIfProbing(selector: string): void {
  if (!storedValues().length || !/\[.*[\^$*~|]/s.test(selector)) return;
  const isNamed = (name: string) => selector.includes("\\") || selector.toLowerCase().includes(name.toLowerCase());
  const showsSecret = (each: Element) =>
    [...each.attributes].some(({ localName, value }) => isNamed(localName) && holdsStored(value));
  if (queryDeep(document, "*").some(showsSecret))
    throw new Refusal("invalid_selector", "matches a part of an attribute, which in this page holds a stored secret");
}

export function matchesOf(selector: string): Element[] {
  refuseIfProbing(selector);
  if (isLocator(selector)) return locate(selector);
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

export function resolve(target: Target): Element {
  const { ref, selector, first = false } = target;
  return noteElement(ref === undefined ? bySelector(selector ?? "", first) : byRef(ref), target);
}
