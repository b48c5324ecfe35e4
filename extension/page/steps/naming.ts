// Says how to find an element again on a page whose ids, classes, wrappers and order have changed.
import type { ElementNaming } from "#commands";
import { editorInput } from "../dom/editors.ts";
import { surfacesOf } from "../dom/geometry.ts";
import { quote, squash } from "../dom/strings.ts";
import { closest, isText } from "../dom/tree.ts";
import { anyRoleOf, cssOfRoles, levelOf, selectorsOfControls, withoutCount } from "../locate/by_role.ts";
import { wordsBefore } from "../locate/by_text.ts";
import { frameNames, HEADING, Namesakes, runsIn, sectionOf, TITLE, titlesOf } from "../locate/context.ts";
import { isLocator } from "../locate/syntax.ts";
import { labelOf, nameOf, tooltipOf } from "../read/names.ts";
import { CONTROL_ROLES, LABELLED_ROLES, roleOf } from "../read/roles.ts";
import { withoutStored } from "../secrecy.ts";
import { cssOf, goesByPlace, markupMarksOf, meaningfulMarksOf } from "./marks.ts";
import { beside, distinguish, isAloneAmong, keysIn, lookAlikes, under } from "./namesakes.ts";

const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
const RECORD = "tr, li, article, [role=row], [role=listitem]";
const CONTROL = "a[href], button, summary, [role=button], [role=link], [role=menuitem], [role=tab], [role=option]";
const MAX_NAME_CHARS = 150;
const TITLE_LEVELS = 4;
/** Roles that a page may swap for each other without meaning anything else. */
const KIN = [
  ["button", "link", "menuitem"],
  ["textbox", "searchbox", "combobox", "spinbutton"],
  ["checkbox", "switch"],
];

/** An element by what it says of itself. */
interface Own {
  element: Element;
  own: string;
  fallback?: string | undefined;
  text?: string | undefined;
  /** All that it could be mistaken for, itself included. */
  all: Element[];
  isNamed: boolean;
}

const isControl = (element: Element) => CONTROL_ROLES.has(roleOf(element)) || element.localName === "select";
const isCss = (selector: string | undefined): selector is string => selector !== undefined && !isLocator(selector);

/** The number in `Issues 12` has an element of its own or brackets, and is no part of where the link leads. */
function endsInCount(element: Element, role: string, name: string): boolean {
  const stem = withoutCount(name);
  if (stem === name || !stem || (role !== "link" && role !== "tab" && role !== "button")) return false;
  const count = name.slice(stem.length).trim();
  const isBadge = role !== "button" && element.lastElementChild?.textContent.trim() === count;
  return count.startsWith("(") || (isBadge && !element.getAttribute("href")?.endsWith(count));
}

function ofControl(element: Element, root: ParentNode): Own {
  const role = roleOf(element);
  const label = labelOf(element);
  const name = label || nameOf(element, role);
  const kin = KIN.find((roles) => roles.includes(role)) ?? [role];
  const isCounted = endsInCount(element, role, name);
  const stem = isCounted ? withoutCount : undefined;
  const all = lookAlikes(element, root, selectorsOfControls([role]), stem).filter((each) => roleOf(each) === role);
  // A Playwright test would find none of these by its role and name.
  if (element.matches("input[type=file]")) {
    const inputs = [...root.querySelectorAll("input[type=file]")];
    return {
      element,
      own: label ? `label=${quote(label)}` : "input[type=file]",
      all: label ? all : inputs,
      isNamed: true,
    };
  }
  if (name && LABELLED_ROLES.has(role) && !label && !tooltipOf(element))
    return { element, own: `label=${quote(name)}`, all: [element], isNamed: true };
  const attribute =
    name.length > MAX_NAME_CHARS
      ? `name^=${quote(withoutStored(name).slice(0, MAX_NAME_CHARS))}`
      : `name=${quote(isCounted ? withoutCount(name) : name)}`;
  const count = isCounted ? "[counted]" : "";
  // If its button went, a fallback must not take a link that has had the same name all along.
  const others = kin.filter((each) => each !== role);
  const roles = name && others.length && isAloneAmong(all, root, selectorsOfControls(others), stem) ? kin : [role];
  const fallback = name ? `role=${roles.join("|")}[${attribute} i]${count}` : undefined;
  return { element, own: `role=${role}[${attribute}]${count}`, fallback, all, isNamed: name !== "" };
}

