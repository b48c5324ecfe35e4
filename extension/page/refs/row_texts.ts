// The text of a row: its runs, on lines of their own. It is bounded, since many controls may share a large ancestor.
import { eachChild, isElement, isText } from "../dom/tree.ts";

const TEXTLESS_TAGS = new Set(["script", "style", "noscript", "template", "select", "textarea"]);
const MAX_ROW_CHARS = 400;
const MAX_ROW_NODES = 120;

export interface RowText {
  text: string;
  nodes: number;
}

export interface KnownTexts {
  get(node: Node): RowText | undefined;
  set(element: Element, text: RowText): unknown;
}

/** For one reading of the page. Rows lie within each other, and what has been read of an inner one is not read again. */
export class RowTexts {
  #text = "";
  #nodes = 0;

  constructor(private readonly known: KnownTexts = new Map()) {}

  readonly #visit = (node: Node): void => {
    if (this.#text.length >= MAX_ROW_CHARS || this.#nodes >= MAX_ROW_NODES) return;
    if (isText(node)) {
      const run = node.data.trim();
      if (run) this.#text += `${run.slice(0, MAX_ROW_CHARS)}\n`;
      this.#nodes++;
      return;
    }
    const known = this.known.get(node);
    const fits =
      known &&
      (!this.#nodes ||
        (this.#text.length + known.text.length < MAX_ROW_CHARS && this.#nodes + known.nodes < MAX_ROW_NODES));
    this.#nodes += fits ? known.nodes : 1;
    if (fits) this.#text += known.text;
    else if (isElement(node) && !TEXTLESS_TAGS.has(node.localName)) eachChild(node, this.#visit);
  };

  /** With `lead`, that many of the siblings before the element come first. */
  of(element: Element, lead = 0): string {
    this.#text = "";
    this.#nodes = 0;
    const siblings: Node[] = [element];
    for (let node = lead ? element.previousSibling : null; node && siblings.length <= lead; node = node.previousSibling)
      siblings.unshift(node);
    for (const node of siblings) this.#visit(node);
    if (!lead) this.known.set(element, { text: this.#text, nodes: this.#nodes });
    return this.#text;
  }
}

export const textOf = (element: Element, lead = 0) => new RowTexts().of(element, lead);
