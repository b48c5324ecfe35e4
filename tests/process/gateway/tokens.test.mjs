import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { failure, Gateway, RESUMING } from "../../support/gateway.mjs";
import { until } from "../../support/rig.mjs";

const create = async (gateway, name, more) => (await gateway.ask("token.create", { name, ...more })).token;
const getsIn = async (gateway, token, encrypt) => "result" in (await gateway.agent("x", { token, encrypt })).greeting;

test("a named token is its agent, works in clear and encrypted, and outlives a restart", async () => {
  const gateway = await Gateway.started();
  const token = await create(gateway, "ann");
  await gateway.stopDaemon();
  await gateway.startDaemon();

  const browser = await gateway.browser();
  for (const encrypt of [false, true]) await gateway.session(browser, "mallory", { token, encrypt });
  expect((await gateway.ask("session.list")).sessions.map(({ agent }) => agent)).toEqual(["ann", "ann"]);
  expect((await gateway.tryBrowser({ token })).greeting).toMatchObject(failure("permission_denied", "bad_token"));
  const stored = readFileSync(path.join(gateway.home, "gateway/tokens.json"), "utf8");
  expect(stored + JSON.stringify(await gateway.ask("token.list"))).not.toContain(token);
});

test("a name is refused if it is taken, reserved or not plain", async () => {
  const gateway = await Gateway.started();
  await create(gateway, "ann");
  for (const name of ["ann", "shared", "local", "observer", "", "a b", "a\nb", "n".repeat(65)])
    expect(await gateway.once(null, "token.create", { name }), name).toMatchObject(failure("invalid_params"));
  expect(await gateway.once(null, "token.revoke", { name: "bob" })).toMatchObject(failure("not_found"));
});

test("revoking closes a token's connections wherever they are, and ends its sessions alone", async () => {
  const gateway = await Gateway.started();
  const token = await create(gateway, "ann");
  const browser = await gateway.browser();
  const [ann, bob] = [
    await gateway.session(browser, "", { token }),
    await gateway.session(browser, "bob", { share: true }),
  ];
  const unbound = await gateway.agent("", { token, encrypt: true });
  const halfway = await gateway.line();
  await halfway.encrypt(token);
  const running = ann.evaluate("hold");
  await gateway.inFlight(browser, 1);
  const queued = ann.afresh("queued");
  await gateway.inFlight(browser, 2);

  await gateway.ask("token.revoke", { name: "ann" });
  expect(await gateway.sessionIds()).toEqual([bob.id]);
  expect([await running, await queued, await unbound.request("system.ping")]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(await halfway.request("system.handshake", {}, "hs")).toMatchObject(
    failure("permission_denied", "unknown_key"),
  );
  await bob.evaluate("spared");
  expect([browser.evaluated, [...browser.sessions]]).toEqual([["hold", "spared"], [bob.id]]);

  await gateway.stopDaemon();
  await gateway.startDaemon();
  expect([await getsIn(gateway, token, false), await getsIn(gateway, token, true)]).toEqual([false, false]);
});

test("a token that expires is withdrawn at that moment", async () => {
  const gateway = await Gateway.started();
  const browser = await gateway.browser();
  const token = await create(gateway, "brief", { expires_in_secs: 3 });
  const session = await gateway.session(browser, "", { token });
  await session.closed;
  expect([await getsIn(gateway, token), await gateway.sessionIds()]).toEqual([false, []]);
  expect((await gateway.ask("token.list")).tokens).toMatchObject([{ name: "brief", expired: true }]);
});

test("the gateway starts when a browser's token has expired while it was down", async () => {
  const gateway = await Gateway.started();
  const made = await gateway.ask("token.create", { name: "desks", role: "extension", expires_in_secs: 3 });
  await gateway.session(await gateway.browser({ ...RESUMING, token: made.token }));
  await gateway.stopDaemon();
  await until("the token expires", () => Date.now() > made.expires_at_ms);
  expect(await gateway.startDaemon()).toMatchObject({ browsers: [], sessions: [] });
});

test("no remote peer manages tokens or the daemon, even from loopback", async () => {
  const gateway = await Gateway.started();
  const token = await create(gateway, "ann");
  const methods = [
    "token.create",
    "token.list",
    "token.revoke",
    "daemon.stop",
    "daemon.reload",
    "browser.enrol",
    "browser.forget",
  ];
  for (const agent of [await gateway.agent("local"), await gateway.agent("", { token, encrypt: true })])
    for (const method of methods)
      expect(await agent.request(method, { name: "ann" })).toMatchObject(failure("permission_denied", "owner_only"));
  expect(await getsIn(gateway, token)).toBe(true);
});
