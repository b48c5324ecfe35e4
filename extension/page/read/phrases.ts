// Most of a long page is markup around words. Asking for each one's style is most of a walk's cost, so one of each kind stands for the rest.
import { isListening } from "./listeners.ts";

const PHRASE_TAGS = new Set("span code em strong b i u s var kbd samp small sub sup cite abbr mark bdi".split(" "));
const SHOWN = { visibilityProperty: true };

/** A path of tags and classes from the nearest ancestor that is no phrase. */
export class Kind {
  /** Known to be inline, with no shadow root and no cursor of its own. */
  isPlain = false;
  #inner: Map<string, Kind> | undefined;

  child(name: string): Kind {
    this.#inner ??= new Map();
    const kind = this.#inner.get(name) ?? new Kind();
    this.#inner.set(name, kind);
    return kind;
  }
}

/** What tells this phrase from other kinds, or undefined for an element that needs a full look. */
export function phraseName(element: Element, tag: string): string | undefined {
  if (!PHRASE_TAGS.has(tag) || isListening(element)) return undefined;
  if (!element.hasAttributes()) return tag;
  const names = element.getAttributeNames();
  return names.length === 1 && names[0] === "class" ? `${tag}.${element.getAttribute("class")}` : undefined;
}

/** Whether it is hidden is asked of each one, since that may depend on more than its kind. */
export const isShown = (element: Element) => element.checkVisibility(SHOWN);
