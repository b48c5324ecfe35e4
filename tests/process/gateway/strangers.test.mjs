// What a peer can use up before it has shown a token.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { AGENT_TOKEN, EXTENSION_TOKEN, failure, Gateway, times } from "../../support/gateway.mjs";
import { browserHello, line } from "../../support/peers.mjs";

const KIB = 1 << 10;
const PER_ADDRESS = 128;
const IN_ALL = 512;

const crowd = (gateway, count, localAddress) => Promise.all(times(count, () => gateway.line({ localAddress })));
const refusalsOf = async (gateway) => (await gateway.status()).refusals;
const greet = (peer) => peer.request("system.handshake", { token: AGENT_TOKEN }, "hs");
const openAmong = (peers) => peers.filter((peer) => !peer.isClosed);

test("a handshake may have 16 KiB and no more", async () => {
  const gateway = await Gateway.started();
  const handshake = line({ id: "hs", method: "system.handshake", params: { token: AGENT_TOKEN } });
  const [fitting, oversize] = [await gateway.line(), await gateway.line()];
  fitting.put(handshake.padStart(16 * KIB + 1));
  expect(await fitting.replyTo("hs")).toHaveProperty("result");
  oversize.put(handshake.padStart(16 * KIB + 2));
  expect(await oversize.replyTo("0")).toMatchObject(failure("protocol_error", "too_large"));
});

test("endless headers, blank lines and pings count against the limit too", async () => {
  const gateway = await Gateway.started();
  const peers = [await gateway.line(), await gateway.line(), await gateway.webSocket()];
  peers[0].put(`GET / HTTP/1.1\r\n${"a: b\r\n".repeat(3 * KIB)}`);
  peers[1].put("\n".repeat(48 * KIB + 1));
  for (let ping = 0; ping < 500; ping++) peers[2].ws.ping("p".repeat(100));
  await Promise.all(peers.map((peer) => peer.closed));
  expect(await refusalsOf(gateway)).toEqual({ too_large: 3 });
});

test("one address has room for 128 strangers, loopback too, and admitted peers take none of it", async () => {
  const gateway = await Gateway.started();
  const strangers = await crowd(gateway, PER_ADDRESS, "127.0.0.1");
  await (await gateway.line()).closed;
  expect(await greet(await gateway.line({ localAddress: "127.0.0.2" }))).toHaveProperty("result");
  for (const reply of await Promise.all(strangers.map(greet))) expect(reply).toHaveProperty("result");
  expect(await greet(await gateway.line())).toHaveProperty("result");
  expect(await refusalsOf(gateway)).toEqual({ too_many_from_address: 1 });
});

test("past 512 strangers a crowd pushes out only its own", async () => {
  const gateway = await Gateway.started();
  const early = await gateway.line();
  const strangers = [];
  for (let host = 2; strangers.length < IN_ALL; host++)
    strangers.push(...(await crowd(gateway, PER_ADDRESS, `127.0.0.${host}`)));
  const late = await gateway.line();
  for (const peer of [late, early]) expect(await greet(peer)).toHaveProperty("result");
  expect(await refusalsOf(gateway)).toMatchObject({ too_many_strangers: 2 });
  await expect.poll(() => openAmong(strangers).length).toBeLessThanOrEqual(IN_ALL - 2);
});

test("running out of descriptors pauses accepting, and harms nobody who is in", async () => {
  const gateway = await Gateway.started();
  const session = await gateway.session(await gateway.browser());
  const [owner, halfway] = [await gateway.local(), await gateway.webSocket()];
  execFileSync("prlimit", [`--pid=${gateway.pid}`, "--nofile=48:"]);
  const agents = await crowd(gateway, 60, "127.0.0.1");
  const greetings = agents.map(greet);
  await expect.poll(async () => (await owner.call("system.status")).refusals.out_of_descriptors).toBeGreaterThan(0);
  expect(await session.evaluate("1")).toHaveProperty("result");

  await halfway.shakeHands({ token: EXTENSION_TOKEN }, browserHello("unlucky"));
  expect(halfway.greeting.error.message).toMatch(/Too many open files/);
  for (const [index, agent] of agents.entries()) {
    expect(await greetings[index]).toHaveProperty("result");
    agent.close();
  }
  await gateway.session(await gateway.browser());
});
