// The page can change between a hit test and the input that follows. Guards check each event as it lands, and stop a stray one.
import { closest, contains, elementAt, focusedElement } from "../dom/tree.ts";
import type { Landing, Point } from "../types.ts";
import { forgetReleases, noteRelease, queuedTasksRun, released } from "./release.ts";

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
// If the service worker never asks for the verdict, the person must get the page back.
const GUARD_LIMIT_MS = 3000;

let standDown = () => {};
let verdict: () => Landing = () => "unseen";

function listen(types: string[], listener: (event: Event) => void): AbortSignal {
  standDown();
  forgetReleases();
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), GUARD_LIMIT_MS);
  standDown = () => {
    clearTimeout(timer);
    // Without a reason, the browser would build an exception with a stack trace.
    controller.abort("over");
    standDown = () => {};
  };
  for (const type of types)
    addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal: controller.signal });
  return controller.signal;
}

function stop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** A press can blur a field whose message then pushes the button from under the pointer. A menu that opens on the press is no miss. */
function slippedAway(element: Element, { x, y }: Point): boolean {
  if (
    !element.isConnected ||
    element.matches(
      "[aria-expanded], [aria-haspopup], input:not([type=submit], [type=checkbox], [type=radio]), textarea, select",
    )
  )
    return false;
  const box = element.getBoundingClientRect();
  return box.width > 0 && (x < box.left || x > box.right || y < box.top || y > box.bottom);
}

/** A press and a release on different elements make no click, however alike the two look. */
function wasRedrawn(element: Element, hit: Element | null): boolean {
  const isTwin = (each: Element) => each.localName === element.localName && each.textContent === element.textContent;
  return !element.isConnected && closest(hit, isTwin) !== null;
}

export function guardPointer(element: Element, point: Point, accepts: (hit: Element | null) => boolean): void {
  let landing: Landing = "unseen";
  let wasReleased = false;
  let pressedOnElement = false;
  let outlastedPress = false;
  const signal = listen(POINTER_EVENTS, (event) => {
    const { clientX, clientY } = event as MouseEvent;
    if (landing === "unseen") {
      const hit = elementAt(clientX, clientY);
      landing = accepts(hit) ? "hit" : "missed";
      pressedOnElement = contains(element, hit);
    } else if (event.type === "pointerup" && !wasReleased) {
      wasReleased = true;
      const hit = elementAt(clientX, clientY);
      if (pressedOnElement && !accepts(hit) && slippedAway(element, point)) landing = "missed";
      if (outlastedPress && wasRedrawn(element, hit)) landing = "missed";
    }
    if (landing === "missed") stop(event);
    // The person's own button comes up elsewhere.
    if (event.type === "pointerup" && wasReleased && Math.hypot(clientX - point.x, clientY - point.y) < 1)
      noteRelease();
  });
  // An element that its own press removes has done its work.
  const afterPress = () => {
    outlastedPress = element.isConnected;
  };
  addEventListener("mousedown", afterPress, { signal });
  let downloads = false;
  const onNavigate = ({ downloadRequest }: NavigateEvent) => {
    downloads ||= downloadRequest !== null;
  };
  navigation.addEventListener("navigate", onNavigate, { signal });
  // What is embedded keeps its events. A page's own listener can hide them too, but not the hover state.
  const isEmbedded = elementAt(point.x, point.y)?.matches("iframe, frame, embed, object");
  verdict = () => {
    if (landing === "unseen" && accepts(element) && (isEmbedded || element.matches(":hover") || !element.isConnected))
      landing = "hit";
    return landing === "hit" && downloads ? "downloading" : landing;
  };
}

/** Keeps text from going to another field, should the focus move. */
export function guardText(field: Element): void {
  let landing: Landing = "unseen";
  listen(["beforeinput", "keyup"], (event) => {
    if (event instanceof KeyboardEvent) {
      if (landing !== "unseen" && event.keyCode === 0) noteRelease();
    } else if (!contains(field, focusedElement())) {
      landing = "missed";
      stop(event);
    } else if (landing === "unseen") landing = "hit";
  });
  verdict = () => landing;
}

export function takeVerdict(): Landing {
  standDown();
  return verdict();
}

/** A navigation that a handler puts off until its next task is reported before this answer. */
export async function verdictOnRelease(clicks: number): Promise<Landing> {
  await released(clicks);
  await queuedTasksRun();
  return takeVerdict();
}
