// One pass over the flat tree, which keeps what tells an agent something.
import { isMarking } from "../../shared/overlay_host.ts";
import { editorInput } from "../dom/editors.ts";
import { boundsOf, boxesOf, intersect, isVisible, standInsOf, textRange, viewRect } from "../dom/geometry.ts";
import { squash } from "../dom/strings.ts";
import { styleOf } from "../dom/styles.ts";
import { contains, eachChild, eachSibling, isElement, isFrame, isText, shadowOf } from "../dom/tree.ts";
import type { Blocks, Check } from "../reuse/blocks.ts";
import { isInnerTarget, looksClickable, ownsClicks } from "./clickable.ts";
import { namedByContent } from "./headings.ts";
import type { Child, Item } from "./item.ts";
import type { Blocker } from "./layers.ts";
import { holdsPressable, isPressable } from "./listeners.ts";
import { containerName, contentOf, labelOf, lastResortOf, quietLabelOf } from "./names.ts";
import { isShown, Kind, phraseName } from "./phrases.ts";
import { enterBox, enterClip, holdsReachableControl, isOffPage, type Presence, scrollDirections } from "./presence.ts";
import {
  CELL_ROLES,
  CONTROL_ROLES,
  isEditingHost,
  NAMED_BY_CONTENT,
  NAMED_ROLES,
  QUIET_ROLES,
  quietRoleOf,
  roleOf,
  STRUCTURE_ROLES,
} from "./roles.ts";
import { tidy } from "./tidy.ts";

interface Context {
  presence: Presence;
  /** The pointer cursor is inherited, and only the element that introduces it is a sign. */
  pointer: boolean;
  /** What has a ref around here, inside which a cursor or a hover marks no second target. */
  target: Element | undefined;
  /** The text here is already in an ancestor's name or value. */
  mute: boolean;
}

const SKIPPED_TAGS = new Set(["head", "script", "style", "noscript", "template", "defs", "desc", "title", "datalist"]);
const LEAF_TAGS = new Set([
  "input",
  "select",
  "textarea",
  "img",
  "iframe",
  "frame",
  "video",
  "audio",
  "progress",
  "meter",
]);
const FIELD_ROLES = new Set(["textbox", "searchbox", "combobox"]);
const MAX_CONTENT_NAME_CHARS = 300;
/** The stack holds some hundreds of levels. What lies deeper is read in stages of this many, and listed unindented. */
const STAGE_LEVELS = 200;
/** A block with fewer elements is read again as quickly as it is checked. */
const MIN_KEPT_ELEMENTS = 6;

const flattened = (children: Child[]): Child[] =>
  children.flatMap((child) =>
    typeof child === "string" ? child : [{ ...child, children: [] }, ...flattened(child.children)],
  );

export class Walk {
  /** How many controls and runs of text the blocker hides. */
  hidden = 0;
  private readonly kinds = new Kind();
  private out: Child[] = [];
  private run = "";
  /** Line breaks and indentation are part of what a <pre> says. */
  private inPre = false;
  private depth = 0;
  private readonly stages = new Map<Element, { context: Context; content: Child[] }>();
  private visited = 0;
  private lifted = 0;
  /** Of the blocks that are being read. */
  private readonly checks: Check[] = [];

  constructor(
    private readonly blocker: Blocker | undefined,
    private readonly blocks?: Blocks,
    private readonly isPassedOver?: (block: Element) => boolean,
  ) {}

  /** For what depends on the layout, which can change with no change to the block. */
  private measured<T extends string | boolean>(measure: () => T): T {
    const value = measure();
    if (this.blocks) this.checks.push(() => measure() === value);
    return value;
  }

  read(root: Element, viewportOnly: boolean): Child[] {
    const behind = this.blocker !== undefined && !contains(this.blocker.element, root);
    const presence: Presence = { visible: true, collapsed: "no", behind, clip: viewportOnly ? viewRect() : undefined };
    const context = { presence, pointer: false, target: undefined, mute: false };
    const readRoot = () => this.collect(() => this.element(root, root.localName, context));
    const shallow = readRoot();
    if (!this.stages.size) return shallow;
    // One round finds every stage. The next goes from the innermost outwards, so that each finds its content ready.
    const readStage = (element: Element, outer: Context) => this.collect(() => this.children(element, outer));
    for (const [element, stage] of this.stages) readStage(element, stage.context);
    this.hidden = 0;
    for (const [element, stage] of [...this.stages].reverse())
      stage.content = flattened(readStage(element, stage.context));
    return readRoot();
  }

