// What the recorder in a page and the service worker say to each other.
export interface Target {
  ref?: string;
  role?: string;
  name?: string;
  ctx?: string;
  unmatched?: true;
}

export type Commit = "enter" | "suggestion" | "blur";

export type Gesture =
  | { op: "click" | "hover"; target: Target }
  | { op: "fill"; target: Target; value: string; commit: Commit; redacted?: true }
  | { op: "select"; target: Target; selection?: { value: string; label: string }[] }
  | { op: "press"; key: string; modifiers?: string[]; target?: Target }
  | { op: "scroll" };

export interface FromRecorder {
  kind: "gesture";
  gesture: Gesture;
}

export interface ToRecorder {
  kind: "recorder_stop";
}
