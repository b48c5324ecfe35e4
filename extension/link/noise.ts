// The initiator's side of Noise_NNpsk0_25519_ChaChaPoly_SHA256:  -> psk, e   <- e, ee
import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { x25519 } from "@noble/curves/ed25519.js";
import { hkdf } from "@noble/hashes/hkdf.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";

const PROTOCOL_NAME = "Noise_NNpsk0_25519_ChaChaPoly_SHA256";
const NATIVE_NAME = "ChaCha20-Poly1305";
const KEY_BYTES = 32;
const KEY_ID_BYTES = 8;
const NONCE_BYTES = 12;
const NOTHING = new Uint8Array();

export const TAG_BYTES = 16;

export function keyFromToken(token: string): { psk: Uint8Array; keyId: string } {
  const psk = hmac(sha256, utf8ToBytes(token), utf8ToBytes("bsk psk 1"));
  const keyId = bytesToHex(hmac(sha256, psk, utf8ToBytes("bsk key id 1")).subarray(0, KEY_ID_BYTES));
  return { psk, keyId };
}

/** One direction's key and message count. */
export class Cipher {
  #count = 0n;
  readonly #nonce = new DataView(new ArrayBuffer(NONCE_BYTES));
  readonly #nonceBytes = new Uint8Array(this.#nonce.buffer);
  #native?: Promise<CryptoKey | undefined>;

  constructor(private readonly key: Uint8Array) {}

  encrypt(plain: Uint8Array, associated?: Uint8Array): Uint8Array {
    return chacha20poly1305(this.key, this.#nextNonce(), associated).encrypt(plain);
  }

  /** Throws for a message that was altered, repeated or moved. */
  decrypt(sealed: Uint8Array, associated?: Uint8Array): Uint8Array {
    return chacha20poly1305(this.key, this.#nextNonce(), associated).decrypt(sealed);
  }

  /** The same by the browser's own cipher, if it has this one, which is several times as fast on a long message. */
  async inBulk(way: "encrypt" | "decrypt", message: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
    const iv = this.#nextNonce().slice();
    this.#native ??= crypto.subtle
      .importKey("raw-secret" as "raw", this.key.slice(), NATIVE_NAME, false, ["encrypt", "decrypt"])
      .catch(() => undefined);
    const key = await this.#native;
    if (!key) return chacha20poly1305(this.key, iv)[way](message);
    return new Uint8Array(await crypto.subtle[way]({ name: NATIVE_NAME, iv }, key, message));
  }

  /** It holds until the next call. */
  #nextNonce(): Uint8Array<ArrayBuffer> {
    this.#nonce.setBigUint64(4, this.#count++, true);
    return this.#nonceBytes;
  }
}

export interface Ciphers {
  sending: Cipher;
  receiving: Cipher;
}

export class Initiator {
  #chain: Uint8Array = sha256(utf8ToBytes(PROTOCOL_NAME));
  #hash = this.#chain;
  #key: Uint8Array = NOTHING;

  constructor(
    psk: Uint8Array,
    prologue: Uint8Array,
    private readonly ephemeral: Uint8Array = x25519.utils.randomSecretKey(),
  ) {
    this.#mixHash(prologue);
    const [chain, mixed] = this.#derive(psk);
    this.#chain = chain;
    this.#mixHash(mixed);
  }

  writeGreeting(payload: Uint8Array = NOTHING): Uint8Array {
    const publicKey = x25519.getPublicKey(this.ephemeral);
    this.#mixHash(publicKey);
    this.#mixKey(publicKey);
    const sealed = new Cipher(this.#key).encrypt(payload, this.#hash);
    this.#mixHash(sealed);
    return concatBytes(publicKey, sealed);
  }

  /** Throws unless the responder holds the same key and saw the same prologue. */
  readReply(message: Uint8Array): Ciphers {
    const theirs = message.subarray(0, KEY_BYTES);
    this.#mixHash(theirs);
    this.#mixKey(theirs);
    this.#mixKey(x25519.getSharedSecret(this.ephemeral, theirs));
    new Cipher(this.#key).decrypt(message.subarray(KEY_BYTES), this.#hash);
    const [sending, receiving] = this.#derive(NOTHING);
    return { sending: new Cipher(sending), receiving: new Cipher(receiving) };
  }

  #mixHash(data: Uint8Array): void {
    this.#hash = sha256(concatBytes(this.#hash, data));
  }

  #mixKey(material: Uint8Array): void {
    [this.#chain, this.#key] = this.#derive(material);
  }

  // The specification's third output, for the pre-shared key, is replaced by the `e` token before any use.
  #derive(material: Uint8Array): [Uint8Array, Uint8Array] {
    const output = hkdf(sha256, material, this.#chain, undefined, 2 * KEY_BYTES);
    return [output.subarray(0, KEY_BYTES), output.subarray(KEY_BYTES)];
  }
}
