// Trusted mouse events, and the aim that comes before them.
import type { Protocol } from "devtools-protocol";
import type { AimOptions, FramePoint, Point, Target } from "../../../page/types.ts";
import { ToolError } from "../../calls/errors.ts";
import type { World } from "../../cdp/worlds.ts";
import { asAgentInput } from "../../person/marking.ts";
import { followUp } from "../core/follow_up.ts";
import { type Page, Refused } from "../core/page.ts";
import { askParent, isMain, whenReady } from "../core/targets.ts";
import { bitsOf, type Modifier } from "./keys.ts";

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };

export interface Gesture {
  button?: keyof typeof BUTTON_BITS | undefined;
  click_count?: number | undefined;
  modifiers?: Modifier[] | undefined;
}

type MouseEvent = Protocol.Input.DispatchMouseEventRequest;

export function mouseEvent(
  type: MouseEvent["type"],
  { x, y }: Point,
  { button = "left", modifiers }: Gesture,
  isDown = false,
): MouseEvent {
  const isMove = type === "mouseMoved" || type === "mouseWheel";
  return {
    type,
    x,
    y,
    modifiers: bitsOf(modifiers),
    button: isMove && !isDown ? "none" : button,
    buttons: isDown ? BUTTON_BITS[button] : 0,
    force: isDown ? 0.5 : 0,
    clickCount: isMove ? 0 : 1,
  };
}

/** Awaiting each event would cost a frame. The browser keeps their order. */
export function sendMouse(page: Page, events: MouseEvent[]): Promise<unknown> {
  return asAgentInput(
    page.tab.id,
    () => Promise.all(events.map((event) => page.send("Input.dispatchMouseEvent", event))),
    { presses: events.some(({ type }) => type === "mousePressed") },
  );
}

export const moveTo = (page: Page, point: Point, gesture: Gesture = {}) =>
  sendMouse(page, [mouseEvent("mouseMoved", point, gesture)]);

export async function clickAt(page: Page, point: Point, gesture: Gesture): Promise<void> {
  const clicks = Array.from({ length: gesture.click_count ?? 1 }, (_, at) => [
    { ...mouseEvent("mousePressed", point, gesture, true), clickCount: at + 1 },
    { ...mouseEvent("mouseReleased", point, gesture), clickCount: at + 1 },
  ]);
  await sendMouse(page, [mouseEvent("mouseMoved", point, gesture), ...clicks.flat()]);
}

export const rounded = ({ x, y }: Point): Point => ({ x: Math.round(x * 100) / 100, y: Math.round(y * 100) / 100 });

/** Carries a point out through the frames around `world`, and lists in `guarded` those that then watch for a miss. */
export async function aimOutward(page: Page, world: World, point: FramePoint, guarded?: World[]): Promise<Point> {
  if (isMain(page, world)) return rounded(point);
  const [parent, outer] = await askParent(page, world, "aimThrough", point, guarded !== undefined);
  guarded?.push(parent);
  return aimOutward(page, parent, outer, guarded);
}

/** A point of the viewport at which the pointer reaches the target. */
export function aimAt(page: Page, target: Target, options: Partial<AimOptions> = {}): Promise<Point> {
  return whenReady(page, target, async (world, attempt) => {
    // With no guard to catch a miss, the element is always watched for movement.
    const point = await page.ask(world, "aim", target, {
      enabled: false,
      guard: false,
      attempt,
      watch: true,
      ...options,
    });
    return aimOutward(page, world, point);
  });
}

/** Clicks where the page script has aimed and set its guard. Refuses if the click missed, in which case the page saw none. */
export async function clickGuarded(
  page: Page,
  world: World,
  aimed: FramePoint,
  gesture: Gesture,
  sending?: (point: Point) => void,
): Promise<Point> {
  const guarded = [world];
  const verdicts = (worlds: World[]) => Promise.all(worlds.map((each) => page.askAfterInput(each, "takeVerdict")));
  const point = await aimOutward(page, world, aimed, guarded).catch(async (thrown) => {
    await verdicts(guarded);
    throw thrown;
  });
  sending?.(point);
  const own = await followUp(page, world, clickAt(page, point, gesture), "verdictOnRelease", gesture.click_count ?? 1);
  const outer = await verdicts(guarded.slice(1));
  page.expectsDownload = own === "downloading";
  // No verdict means that the click made the page leave.
  if (own === "hit" || own === "downloading" || (own === undefined && !outer.includes("missed"))) return point;
  throw new Refused("input_not_delivered", "moved or was covered each time the click was on its way");
}

export function clickTarget(
  page: Page,
  target: Target,
  gesture: Gesture = {},
  sending?: (point: Point) => void,
): Promise<Point> {
  return whenReady(page, target, async (world, attempt) => {
    const aimed = await page.ask(world, "aim", target, { enabled: true, guard: true, attempt });
    return clickGuarded(page, world, aimed, gesture, sending);
  });
}

export async function viewportSize(page: Page): Promise<{ width: number; height: number }> {
  const { clientWidth: width, clientHeight: height } = (await page.send("Page.getLayoutMetrics")).cssVisualViewport;
  return { width, height };
}

export async function requireInViewport(page: Page, point: Point): Promise<Point> {
  const { width, height } = await viewportSize(page);
  if (point.x >= 0 && point.y >= 0 && point.x < width && point.y < height) return point;
  throw new ToolError(
    "invalid_params",
    `(${point.x}, ${point.y}) is outside the viewport of ${Math.round(width)}x${Math.round(height)}`,
    {
      reason: "point_outside_viewport",
      hint: "scroll first, and give CSS pixels from the viewport's top left corner",
    },
  );
}
