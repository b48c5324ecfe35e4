// Finds what blocks the page: a modal dialog, or a mask that a script drew over it.
import { centreOf, intersect, viewRect } from "../dom/geometry.ts";
import { closest, contains, elementAt } from "../dom/tree.ts";

const SAMPLES = [0.5, 0.03, 0.97];
const MASK_SHARE = 0.9;

export interface Blocker {
  element: Element;
  /** A modal <dialog> makes all else inert, whatever is drawn on top. */
  native: boolean;
  cover: number;
  /** The walk found the page itself drawn on top, so this is only a background. */
  isBackdrop?: boolean;
}

function shareOfView(element: Element): number {
  const view = viewRect();
  const part = intersect(element.getBoundingClientRect(), view);
  return part ? (part.width * part.height) / (view.width * view.height) : 0;
}

export const isLifted = (element: Element) => /fixed|absolute/.test(getComputedStyle(element).position);

function isMask(element: Element): boolean {
  const style = getComputedStyle(element);
  return style.position === "fixed" && !(Number(style.zIndex) < 0) && shareOfView(element) >= MASK_SHARE;
}

export function findBlocker(): Blocker | undefined {
  const view = viewRect();
  let mask: Element | null = null;
  for (const across of SAMPLES) {
    for (const down of SAMPLES) {
      const hit = elementAt(view.x + view.width * across, view.y + view.height * down);
      const modal = closest(hit, (element) => element.matches("dialog:modal"));
      if (modal) return { element: modal, native: true, cover: 100 };
      if (!closest(hit, isLifted)) return nativeModal();
      mask ??= closest(hit, isMask);
    }
  }
  return mask ? { element: mask, native: false, cover: Math.round(shareOfView(mask) * 100) } : nativeModal();
}

/** A modal dialog whose backdrop is not drawn escapes the hit test. */
function nativeModal(): Blocker | undefined {
  const element = [...document.querySelectorAll("dialog:modal")].at(-1);
  return element && { element, native: true, cover: 100 };
}

/** Whether a positioned element is drawn over the mask, or undefined where a hit test cannot tell. */
export function isAbove(element: Element, mask: Element): boolean | undefined {
  const part = intersect(element.getBoundingClientRect(), viewRect());
  if (!part || contains(element, mask)) return undefined;
  const { x, y } = centreOf(part);
  if (contains(element, elementAt(x, y))) return true;
  const stack = (element.getRootNode() as Document | ShadowRoot).elementsFromPoint(x, y);
  const [own, masks] = [stack.indexOf(element), stack.indexOf(mask)];
  return own < 0 || masks < 0 ? undefined : own < masks;
}
