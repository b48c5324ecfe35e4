// The text that style sheets put before and after an element's content.
import { perReading } from "../dom/memo.ts";
import { styleOf } from "../dom/styles.ts";

type Pseudo = "::before" | "::after";
type Counters = Map<string, number>;

const TOKEN = /url\(".*?"\)|"((?:[^"\\]|\\.)*)"|counters?\(([\w-]+)[^)]*\)|\//g;
const COUNTER_CHANGE = /(\S+) (-?\d+)/g;

/** Applies a style's counter properties. A reset hides the outer counter of that name until `scope` ends. */
function count(counters: Counters, style: CSSStyleDeclaration, onReset: (name: string) => void): void {
  const changes = (list: string) =>
    [...list.matchAll(COUNTER_CHANGE)].map(([, name = "", by]) => [name, Number(by)] as const);
  for (const [name, value] of changes(style.counterReset)) {
    onReset(name);
    counters.set(name, value);
  }
  for (const [name, by] of changes(style.counterIncrement)) counters.set(name, (counters.get(name) ?? 0) + by);
  for (const [name, value] of changes(style.counterSet)) counters.set(name, value);
}

/** The browser does not tell a counter's value, so the document is counted through. */
const countersIn = perReading((root: ParentNode) => {
  const found = { "::before": new Map<Element, Counters>(), "::after": new Map<Element, Counters>() };
  const counters: Counters = new Map();
  const open: { element: Element; outer: Map<string, number | undefined> }[] = [];
  const keepOuter = (name: string) => {
    const outer = open.at(-1)?.outer;
    if (outer && !outer.has(name)) outer.set(name, counters.get(name));
  };
  const countPseudo = (element: Element, pseudo: Pseudo) => {
    const style = getComputedStyle(element, pseudo);
    if (style.content === "none") return;
    count(counters, style, keepOuter);
    found[pseudo].set(element, new Map(counters));
  };
  const closeUpTo = (parent: Element | null) => {
    for (let last = open.at(-1); last && last.element !== parent; last = open.at(-1)) {
      countPseudo(last.element, "::after");
      for (const [name, value] of last.outer) counters.set(name, value ?? 0);
      open.pop();
    }
  };
  for (const element of root.querySelectorAll("*")) {
    closeUpTo(element.parentElement);
    if (element.checkVisibility()) count(counters, getComputedStyle(element), keepOuter);
    open.push({ element, outer: new Map() });
    if (element.checkVisibility()) countPseudo(element, "::before");
  }
  closeUpTo(null);
  return found;
});

export function generatedText(element: Element, pseudo: Pseudo): string {
  const style = styleOf(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  const tokens = [...content.matchAll(TOKEN)];
  const slash = tokens.findIndex(([token]) => token === "/");
  // Counting costs a pass over the page, which is worth it only where the author has asked for the number to be read.
  const counted = (name: string) =>
    slash < 0
      ? ""
      : (countersIn(element.getRootNode() as ParentNode)
          [pseudo].get(element)
          ?.get(name) ?? 0);
  // Unlike the specification, this leaves out the glyphs of icon fonts, which mean nothing as text.
  const text = tokens
    .slice(slash + 1)
    .map(([, inner = "", counter]) =>
      counter ? counted(counter) : inner.replace(/\\[\da-f]+ ?/g, " ").replace(/\\(.)/g, "$1"),
    )
    .join("")
    .replace(/\p{Co}/gu, "");
  return style.display === "inline" && slash < 0 ? text : ` ${text} `;
}