  private addStage(element: Element, context: Context): void {
    const stage = this.stages.get(element) ?? { context, content: [] };
    this.stages.set(element, stage);
    this.endRun();
    for (const child of stage.content) this.out.push(child);
  }

  private endRun(): void {
    if (!this.run) return;
    const text = this.inPre
      ? this.run
          .replace(/[^\P{Cc}\n\t]/gu, " ")
          .replace(/^\s*\n/, "")
          .trimEnd()
      : squash(this.run);
    if (text) this.out.push(text);
    this.run = "";
  }

  private children(element: Element, context: Context): void {
    if (this.depth >= STAGE_LEVELS) {
      this.addStage(element, context);
      return;
    }
    let kind: Kind | undefined;
    const kindOfParent = () => {
      kind ??= this.kinds.child(`${element.localName}.${element.getAttribute("class")} ${context.pointer}`);
      return kind;
    };
    this.depth++;
    eachChild(element, (child) => {
      if (isText(child)) this.text(child, context);
      else if (isElement(child)) this.phraseOrElement(child, context, kindOfParent);
    });
    this.depth--;
  }

  private phraseOrElement(element: Element, context: Context, outer: () => Kind): void {
    this.visited++;
    const tag = element.localName;
    const name = phraseName(element, tag);
    const kind = name === undefined ? undefined : outer().child(name);
    const first = kind && element.firstChild;
    if (kind && first && !kind.isPlain) {
      const { display, cursor } = styleOf(element);
      kind.isPlain = display === "inline" && (cursor === "pointer") === context.pointer && !shadowOf(element, tag);
    }
    if (!first || !kind?.isPlain || !context.presence.visible || this.depth >= STAGE_LEVELS || !isShown(element)) {
      this.element(element, tag, context);
      return;
    }
    this.depth++;
    eachSibling(first, (child) => {
      if (isText(child)) this.text(child, context);
      else if (isElement(child)) this.phraseOrElement(child, context, () => kind);
    });
    this.depth--;
  }

  private text(node: Text, { presence, mute }: Context): void {
    if (mute || !presence.visible || presence.collapsed !== "no") return;
    const { data } = node;
    if (presence.behind) this.hidden += data.trim() ? 1 : 0;
    else if (presence.clip && !intersect(textRange(node).getBoundingClientRect(), presence.clip)) this.run += " ";
    else this.run += data;
  }

  private element(element: Element, tag: string, outer: Context): void {
    if (SKIPPED_TAGS.has(tag)) return;
    if (tag === "br") {
      this.run += "\n";
      return;
    }
    if (this.isPassedOver?.(element)) {
      this.endRun();
      return;
    }
    // A header cell's role depends on the cells beside it.
    const standsAlone = !outer.target && !outer.mute && outer.presence.collapsed === "no" && tag !== "th";
    const blocks = standsAlone ? this.blocks : undefined;
    const kept = blocks?.of(element);
    if (kept) {
      this.endRun();
      for (const child of kept.children) this.out.push(child);
      this.checks.push(kept.holds);
      this.visited += MIN_KEPT_ELEMENTS;
      this.lifted += Number(kept.hasLifted);
      return;
    }
    const [visited, lifted, checked] = [this.visited, this.lifted, this.checks.length];
    const start = this.styledElement(element, tag, outer);
    if (blocks && start !== undefined && this.visited - visited >= MIN_KEPT_ELEMENTS && !this.stages.size)
      this.checks.push(blocks.keep(element, this.out.slice(start), this.checks.splice(checked), this.lifted > lifted));
  }

