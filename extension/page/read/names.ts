// Accessible names after accname 1.2. The letters in comments are its steps.
import { perReading } from "../dom/memo.ts";
import { drawnText, squash } from "../dom/strings.ts";
import { styleOf } from "../dom/styles.ts";
import { byIds, eachChild, isElement, isText, labelsOf } from "../dom/tree.ts";
import { captionBeside } from "./captions.ts";
import { generatedText } from "./generated.ts";
import { hasAriaName, LABELLED_ROLES, NAMED_BY_CONTENT, roleOf } from "./roles.ts";
import { heldValue } from "./states.ts";
import { holdsSecret } from "./withheld.ts";

interface Search {
  /** The element being named, whose own value is no part of its label. */
  root: Element;
  inReference: boolean;
  includeHidden: boolean;
  visited: Set<Element>;
  depth: number;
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
const UNNAMED_TAGS = new Set("span div code p ul ol li tr td th section h1 h2 h3 h4 h5 h6".split(" "));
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
const NAMED_SHAPE = "svg, [role], [aria-label], [aria-labelledby], [aria-owns], [*|title]";
const LABELABLE_TAGS = new Set("button input meter output progress select textarea".split(" "));
/** Content that lies deeper is taken as it is drawn, since the stack has its limit. */
const MAX_DEPTH = 100;

const isRemoved = (element: Element, style: CSSStyleDeclaration) =>
  style.display === "none" || element.getAttribute("aria-hidden") === "true";
const isHidden = (element: Element, style: CSSStyleDeclaration) =>
  isRemoved(element, style) || style.visibility !== "visible";

/** The elements that aria-owns has moved, each with its new parent. What a control pops up is no part of its name. */
const ownersIn = perReading((root: ParentNode) => {
  const owners = [...root.querySelectorAll("[aria-owns]:not([aria-haspopup], [aria-expanded])")].filter(
    (owner) => owner.checkVisibility() && !owner.closest("[aria-hidden=true]"),
  );
  const movedTo = (owner: Element) =>
    byIds(owner, "aria-owns").filter((each) => each.checkVisibility() && !each.contains(owner));
  return new Map(owners.flatMap((owner) => movedTo(owner).map((each) => [each, owner] as const)));
});

const ownerOf = (element: Element) =>
  element.hasAttribute("id") ? ownersIn(element.getRootNode() as ParentNode).get(element) : undefined;

/** Without `ownText`, only what its descendants give. */
function fromContent(element: Element, search: Search, ownText = true): string {
  if (TEXTLESS_TAGS.has(element.localName)) return "";
  if (search.depth >= MAX_DEPTH) return drawnText(element);

  const mayGenerate = ownText && element.namespaceURI !== SVG;
  let text = mayGenerate ? generatedText(element, "::before") : "";
  const visit = (child: Node) => {
    if (isText(child)) text += ownText ? child.data : "";
    else if (isElement(child) && !ownerOf(child)) text += ofDescendant(child, search);
  };
  search.depth++;
  eachChild(element, visit);
  if (mayGenerate) text += generatedText(element, "::after");
  if (element.hasAttribute("aria-owns"))
    for (const owned of byIds(element, "aria-owns"))
      if (ownerOf(owned) === element) text += ` ${ofDescendant(owned, search)}`;
  search.depth--;
  return text;
}

function ofDescendant(element: Element, search: Search): string {
  if (element === search.root || search.visited.has(element)) return " ";
  if (element.namespaceURI === SVG && !element.firstChild && !element.matches(NAMED_SHAPE)) return "";
  const style = styleOf(element);
  // 2A. A descendant can turn `visibility` back on.
  if (!search.includeHidden && isHidden(element, style))
    return isRemoved(element, style) ? "" : fromContent(element, search, false);
  if (element.localName === "br") return " ";
  if (element.localName === "slot") return fromContent(element, search);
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
  const holdsOptions =
    role === "listbox" || (role === "combobox" && element.querySelector("[role=option][aria-selected=true]"));
  if (holdsOptions && element.localName !== "select")
    return [...element.querySelectorAll("[role=option][aria-selected=true]")].map(drawnText).join(" ") || undefined;
  return holdsSecret(element) ? " " : heldValue(element, role);
}

function ofReferenced(element: Element, search: Search): string {
  const includeHidden = isHidden(element, styleOf(element)) || !element.checkVisibility();
  const inner = { ...search, inReference: true, includeHidden };
  const value = element === search.root ? undefined : embeddedValue(element, roleOf(element));
  return (
    value ?? (givenName(element, inner) || fromContent(element, inner).trim() || (element.getAttribute("title") ?? ""))
  );
}

function fromLabels(element: Element, search: Search): string {
  const labels = labelsOf(element).filter((label) => !search.visited.has(label));
  for (const label of labels) search.visited.add(label);
  return labels
    .map((label) => ofReferenced(label, search))
    .join(" ")
    .trim();
}

/** 2E: the name that HTML or SVG itself provides. */
function nativeName(element: Element, search: Search): string {
  const tag = element.localName;
  if (UNNAMED_TAGS.has(tag) || (tag === "a" && element.namespaceURI !== SVG)) return "";
  const labelled = (LABELABLE_TAGS.has(tag) || tag.includes("-")) && fromLabels(element, search);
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
  if (!caption) return element.getAttribute("xlink:title") ?? "";
  return captionTag === "title" ? (caption.textContent ?? "") : fromContent(caption, search);
}

/** 2B, 2D and 2E: a name that does not come from the element's content. */
function givenName(element: Element, search: Search): string {
  if (!search.inReference && element.hasAttribute("aria-labelledby")) {
    const references = element.ariaLabelledByElements ?? byIds(element, "aria-labelledby");
    const text = references.map((each) => ofReferenced(each, search)).join(" ");
    for (const each of references) search.visited.add(each);
    if (text.trim()) return text;
  }
  return element.getAttribute("aria-label")?.trim() || nativeName(element, search).trim();
}

const searchFrom = (root: Element): Search => ({
  root,
  inReference: false,
  includeHidden: false,
  visited: new Set(),
  depth: 0,
});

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

/** Beyond accname: a field with no name at all takes that of a <label> that stands beside it and labels nothing. */
export function lastResortOf(element: Element, role: string): string {
  const caption = () => (LABELLED_ROLES.has(role) ? captionBeside(element) : undefined);
  return tooltipOf(element) || (caption()?.label ?? "");
}

/** The name of what is no control. A tooltip is none for a role whose own text names it, as a cell's does. */
export function containerName(element: Element, role: string): string {
  const takesTooltip = role !== "" && !NAMED_BY_CONTENT.has(role) && role !== "alert" && role !== "status";
  return labelOf(element) || (takesTooltip ? lastResortOf(element, role) : "");
}

/** The label that makes a paragraph, a rule or a shape worth a line, by saying what its text does not. */
export function quietLabelOf(element: Element, role: string): string {
  if (!element.hasAttributes() && element.namespaceURI !== SVG) return "";
  const isTitled = (role === "blockquote" || role === "separator") && element.hasAttribute("title");
  if (!isTitled && !hasAriaName(element) && !(element.firstElementChild && element instanceof SVGElement)) return "";
  const label = containerName(element, role);
  return element instanceof SVGElement || !squash(element.textContent).includes(label) ? label : "";
}

export function nameOf(element: Element, role: string): string {
  const byContent = NAMED_BY_CONTENT.has(role) || role === "clickable";
  return labelOf(element) || (byContent ? contentOf(element) : "") || lastResortOf(element, role);
}