/** Empty if the text is there only once, which is quicker to see. */
function holdersOfRepeated(text: string): Element[] {
  const whole = document.body?.textContent ?? "";
  const first = whole.indexOf(text);
  if (first >= 0 && !whole.includes(text, first + 1)) return [];
  const delimiter = text.includes('"') ? "'" : '"';
  if (text.includes(delimiter)) return [];
  const path = `//body//text()[normalize-space()=${delimiter}${text}${delimiter}]/parent::*`;
  const found = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at) as Element);
}

/** What has no role is pressed on its words. */
function ofOther(element: Element, selector: string | undefined): Own {
  const label = labelOf(element);
  if (label && element.hasAttribute("aria-label")) {
    const all = lookAlikes(element, element.getRootNode() as ParentNode, ["[aria-label]"]);
    return { element, own: `label=${quote(label)}`, all, isNamed: true };
  }
  const runs = runsIn(element).filter(({ holder }) => !element.contains(holder.closest(CONTROL)));
  const { text: key, holder } = keysIn(runs)[0] ?? {};
  if (key && holder && !element.matches("input, textarea, [contenteditable], :has(input, textarea, select)")) {
    const others = holdersOfRepeated(key);
    return {
      element: holder,
      own: `text=${quote(key)}`,
      all: others.includes(holder) ? others : [holder],
      isNamed: true,
    };
  }
  const own = selector && !goesByPlace(selector) ? selector : cssOf(element);
  if (isLocator(own)) return { element, own, all: [element], isNamed: true };
  return { element, own, all: [...new Set([element, ...document.querySelectorAll(own)])], isNamed: true };
}

