import { queryDeep } from "../dom/tree.ts";

const overflows = (element: Element) => element.scrollHeight > element.clientHeight + 1;
const areaOf = (element: Element) => element.clientWidth * element.clientHeight;

/** The document, or in an application that fills the window, its largest panel that scrolls. */
function mainScroller(): Element {
  const page = document.scrollingElement ?? document.documentElement;
  if (overflows(page)) return page;
  const panels = queryDeep(document, "*").filter(
    (each) => overflows(each) && /auto|scroll/.test(getComputedStyle(each).overflowY),
  );
  return panels.sort((a, b) => areaOf(b) - areaOf(a))[0] ?? page;
}

export function scrollToEnd(end: "top" | "bottom"): { y: number } {
  const scroller = mainScroller();
  scroller.scrollTo({ top: end === "top" ? -scroller.scrollHeight : scroller.scrollHeight, behavior: "instant" });
  return { y: Math.round(scroller.scrollTop) };
}