  /** For a block, gives the place in `out` where it begins. */
  private styledElement(element: Element, tag: string, outer: Context): number | undefined {
    const style = styleOf(element);
    const { display } = style;
    if (isMarking(element) || (element.hasAttribute("inert") && !this.holdsModal(element))) return;
    if (element.getAttribute("aria-hidden") === "true" && !this.measured(() => holdsReachableControl(element))) {
      if (this.blocker && outer.presence.behind && display !== "none" && element.firstChild) this.hidden++;
      return;
    }
    if (display === "none" && tag !== "area") {
      if (tag === "input") this.labelledInput(element as HTMLInputElement, outer);
      return;
    }
    const isBox = display !== "inline" && display !== "contents";
    const enter = () => enterBox(element, style, outer.presence, this.blocker);
    const position = this.blocks && isBox ? style.position : "static";
    if (position !== "static" && position !== "relative") this.lifted++;
    if (position === "fixed") this.measured(() => enter() !== undefined);
    let presence = isBox ? enter() : outer.presence;
    if (!presence) return;
    const visible = style.visibility === "visible";
    if (visible !== presence.visible) presence = { ...presence, visible };
    const pointer = style.cursor === "pointer";
    const context = presence === outer.presence && pointer === outer.pointer ? outer : { ...outer, presence, pointer };

    const breaksLine = isBox && !display.startsWith("inline");
    if (breaksLine) this.endRun();
    else if (isBox) this.run += " ";
    const [wasInPre, start] = [this.inPre, this.out.length];
    this.inPre ||= tag === "pre";
    this.content(element, style, isBox, context, pointer && !outer.pointer);
    if (breaksLine) this.endRun();
    else if (isBox) this.run += " ";
    this.inPre = wasInPre;
    return breaksLine ? start : undefined;
  }

  /** A modal dialog escapes an inert ancestor. */
  private holdsModal(element: Element): boolean {
    return this.blocker?.native === true && contains(element, this.blocker.element);
  }

  /** An input that is not drawn still works through its label. */
  private labelledInput(input: HTMLInputElement, context: Context): void {
    if (!/^(checkbox|radio|file)$/.test(input.type) || context.presence.collapsed !== "no") return;
    if (this.isReachable(input, context.presence))
      this.add({ element: input, role: roleOf(input), name: labelOf(input), hasRef: true, children: [] });
  }

  private isReachable(element: Element, presence: Presence): boolean {
    return this.measured(() => this.reaches(element, presence));
  }

  private reaches(element: Element, presence: Presence): boolean {
    let box: DOMRect | undefined = element.getBoundingClientRect();
    let surface = element;
    if (!box.width || !box.height || !presence.visible || isOffPage(box, element)) {
      surface = standInsOf(element).find(isVisible) ?? element;
      box = presence.visible || surface !== element ? boxesOf(surface)[0] : undefined;
    }
    if (!box || isOffPage(box, surface)) return false;
    if (presence.behind) this.hidden++;
    return !presence.behind && (!presence.clip || intersect(boundsOf(surface) ?? box, presence.clip) !== undefined);
  }

  private add(item: Item): void {
    this.endRun();
    this.out.push(item);
  }

