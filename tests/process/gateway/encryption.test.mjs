import { describe, expect, test } from "vitest";
import { AGENT_TOKEN, EXTENSION_TOKEN, failure, Gateway, TOKENS } from "../../support/gateway.mjs";
import { browserHello, line } from "../../support/peers.mjs";

const gateway = Gateway.forSuite([...TOKENS, "--require-encryption"]);
const encrypt = true;
const ping = (id) => ({ id, method: "system.ping" });

/** Everything that `peer` puts on the wire from now on. */
function record(peer) {
  const [sent, put] = [[], peer.put];
  peer.put = (bytes) => {
    sent.push(bytes);
    put(bytes);
  };
  return sent;
}

function flipped(bytes) {
  bytes[bytes.length >> 1] ^= 1;
  return bytes;
}

test("a call larger than a record crosses both encrypted links, and shows on neither", async () => {
  const browser = await gateway.browser({ encrypt });
  const session = await gateway.session(browser, "ann", { encrypt });
  const seen = [];
  for (const { socket } of [session, browser.link]) socket.on("data", (bytes) => seen.push(bytes));
  const expression = "quince ".repeat(40_000);
  expect((await session.evaluate(expression)).result.value).toBe(expression);
  expect(Buffer.concat(seen).length).toBeGreaterThan(2 * expression.length);
  expect(Buffer.concat(seen).includes("quince")).toBe(false);
});

test("clear text is allowed on loopback, and marked in the status", async () => {
  for (const encrypted of [true, false]) {
    const browser = await gateway.browser({ encrypt: encrypted });
    const session = await gateway.session(browser, "ann", { encrypt: encrypted });
    const { browsers, sessions } = await gateway.status();
    expect(browsers).toContainEqual(expect.objectContaining({ instance_id: browser.id, encrypted }));
    expect(sessions).toContainEqual(expect.objectContaining({ session_id: session.id, encrypted }));
  }
});

test("a key opens only its own role", async () => {
  const UNKNOWN = failure("permission_denied", "unknown_key");
  for (const token of ["wrong", EXTENSION_TOKEN])
    expect((await gateway.agent("ann", { token, encrypt })).greeting).toMatchObject(UNKNOWN);
  for (const token of ["wrong", AGENT_TOKEN])
    expect((await gateway.tryBrowser({ token, encrypt })).greeting).toMatchObject(UNKNOWN);
});

describe.for([
  ["an agent at the supervisor", () => gateway.agent("ann", { encrypt })],
  ["an agent at a worker", async () => gateway.session(await gateway.browser(), "ann", { encrypt })],
  ["an extension", async () => (await gateway.browser({ encrypt })).link],
])("for %s", ([, connect]) => {
  test.for([
    ["repeated", (first) => [first, first], ["first"]],
    ["reordered", (first, second) => [second, first], []],
    ["altered", (first, second) => [flipped(first), second], []],
    ["empty", (first) => [Buffer.of(0, 0), first], []],
    ["in clear", () => [line(ping("clear")).padEnd(40_000)], []],
  ])("a message that is %s ends the connection", async ([, tamper, served]) => {
    const peer = await connect();
    peer.frames.length = 0;
    for (const message of tamper(peer.seal(ping("first")), peer.seal(ping("second")))) peer.put(message);
    await peer.closed;
    expect(peer.frames.filter((frame) => frame.result).map((frame) => frame.id)).toEqual(served);
  });
});

test("a recorded agent's connection runs nothing when it is played again", async () => {
  const browser = await gateway.browser();
  const agent = await gateway.line();
  const sent = record(agent);
  await agent.shakeHands({ token: AGENT_TOKEN, encrypt }, { agent_id: "ann" });
  await agent.call("tool.evaluate", { default_session: true, browser: browser.id, expression: "once" });

  const replay = await gateway.line();
  replay.socket.removeAllListeners("data").resume();
  for (const bytes of sent) replay.put(bytes);
  await replay.closed;
  expect(browser.evaluated).toEqual(["once"]);
});

test("a recorded extension's handshake does not displace it", async () => {
  const genuine = await gateway.webSocket();
  const sent = record(genuine);
  await genuine.shakeHands({ token: EXTENSION_TOKEN, encrypt }, browserHello("recorded"));

  const replay = await gateway.webSocket();
  replay.ws.removeAllListeners("message");
  for (const message of sent) replay.put(message);
  expect(await replay.closed).toBe(1008);
  expect(await genuine.call("system.ping")).toEqual({ pong: true });
});
