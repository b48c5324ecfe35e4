// IP addresses and the ranges that matter. An IPv4 address is kept as its IPv4-mapped IPv6 one.
import { remembering } from "../../shared/remembering.ts";

interface Range {
  prefix: bigint;
  hostBits: bigint;
}

const MAPPED = 0xffffn << 32n;
const IPV4_BITS = 0xffff_ffffn;

/** Takes any spelling that a browser does, with or without brackets. Gives undefined for a name. */
export const parseAddress = remembering((text): bigint | undefined => {
  const bare = text.replace(/^\[|(%.*)?\]?$/g, "");
  const host = URL.parse(`http://${bare.includes(":") ? `[${bare}]` : bare}`)?.hostname ?? "";
  if (/^(\d+\.){3}\d+$/.test(host))
    return MAPPED | host.split(".").reduce((sum, part) => (sum << 8n) | BigInt(part), 0n);
  if (!host.startsWith("[")) return undefined;
  const [head = [], tail = []] = host
    .slice(1, -1)
    .split("::")
    .map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail];
  return groups.reduce((sum, group) => (sum << 16n) | BigInt(`0x${group}`), 0n);
});

function rangesOf(cidrs: string[]): Range[] {
  return cidrs.flatMap((cidr) => {
    const [first = "", length] = cidr.split("/");
    const address = parseAddress(first);
    const width = first.includes(":") ? 128 : 32;
    const hostBits = width - Number(length ?? width);
    if (address === undefined || !Number.isInteger(hostBits) || hostBits < 0) return [];
    return { prefix: address >> BigInt(hostBits), hostBits: BigInt(hostBits) };
  });
}

const isIn = (ranges: Range[], address: bigint) =>
  ranges.some(({ prefix, hostBits }) => address >> hostBits === prefix);

/** Where cloud machines keep their credentials. */
const FORBIDDEN = rangesOf(["169.254.0.0/16", "100.100.100.200", "fc00::/7", "fe80::/10"]);
const PRIVATE = rangesOf(
  `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15 224.0.0.0/3
  64:ff9b:1::/48 fec0::/10 ff00::/8`.split(/\s+/),
);
/** IPv4-compatible, IPv4-translated and NAT64. The first also makes `::` and `::1` part of 0.0.0.0/8. */
const ENDS_IN_IPV4 = rangesOf(["::/96", "::ffff:0:0:0/96", "64:ff9b::/96"]);
const SIX_TO_FOUR = rangesOf(["2002::/16"]);

function unwrapped(address: bigint): bigint {
  if (isIn(ENDS_IN_IPV4, address)) return MAPPED | (address & IPV4_BITS);
  return isIn(SIX_TO_FOUR, address) ? MAPPED | ((address >> 80n) & IPV4_BITS) : address;
}

export function isForbidden(address: bigint, exceptions: string[]): boolean {
  const real = unwrapped(address);
  return isIn(FORBIDDEN, real) && !isIn(rangesOf(exceptions), real);
}

export function isPublic(address: bigint): boolean {
  const real = unwrapped(address);
  return !isIn(FORBIDDEN, real) && !isIn(PRIVATE, real);
}