  private content(
    element: Element,
    style: CSSStyleDeclaration,
    isBox: boolean,
    context: Context,
    startsPointer: boolean,
  ): void {
    const tag = element.localName;
    const isRoot = tag === "html" || tag === "body";
    const clips = isBox && !isRoot && !LEAF_TAGS.has(tag) && style.overflow !== "visible";
    const clipped = () => enterClip(element, style, context.presence);
    if (this.blocks && clips) this.measured(() => clipped().collapsed);
    const inner = clips ? { ...context, presence: clipped() } : context;
    const descend = (into: Context) => {
      if (LEAF_TAGS.has(tag) || (isBox && style.contentVisibility === "hidden")) return;
      this.children(element, into);
    };
    if (context.presence.collapsed !== "no") {
      descend(inner);
      return;
    }

    const editor = editorInput(element);
    const role = editor ? "textbox" : isFrame(element) ? "iframe" : roleOf(element);
    if (CONTROL_ROLES.has(role) || tag === "select" || role === "iframe") {
      if (this.isReachable(element, context.presence)) this.control(element, role, editor, inner, descend);
      else if (!context.presence.visible || context.presence.behind)
        descend({ ...inner, mute: inner.mute || inner.presence.behind });
      return;
    }
    const scrolls =
      clips && context.presence.visible ? this.measured(() => scrollDirections(element, style)) : undefined;
    const { target } = context;
    const clickable =
      !isRoot &&
      context.presence.visible &&
      (target
        ? isPressable(element) && this.measured(() => isInnerTarget(element, target))
        : looksClickable(element, role, startsPointer));
    const isStructure = STRUCTURE_ROLES.has(role) || CELL_ROLES.has(role) || NAMED_ROLES.has(role);
    if (clickable || scrolls || isStructure) {
      const item = { element, role, name: containerName(element, role), hasRef: false, children: [], scrolls };
      this.container(item, clickable, clickable && context.target ? { ...inner, mute: false } : inner, descend);
      return;
    }
    const quietRole = QUIET_ROLES.has(role) ? role : quietRoleOf(tag);
    const name = quietRole && !context.target ? quietLabelOf(element, quietRole) : "";
    if (name) this.container({ element, role: quietRole, name, hasRef: false, children: [] }, false, inner, descend);
    else descend(inner);
  }

  private collect(visit: () => void): Child[] {
    this.endRun();
    const siblings = this.out;
    const children: Child[] = [];
    this.out = children;
    visit();
    this.endRun();
    this.out = siblings;
    return tidy(children);
  }

  private control(
    element: Element,
    role: string,
    editor: Element | null,
    context: Context,
    descend: (into: Context) => void,
  ): void {
    const label = labelOf(element) || (editor ? labelOf(editor) : "");
    const content = !label && NAMED_BY_CONTENT.has(role) ? contentOf(element) : "";
    const name = label || content || lastResortOf(element, role);
    const mute = FIELD_ROLES.has(role) || (!label && content.length <= MAX_CONTENT_NAME_CHARS);
    const isLeaf =
      editor !== null || (mute && !holdsPressable(element) && holdsOnlyText(element)) || isEditingHost(element);
    const inside = isLeaf ? [] : this.collect(() => descend({ ...context, target: element, mute }));
    const lowerName = name.toLowerCase();
    const repeats = (text: string) =>
      label !== "" && (lowerName.includes(text.toLowerCase()) || !/[\p{L}\p{N}]/u.test(text));
    const children = inside.filter((child) =>
      typeof child === "string" ? !repeats(child) : child.hasRef || child.children.length,
    );
    this.add({ element, role, name, hasRef: role !== "iframe", children });
  }

  private container(item: Item, clickable: boolean, context: Context, descend: (into: Context) => void): void {
    const { element, role, name, scrolls } = item;
    const { presence } = context;
    const matters =
      clickable || scrolls || name || !NAMED_ROLES.has(role) || element.localName === "canvas" || role === "list";
    if (!matters) {
      descend(context);
      return;
    }

    const isWhole = clickable && (context.pointer || role === "columnheader");
    const children = this.collect(() => descend(isWhole ? { ...context, target: element } : context));
    const shown =
      presence.visible &&
      !presence.behind &&
      !context.mute &&
      (!presence.clip || intersect(boundsOf(element) ?? element.getBoundingClientRect(), presence.clip));
    if (!shown && !children.length) return;
    const isTarget = clickable && ownsClicks(item, children, context.pointer) && this.isReachable(element, presence);
    const hasRef = isTarget || Boolean(scrolls && children.length && !presence.behind);
    const whole = { ...item, role: role || (isTarget ? "clickable" : hasRef ? "panel" : ""), hasRef, children };
    this.add(role === "heading" && !name && shown ? namedByContent(whole) : whole);
  }
}

const NOT_TEXT =
  ":not(span, div, p, br, wbr, code, em, strong, b, i, small, img, svg, svg *, a:not([href])), [role], [contenteditable]";
const holdsOnlyText = (element: Element) =>
  !element.localName.includes("-") && !(element.firstElementChild && element.querySelector(NOT_TEXT));
