// Files for an upload, collected whole from the extension or built from parts.
import { centreOf } from "../dom/geometry.ts";
import { elementAt } from "../dom/tree.ts";
import { isDisabled } from "../read/states.ts";
import { resolve } from "../refs.ts";
import { Refusal } from "../refusal.ts";
import type { Target } from "../types.ts";
import { announce, controlBehind } from "./fields.ts";

let parts: Blob[] = [];
let files: File[] = [];

/** Begins an upload, and says whether this world could ask the extension for the files. */
export async function collectFiles(ticket: string): Promise<boolean> {
  parts = [];
  files = (await globalThis.chrome?.runtime?.sendMessage({ ticket })) ?? [];
  return files.length > 0;
}

export function addFilePart(base64: string): void {
  parts.push(new Blob([Uint8Array.fromBase64(base64)]));
}

export function endFile(name: string, type: string): void {
  files.push(new File(parts, name, { type }));
  parts = [];
}

function takeFiles(): DataTransfer {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  files = [];
  return transfer;
}

function fileInputOf(target: Target): HTMLInputElement | undefined {
  const input = controlBehind(resolve(target), "input[type=file]");
  return input instanceof HTMLInputElement && input.type === "file" ? input : undefined;
}

function requireAccepting(input: HTMLInputElement, count: number): void {
  if (isDisabled(input)) throw new Refusal("element_disabled", "is disabled");
  if (count > 1 && !input.multiple) throw new Refusal("too_many_files", `takes one file, not ${count}`);
}

/** Whether the target is a file input, or stands for one, as opposed to a button that opens a chooser. */
export function isFileInput(target: Target, count: number): boolean {
  const input = fileInputOf(target);
  if (input) requireAccepting(input, count);
  return input !== undefined;
}

export function giveFilesTo(input: HTMLInputElement): void {
  requireAccepting(input, files.length);
  input.files = takeFiles().files;
  announce(input);
}

export function giveFiles(target: Target): void {
  const input = fileInputOf(target);
  if (!input) throw new Refusal("ref_not_found", "is no longer a file input");
  giveFilesTo(input);
}

export function dropFiles(target: Target): void {
  const zone = resolve(target);
  const { x, y } = centreOf(zone.getBoundingClientRect());
  const hit = elementAt(x, y);
  const receiver = hit && zone.contains(hit) ? hit : zone;
  if (receiver instanceof HTMLInputElement && receiver.type === "file") {
    giveFilesTo(receiver);
    return;
  }
  const init = { dataTransfer: takeFiles(), bubbles: true, cancelable: true, composed: true, clientX: x, clientY: y };
  const isTaken = (type: string) => !receiver.dispatchEvent(new DragEvent(type, init));
  isTaken("dragenter");
  // A page accepts a drop by cancelling dragover.
  if (!isTaken("dragover")) {
    isTaken("dragleave");
    throw new Refusal("file_drop_target_unavailable", "does not accept dropped files");
  }
  isTaken("drop");
}
