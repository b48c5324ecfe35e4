import { expect, test } from "vitest";
import { AGENT_TOKEN, EXTENSION_TOKEN, failure, Gateway, TOKENS } from "../../support/gateway.mjs";
import { browserHello, connectAgent, EXTENSION_ORIGIN } from "../../support/peers.mjs";

const gateway = Gateway.forSuite();

test.for([undefined, "", "wrong", `${AGENT_TOKEN} `, AGENT_TOKEN.slice(0, -1), EXTENSION_TOKEN])(
  "an agent with the token %j is refused and closed",
  async (token) => {
    const agent = await gateway.agent("ann", { token });
    expect(agent.greeting).toMatchObject(failure("protocol_error", "bad_token"));
    expect(await agent.request("browser.list")).toBeUndefined();
  },
);

test.for([undefined, "", "wrong", AGENT_TOKEN])("an extension with the token %j is refused", async (token) => {
  const browser = await gateway.tryBrowser({ token });
  expect(browser.greeting).toMatchObject(failure("permission_denied", "bad_token"));
  expect(await browser.link.closed).toBe(1008);
});

test("a request before the handshake is refused, on loopback too", async () => {
  for (const peer of [await gateway.line(), await gateway.webSocket()]) {
    expect(await peer.request("browser.list")).toMatchObject(failure("protocol_error", "no_handshake"));
    await peer.closed;
  }
});

test("bad tokens from loopback never lock it out", async () => {
  for (let attempt = 0; attempt < 20; attempt++) await gateway.agent("ann", { token: "wrong" });
  expect((await gateway.agent("ann")).greeting.result.authenticated).toBe(true);
});

test.for(["a\nb", "\u001b[2J", "x".repeat(129), 7])("the agent id %j is refused", async (name) => {
  expect((await gateway.agent(name)).greeting).toMatchObject(failure("invalid_params"));
});

test.for([
  undefined,
  "null",
  "http://127.0.0.1",
  `${EXTENSION_ORIGIN}/`,
  `${EXTENSION_ORIGIN}.example`,
  `chrome-extension://${"q".repeat(32)}`,
  `moz-extension://${"b".repeat(32)}`,
])("the origin %j gets no WebSocket", async (origin) => {
  await expect(gateway.webSocket({ origin })).rejects.toThrow("403");
});

test("plain HTTP gets a health check, and no page", async () => {
  const get = async (target) => (await fetch(`http://127.0.0.1:${gateway.port}${target}`)).status;
  expect([await get("/health"), await get("/")]).toEqual([200, 404]);
});

test.for([
  ["1.2", "1.0", false],
  ["1.0", undefined, true],
  ["1", undefined, true],
  ["1.9.beta", "1.2", true],
])("protocol %s with the floor %s is accepted", async ([protocol_version, min_compatible_protocol, version_skew]) => {
  const { id } = await gateway.browser({ hello: { protocol_version, min_compatible_protocol } });
  const { browsers, version_skew_browsers } = await gateway.status();
  expect(browsers).toContainEqual(expect.objectContaining({ instance_id: id, version_skew }));
  expect(version_skew_browsers.some((browser) => browser.instance_id === id)).toBe(version_skew);
});

test.for([
  ["2.0", undefined],
  ["0.9", undefined],
  ["1.x", undefined],
  ["+1.2", undefined],
  ["1.4", "1.3"],
])("protocol %s with the floor %s is refused, before the token is", async ([protocol_version, floor]) => {
  const hello = { protocol_version, min_compatible_protocol: floor };
  expect((await gateway.tryBrowser({ token: "wrong", hello })).greeting).toMatchObject(
    failure("version_too_old", undefined, { peer_protocol_version: protocol_version, daemon_protocol_version: "1.2" }),
  );
});

test("the fork's peers get the handshakes that they expect", async () => {
  const socket = await gateway.webSocket();
  const hello = browserHello("0a0b0c0d", { token: EXTENSION_TOKEN, min_compatible_peer: "0.0.0" });
  expect(socket.headers["x-bsk-server"]).toBe("browser-skill-daemon");
  expect((await socket.request("system.handshake", hello, "hs-k3")).result).toMatchObject({
    server: "browser-skill-daemon",
    protocol_version: "1.2",
    min_compatible_protocol: "1.0",
  });

  const agent = await gateway.line();
  agent.send({ id: "a1b2", method: "system.handshake", params: { token: AGENT_TOKEN } });
  expect((await agent.replyTo("hs")).result).toMatchObject({ authenticated: true, server: "browser-skill-daemon" });
  expect(await (await gateway.local()).call("system.status", null)).toMatchObject({ pid: gateway.pid });
});

test("--agent-port is a second door with the same lock", async () => {
  const twoDoors = await Gateway.started([...TOKENS, "--agent-port", "0", "--port", "0"]);
  const { listening } = await twoDoors.status();
  expect(listening).toHaveLength(2);
  const port = Number(listening[1].split(":")[1]);
  const greet = async (token) => twoDoors.keep(await connectAgent({ port }, { token })).greeting;
  expect(await greet(AGENT_TOKEN)).toHaveProperty("result");
  expect(await greet("wrong")).toHaveProperty("error");
});

test("with no tokens, loopback admits an extension but no agent on TCP", async () => {
  const open = await Gateway.started([]);
  expect((await open.tryBrowser({ token: undefined })).greeting).toHaveProperty("result");
  for (const token of [undefined, ""]) expect((await open.agent("ann", { token })).greeting).toHaveProperty("error");
});
