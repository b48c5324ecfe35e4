// What the service worker and the marking in a page say to each other.
import type { HelpRequest, Reply } from "./requests.ts";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Activity = "driving" | "stopped" | "paused" | "recording" | "waiting";

export interface MarkingView {
  agent: string;
  activity: Activity;
  /** `inert` while the agent uses the mouse, `hidden` while a picture is taken. */
  mode: "live" | "inert" | "hidden";
  isAgentTyping: boolean;
  help?: HelpRequest;
  highlights: Box[];
}

/** With no view, the marking goes. */
export interface ToMarking {
  kind: "marking";
  view?: MarkingView;
}

export interface MarkingReport {
  personTouchedLast: boolean;
}

export type FromMarking = Reply | { kind: "stop" } | { kind: "finish_recording" };
