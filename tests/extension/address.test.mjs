import { expect, test } from "vitest";
import { gatewayUrl } from "../../extension/shared/address.ts";

test.each([
  ["gateway.lan", "ws://gateway.lan:52800/"],
  ["  192.0.2.7 \t", "ws://192.0.2.7:52800/"],
  ["192.0.2.7:9000", "ws://192.0.2.7:9000/"],
  ["gateway.lan:80", "ws://gateway.lan/"],
  ["WS://Gateway.lan", "ws://gateway.lan:52800/"],
  ["ws://gateway.lan:9000/bsk", "ws://gateway.lan:9000/bsk"],
  ["wss://proxy.lan/bsk", "wss://proxy.lan/bsk"],
  ["fd00::7", "ws://[fd00::7]:52800/"],
  ["[fd00::7]", "ws://[fd00::7]:52800/"],
  ["[fd00::7]:9000", "ws://[fd00::7]:9000/"],
])("%j means %s", (typed, url) => {
  expect(gatewayUrl(typed)).toBe(url);
});

test.each([
  "",
  "ws://",
  "two words",
  "host:",
  "host:0",
  "host:65536",
  "host:port",
  ":52800",
  "192.0.2.256",
  "http://host",
  "ws://ann:secret@host",
  "ws://host/?token=secret",
])("%j is not an address", (typed) => {
  expect(gatewayUrl(typed)).toBeUndefined();
});
