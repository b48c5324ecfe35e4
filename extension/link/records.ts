// Frames in a stream of Noise records that each begin with their length. A frame is a line, or one of a stream's.
import { concatBytes } from "@noble/hashes/utils.js";
import { type Cipher, type Ciphers, TAG_BYTES } from "./noise.ts";
import { beginsStreamFrame, isCredit, streamFrameSize } from "./stream_frame.ts";

const LENGTH_BYTES = 2;
const MAX_PLAIN_BYTES = 0xffff - TAG_BYTES;
/** Below this, waiting for the browser's own cipher takes longer than doing the work. */
const BULK_BYTES = 16 << 10;
/** Each message costs the browser a trip between processes, so credit waits a moment for a frame to travel with. */
const CREDIT = { most: 4, waitMs: 5 };
const LINE_END = 0x0a;
/** The gateway refuses requests above 2 MiB, and adds little to one. */
export const MAX_FRAME_BYTES = 8 << 20;

type Bytes = Uint8Array<ArrayBuffer>;
export type Frame = string | Bytes;

/** Passes messages through a cipher, and hands them on in order: a short one at once, unless a long one is ahead. */
class Lane {
  #ahead?: Promise<void>;
  #hasFailed = false;

  constructor(
    private readonly cipher: Cipher,
    private readonly way: "encrypt" | "decrypt",
    private readonly handOn: (records: Uint8Array[]) => void,
    private readonly onFailure: () => void,
  ) {}

  pass(records: Bytes[]): void {
    const { cipher, way } = this;
    if (!this.#ahead && records.every(({ length }) => length < BULK_BYTES)) {
      this.attempt(() => this.handOn(records.map((record) => cipher[way](record))));
      return;
    }
    const passing = Promise.all(records.map((record) => cipher.inBulk(way, record)));
    const done = Promise.all([passing, this.#ahead]).then(
      ([passed]) => {
        if (this.#ahead === done) this.#ahead = undefined;
        this.attempt(() => this.handOn(passed));
      },
      () => this.#fail(),
    );
    this.#ahead = done;
  }

  /** Nothing is handed on after a failure. */
  attempt(work: () => void): void {
    try {
      if (!this.#hasFailed) work();
    } catch {
      this.#fail();
    }
  }

  #fail(): void {
    this.#hasFailed = true;
    this.onFailure();
  }
}

function messageOf(records: Uint8Array[]): Bytes {
  const message = new Uint8Array(records.reduce((sum, { length }) => sum + LENGTH_BYTES + length, 0));
  let at = 0;
  for (const record of records) {
    message.set([record.length >> 8, record.length], at);
    message.set(record, at + LENGTH_BYTES);
    at += LENGTH_BYTES + record.length;
  }
  return message;
}

function recordsIn(message: ArrayBuffer): Bytes[] {
  const view = new DataView(message);
  const records = [];
  for (let at = 0; at < message.byteLength; at += LENGTH_BYTES + view.getUint16(at))
    records.push(new Uint8Array(message, at + LENGTH_BYTES, view.getUint16(at)));
  return records;
}

export class RecordStream {
  readonly #encoder = new TextEncoder();
  readonly #decoder = new TextDecoder("utf-8", { fatal: true });
  readonly #outward: Lane;
  readonly #inward: Lane;
  readonly #credits: Bytes[] = [];
  #creditTimer: number | undefined;
  #unfinished: Bytes = new Uint8Array();

  /** After `fail`, the stream is of no further use. */
  constructor(
    { sending, receiving }: Ciphers,
    private readonly owner: { send(message: Bytes): void; receive(frame: Frame): void; fail(): void },
  ) {
    this.#outward = new Lane(sending, "encrypt", (records) => owner.send(messageOf(records)), owner.fail);
    this.#inward = new Lane(receiving, "decrypt", (records) => this.#split(records), owner.fail);
  }

  seal(frame: Frame): void {
    const bytes = typeof frame === "string" ? this.#encoder.encode(`${frame}\n`) : frame;
    if (!isCredit(bytes)) this.#sealWithCredits(bytes);
    else if (this.#credits.push(bytes) >= CREDIT.most) this.#sealWithCredits();
    else this.#creditTimer ??= setTimeout(() => this.#sealWithCredits(), CREDIT.waitMs);
  }

  #sealWithCredits(bytes: Bytes = new Uint8Array()): void {
    if (this.#creditTimer !== undefined) clearTimeout(this.#creditTimer);
    this.#creditTimer = undefined;
    const plain = this.#credits.length > 0 ? concatBytes(...this.#credits.splice(0), bytes) : bytes;
    const records = [];
    for (let at = 0; at < plain.length; at += MAX_PLAIN_BYTES) records.push(plain.subarray(at, at + MAX_PLAIN_BYTES));
    this.#outward.pass(records);
  }

  open(message: ArrayBuffer): void {
    this.#inward.attempt(() => this.#inward.pass(recordsIn(message)));
  }

  #split(records: Uint8Array[]): void {
    const isWhole = records.length === 1 && this.#unfinished.length === 0;
    let rest = (isWhole ? records[0] : concatBytes(this.#unfinished, ...records)) as Bytes;
    while (rest.length > 0) {
      const isLine = !beginsStreamFrame(rest);
      const size = isLine ? rest.indexOf(LINE_END) + 1 : streamFrameSize(rest);
      if (size === 0 || size > rest.length) break;
      this.owner.receive(isLine ? this.#decoder.decode(rest.subarray(0, size - 1)) : rest.subarray(0, size));
      rest = rest.subarray(size);
    }
    if (rest.length > MAX_FRAME_BYTES) throw new Error("a frame is too long");
    this.#unfinished = rest;
  }
}
