// Accessible names after accname 1.2. The letters in comments are its steps.
import { squash } from "../dom/strings.ts";
import { byIds, eachChild, isElement, isText, labelsOf } from "../dom/tree.ts";
import { NAMED_BY_CONTENT, roleOf } from "./roles.ts";
import { heldValue } from "./states.ts";
import { isWithheld } from "./withheld.ts";

interface Search {
  /** The element being named, whose own value is no part of its label. */
  root: Element;
  inReference: boolean;
  includeHidden: boolean;
  visited: Set<Element>;
}

const VALUE_ROLES = new Set([
  "textbox",
  "searchbox",
  "combobox",
  "listbox",
  "slider",
  "spinbutton",
  "progressbar",
  "meter",
]);
const NESTED_ROLES = new Set(["group", "menu", "tree", "dialog"]);
const TEXTLESS_TAGS = new Set([
  "script",
  "style",
  "noscript",
  "template",
  "iframe",
  "select",
  "textarea",
  "desc",
  "title",
]);
const UNNAMED_TAGS = new Set(["span", "div", "code", "p"]);
const CAPTIONS = new Map([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["figure", "figcaption"],
  ["svg", "title"],
]);
const BUTTON_DEFAULTS = new Map([
  ["submit", "Submit"],
  ["reset", "Reset"],
  ["button", ""],
]);
const SVG = "http://www.w3.org/2000/svg";
const CSS_STRING = /"((?:[^"\\]|\\.)*)"/g;

function isHidden(element: Element, style: CSSStyleDeclaration): boolean {
  return style.display === "none" || style.visibility !== "visible" || element.getAttribute("aria-hidden") === "true";
}

function generatedText(element: Element, pseudo: "::before" | "::after"): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === "none") return "";
  const alternative = /\/ ((?:"(?:[^"\\]|\\.)*" ?)+)$/.exec(content)?.[1];
  const strings = [...(alternative ?? content.replace(/url\(".*?"\)/g, "")).matchAll(CSS_STRING)];
  // Unlike the specification, this leaves out the glyphs of icon fonts, which mean nothing as text.
  const text = strings
    .map(([, inner = ""]) => inner.replace(/\\[\da-f]+ ?/g, " ").replace(/\\(.)/g, "$1"))
    .join("")
    .replace(/\p{Co}/gu, "");
  return style.display === "inline" && alternative === undefined ? text : ` ${text} `;
}

function fromContent(element: Element, search: Search): string {
  if (TEXTLESS_TAGS.has(element.localName)) return "";

  const mayGenerate = element.namespaceURI !== SVG;
  let text = mayGenerate ? generatedText(element, "::before") : "";
  const visit = (child: Node) => {
    if (isText(child)) text += child.data;
    else if (isElement(child)) text += ofDescendant(child, search);
  };
  eachChild(element, visit);
  return mayGenerate ? text + generatedText(element, "::after") : text;
}

function ofDescendant(element: Element, search: Search): string {
  if (element === search.root || search.visited.has(element)) return " ";
  const style = getComputedStyle(element);
  if (!search.includeHidden && isHidden(element, style)) return ""; // 2A
  if (element.localName === "br") return " ";
  const role = roleOf(element);
  if (NESTED_ROLES.has(role) && !search.inReference && element.hasAttribute("role")) return " ";
  const given = embeddedValue(element, role) ?? givenName(element, search);
  if (given) return ` ${given} `;
  const content = fromContent(element, search);
  const text = content.trim() || !role ? content : (element.getAttribute("title") ?? content);
  return style.display === "inline" || style.display === "contents" ? text : ` ${text} `;
}

/** 2C: a field inside another element's label stands for its value. */
function embeddedValue(element: Element, role: string): string | undefined {
  if (!VALUE_ROLES.has(role)) return undefined;
  return isWithheld(element) ? " " : heldValue(element, role);
}

function ofReferenced(element: Element, search: Search): string {
  const includeHidden = isHidden(element, getComputedStyle(element)) || !element.checkVisibility();
  const inner = { ...search, inReference: true, includeHidden };
  const value = element === search.root ? undefined : embeddedValue(element, roleOf(element));
  return (
    value ?? (givenName(element, inner) || fromContent(element, inner).trim() || (element.getAttribute("title") ?? ""))
  );
}

/** 2E: the name that HTML or SVG itself provides. */
function nativeName(element: Element, search: Search): string {
  const tag = element.localName;
  if (UNNAMED_TAGS.has(tag)) return "";
  const labels = labelsOf(element).filter((label) => !search.visited.has(label));
  for (const label of labels) search.visited.add(label);
  const labelled = labels
    .map((label) => ofReferenced(label, search))
    .join(" ")
    .trim();
  if (labelled) return labelled;
  if (element instanceof HTMLInputElement) {
    if (element.type === "image") return element.alt || element.value || element.title || "Submit";
    const fallback = BUTTON_DEFAULTS.get(element.type);
    return fallback === undefined ? "" : (element.getAttribute("value") ?? fallback);
  }
  if (tag === "img" || tag === "area") return element.getAttribute("alt") ?? "";
  if (tag === "option" || tag === "optgroup") return element.getAttribute("label") ?? "";
  const captionTag = element instanceof SVGElement ? "title" : CAPTIONS.get(tag);
  const caption = captionTag && element.querySelector(`:scope > ${captionTag}`);
  if (!caption) return "";
  return captionTag === "title" ? (caption.textContent ?? "") : fromContent(caption, search);
}

/** 2B, 2D and 2E: a name that does not come from the element's content. */
function givenName(element: Element, search: Search): string {
  if (!search.inReference && element.hasAttribute("aria-labelledby")) {
    const references = element.ariaLabelledByElements ?? byIds(element, "aria-labelledby");
    const text = references.map((each) => ofReferenced(each, search)).join(" ");
    if (text.trim()) return text;
  }
  return element.getAttribute("aria-label")?.trim() || nativeName(element, search).trim();
}

const searchFrom = (root: Element): Search => ({ root, inReference: false, includeHidden: false, visited: new Set() });

/** The name that the author gave, apart from content and tooltips. */
export const labelOf = (element: Element) => squash(givenName(element, searchFrom(element)));

export const contentOf = (element: Element) => squash(fromContent(element, searchFrom(element)));

/** 2I: the last resort. */
export function tooltipOf(element: Element): string {
  return squash(
    element.getAttribute("title") ||
      element.getAttribute("placeholder") ||
      element.getAttribute("aria-placeholder") ||
      "",
  );
}

export function nameOf(element: Element, role: string): string {
  const byContent = NAMED_BY_CONTENT.has(role) || role === "clickable";
  return labelOf(element) || (byContent ? contentOf(element) : "") || tooltipOf(element);
}
