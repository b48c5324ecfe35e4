// Which elements get a ref although they have no control's role.
import { isListening } from "./listeners.ts";
import type { Child } from "./walk.ts";

export function looksClickable(element: Element, role: string, startsPointer: boolean): boolean {
  const tag = element.localName;
  if (tag === "label" && (element as HTMLLabelElement).control) return false;
  if (startsPointer || isListening(element) || element.getAttribute("draggable") === "true") return true;
  if (tag === "video" || tag === "audio") return element.hasAttribute("controls");
  if (role === "gridcell" || role === "columnheader")
    return element.hasAttribute("tabindex") || element.hasAttribute("aria-sort");
  // A list often listens on behalf of its entries.
  if ((tag === "li" || tag === "tr") && element.parentElement && isListening(element.parentElement)) return true;
  return !role && tag !== "pre" && tag !== "code" && element.getAttribute("tabindex") === "0";
}

const MAX_WRAPPED_ITEMS = 6;

/** Tells something that acts on a click from a wrapper that only listens for its content. */
export function ownsClicks(element: Element, children: Child[], pointer: boolean): boolean {
  const hasTargets = (list: Child[]): boolean =>
    list.some((child) => typeof child !== "string" && (child.hasRef || hasTargets(child.children)));
  const hasOwnText = (list: Child[]): boolean =>
    list.some(
      (child) => typeof child === "string" || (!child.hasRef && (child.name !== "" || hasOwnText(child.children))),
    );
  if (!hasTargets(children)) return pointer || children.length <= MAX_WRAPPED_ITEMS;
  if (element.getAttribute("draggable") === "true") return true;
  return (
    hasOwnText(children) && (pointer || (children.length <= MAX_WRAPPED_ITEMS && element.matches("tr, li, [role=row]")))
  );
}