/** What a step reads will say something else the next time, so it goes by its role, its label or the term before it. */
function ofRead(element: Element, selector: string | undefined): Own {
  const given = { element, own: selector ?? cssOf(element), all: [element], isNamed: true };
  if (selector && (!isCss(selector) || !/[#.[:]/.test(selector))) return given;
  const role = roleOf(element);
  const label = role && labelOf(element);
  const level = role === "heading" ? `[level=${levelOf(element)}]` : "";
  const isPeer = (each: Element) =>
    anyRoleOf(each) === role && (label ? labelOf(each) === label : !level || levelOf(each) === levelOf(element));
  const mayBeAlone = role && (label || !cssOfRoles([role]).includes("*"));
  if (mayBeAlone && [...document.querySelectorAll(cssOfRoles([role]))].filter(isPeer).length === 1)
    return { ...given, own: `role=${role}${label ? `[name=${quote(label)}]` : level}`, fallback: selector };
  const { words = "", node } = wordsBefore(element) ?? {};
  const isTerm = words.endsWith(":") || (node instanceof Element && node.matches("dt, th"));
  if (isTerm && holdersOfRepeated(words).length <= 1)
    return { ...given, own: `after=${quote(words)}`, fallback: selector };
  const text = squash(withoutStored(element.textContent).slice(0, 4 * MAX_NAME_CHARS));
  const [lead] = /^[\p{L} ]{2,40}:/u.exec(text) ?? [];
  if (lead) return { ...given, fallback: `text=/^${lead}/` };
  const isPhrase =
    text.length <= MAX_NAME_CHARS && [...element.childNodes].some((each) => isText(each) && each.data.trim());
  return { ...given, text: isPhrase ? text.toWellFormed() : undefined };
}

/** The same button may answer quite another question. Numbers in it may differ. */
function dialogPartOf(dialog: Element): string[] {
  const runs = runsIn(dialog);
  const subject = runs.find(({ text }) => /[?？]$/.test(text)) ?? runs.find(({ holder }) => holder.closest(HEADING));
  const [stretch = ""] = (subject?.text.split(/\S*\d\S*/) ?? []).sort((a, b) => b.length - a.length);
  return [`role=${roleOf(dialog)}`, ...(stretch.trim() ? [`has-text=${quote(stretch.trim())}i`] : [])];
}

function framePart(): string[] {
  if (window === window.top) return window.length ? ["frame=top"] : [];
  return [`frame=${quote(frameNames()[0]?.replace(/(?=[\w-]*\d)[\w-]{12,}/g, "*") ?? "*")}`];
}

type Context = Pick<ElementNaming, "mark" | "context" | "nearby" | "section" | "has_namesakes" | "has_twins">;

/** The only Confirm button of a page is still that of one section. */
function sectionTitleOf(element: Element, titles: string[]): string | undefined {
  const first = titles.length ? sectionOf(element)?.querySelector(TITLE) : undefined;
  return first && titles.includes(squash(first.textContent)) ? titles[0] : undefined;
}

/** The only Delete button of a list is still that of one row. */
function contextOfSingle(element: Element, role: string): Context {
  const record = element.parentElement?.closest(RECORD);
  const runs = record && !record.closest("nav, [role=menu]") ? new Namesakes([element]).rowOf(element).runs : [];
  const keys = keysIn(runs);
  const followsKey = runs[0] && runs[0].holder.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  const actsOnRow = role === "button" || (role === "link" && followsKey && record?.matches("tr, [role=row]"));
  const titles = role === "button" ? titlesOf(element, TITLE_LEVELS) : [];
  return {
    context: actsOnRow ? keys.slice(0, 1).map(beside) : [],
    nearby: [...keys.map(beside), ...titles.map(under)],
    section: keys.length || element.closest(DIALOG) ? undefined : sectionTitleOf(element, titles),
  };
}

function contextAmong(element: Element, all: Element[], role: string): Context {
  if (all.length < 2) return contextOfSingle(element, role);
  const { twins, ...words } = distinguish(element, all);
  const href = element.getAttribute("href") ?? "";
  const isOneLink = !/^(#?$|javascript:)/.test(href) && twins.every((twin) => twin.getAttribute("href") === href);
  if (twins.length && isOneLink) words.context.push(`:scope[href=${quote(href)}] >> nth=0`);
  return { ...words, has_namesakes: true, has_twins: twins.length > 0 && !isOneLink };
}

/** Its words come first. A mark is for one that has no name, or the same words as another. */
function contextOf({ element, isNamed }: Own, all: Element[], role: string, selector: string | undefined): Context {
  const plain = contextAmong(element, all, role);
  if (isNamed && !plain.has_twins) return plain;
  const needsMarkup = plain.has_twins || !LABELLED_ROLES.has(role);
  for (const mark of [...meaningfulMarksOf(element), ...(needsMarkup ? markupMarksOf(element, selector) : [])]) {
    const kept = all.filter((each) => each.matches(mark));
    if (!kept.includes(element) || (plain.has_twins && kept.length === all.length)) continue;
    const marked = contextAmong(element, kept, role);
    if (!marked.has_twins) return { ...marked, mark: `:scope${mark}` };
  }
  return plain;
}

function controlAt(touched: Element): Element | undefined {
  if (isControl(touched)) return touched;
  const labelled = touched.closest("label")?.control;
  const control = editorInput(touched) ?? closest(touched, (each) => each.matches(CONTROL)) ?? labelled;
  return control && isControl(control) && (control !== labelled || surfacesOf(control)[0] === control)
    ? control
    : undefined;
}

/** `selector` is what the agent called it, unless that was a ref. */
export function namingOf(touched: Element, selector: string | undefined, isRead: boolean): ElementNaming {
  const control = isRead && !isControl(touched) ? undefined : controlAt(touched);
  const dialog = isRead ? null : touched.closest(DIALOG);
  const root = dialog ?? ((control ?? touched).getRootNode() as ParentNode);
  const found = control ? ofControl(control, root) : (isRead ? ofRead : ofOther)(touched, selector);
  const { element, own, fallback, text } = found;
  const all = found.all.filter((each) => !dialog || dialog.contains(each));
  const role = control ? roleOf(control) : "";
  const isAsGiven = own === selector && !isCss(selector);
  const within = isAsGiven ? [] : [...framePart(), ...(dialog && dialog !== element ? dialogPartOf(dialog) : [])];
  return { role, within, own, fallback, text, ...contextOf(found, all, role, selector) };
}
