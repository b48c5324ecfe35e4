import { expect, test } from "vitest";
import { AGENT_TOKEN, EXTENSION_TOKEN, Gateway, times } from "../../support/gateway.mjs";
import { browserHello, line } from "../../support/peers.mjs";

const gateway = Gateway.forSuite();
const HANDSHAKE = { id: "hs", method: "system.handshake", params: { token: AGENT_TOKEN, agent_id: "ann" } };
const evaluation = (browser, id, expression = id) => ({
  id,
  method: "tool.evaluate",
  params: { default_session: true, browser: browser.id, expression },
});
const idsOf = (frames) => frames.map((frame) => frame.id);

test.for(["TCP", "Noise", "local"])("a pipeline on %s is answered in order, after a half-close", async (kind) => {
  const browser = await gateway.browser();
  const peer = await (kind === "local" ? gateway.local() : gateway.line());
  if (kind === "Noise") await peer.encrypt(AGENT_TOKEN);
  peer.frames.length = 0;
  // Far more than one read holds, so that the hand-off falls within a request.
  const calls = times(200, (index) => evaluation(browser, `call-${index}`, `${index} ${"é".repeat(2000)}`));
  const requests = [HANDSHAKE, { id: "ping", method: "system.ping" }, ...calls];
  peer.socket.end(
    Buffer.concat(requests.map((frame) => (kind === "Noise" ? peer.seal(frame) : Buffer.from(line(frame))))),
  );
  await peer.closed;
  expect(idsOf(peer.frames)).toEqual(idsOf(requests));
  expect(peer.frames.slice(2).map((frame) => frame.result.value)).toEqual(calls.map((call) => call.params.expression));
});

test("requests that arrive a byte at a time, with CRLF, blank lines and events between them, are served", async () => {
  const browser = await gateway.browser();
  const peer = await gateway.line();
  const frames = [HANDSHAKE, { event: "noise" }, evaluation(browser, "日本"), evaluation(browser, "two")];
  for (const byte of Buffer.from(frames.map((frame) => `${JSON.stringify(frame)}\r\n\r\n`).join("")))
    await new Promise((sent) => peer.socket.write(Buffer.of(byte), () => setImmediate(sent)));
  await expect.poll(() => idsOf(peer.frames)).toEqual(["hs", "日本", "two"]);
});

test("a request behind a refused local handshake does not run", async () => {
  const browser = await gateway.browser();
  const peer = await gateway.local();
  peer.put(line({ ...HANDSHAKE, params: { agent_id: "a\tb" } }) + line(evaluation(browser, "nameless")));
  await peer.closed;
  expect([idsOf(peer.frames), browser.calls]).toEqual([["hs"], []]);
});

test("what an extension sends right behind its handshake reaches the worker", async () => {
  const peer = await gateway.webSocket();
  peer.socket.cork();
  peer.request("system.handshake", browserHello("eager", { token: EXTENSION_TOKEN }), "hs");
  const pong = peer.request("system.ping", {}, "ping");
  peer.socket.uncork();
  await pong;
  expect(idsOf(peer.frames)).toEqual(["hs", "ping"]);
});

test("a result may come in fragments, with pings between them", async () => {
  const browser = await gateway.browser();
  const session = await gateway.session(browser);
  const reply = session.evaluate("hold");
  await expect.poll(() => browser.evaluated).toHaveLength(1);
  const value = "ü".repeat(100_000);
  const message = Buffer.from(JSON.stringify({ id: browser.calls.at(-1).id, result: { value } }, null, 1));
  const { ws } = browser.link;
  const pongs = [];
  ws.on("pong", (payload) => pongs.push(`${payload}`));
  for (const [from, to] of [
    [0, 1],
    [1, 1],
    [1, 70_001],
    [70_001, undefined],
  ]) {
    ws.ping(`at ${from}`);
    ws.send(message.subarray(from, to), { binary: false, fin: to === undefined });
  }
  expect((await reply).result).toEqual({ value });
  await expect.poll(() => pongs).toEqual(["at 0", "at 1", "at 1", "at 70001"]);
});

test("a bound connection is served while the supervisor is frozen, and nobody is blamed afterwards", async () => {
  const browser = await gateway.browser();
  const session = await gateway.session(browser);
  const { pid } = await gateway.workerOf(browser);
  process.kill(gateway.pid, "SIGSTOP");
  try {
    await session.call("tool.wait_ms", { duration_ms: 3000 });
    expect((await session.evaluate("alone")).result.value).toBe("alone");
  } finally {
    process.kill(gateway.pid, "SIGCONT");
  }
  expect(await gateway.workerOf(browser)).toMatchObject({ pid, calls: 2 });
});
