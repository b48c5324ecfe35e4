import { existsSync, mkdirSync, statSync } from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { AGENT_TOKEN, EXTENSION_TOKEN, Gateway, TOKENS } from "../../support/gateway.mjs";
import { isRunning, until } from "../../support/rig.mjs";

// Reserved for documentation, so a broken interlock would fail to bind it rather than open a port.
const OFF_LOOPBACK = ["--listen", "192.0.2.1"];
const IDLE_MS = 1000;
const IDLE = ["--daemon-idle", `${IDLE_MS}ms`];

test.for([
  [/needs an extension token/, [...OFF_LOOPBACK, "--agent-token", AGENT_TOKEN]],
  [/extension token has fewer than 16/, [...OFF_LOOPBACK, "--extension-token", "short"]],
  [/agent token has fewer than 16/, [...OFF_LOOPBACK, "--extension-token", EXTENSION_TOKEN, "--agent-token", "short"]],
  [/--agent-port needs an agent token/, ["--agent-port", "0"]],
  [/"10\.0\.0\.0\/33"/, ["--lan-cidr", "10.0.0.0/8", "--lan-cidr", "10.0.0.0/33"]],
  [/BSK_LAN_CIDRS.*"lan"/, [], { BSK_LAN_CIDRS: "10.0.0.0/8,lan" }],
  [/no user "nobody-at-all"/, ["--user", "nobody-at-all"]],
])("the start is refused with %s", async ([cause, flags, env]) => {
  const gateway = Gateway.forTest();
  expect((await gateway.error(["daemon", "start", "--port", "0", ...flags], { env })).message).toMatch(cause);
  expect((await gateway.bsk(["status"])).code).not.toBe(0);
});

test("named tokens satisfy the interlocks", async () => {
  const gateway = await Gateway.started([]);
  const check = async () => (await gateway.bsk(["daemon", "check", ...OFF_LOOPBACK, "--agent-port", "1"])).all;
  expect(await check()).toMatch(/needs an agent token/);
  await gateway.ask("token.create", { name: "ann" });
  expect(await check()).toMatch(/needs an extension token/);
  await gateway.ask("token.create", { name: "desks", role: "extension" });
  expect(await check()).toMatch(/settings are valid/);
});

test("a damaged token file stops the start, and a damaged session file does not", async () => {
  const gateway = Gateway.forTest();
  mkdirSync(path.join(gateway.home, "gateway"));
  gateway.write("gateway/sessions.json", '{"version":1,"browsers":[');
  gateway.write("gateway/tokens.json", '{"version":1,"tokens":[');
  await expect(gateway.startDaemon()).rejects.toThrow(/tokens\.json is damaged/);
  gateway.write("gateway/tokens.json", '{"version":1}');
  await gateway.startDaemon();
  expect(gateway.log()).toContainEqual(expect.objectContaining({ event: "sessions_not_restored" }));
});

test("only the owner can reach the state files and the socket", async () => {
  const gateway = await Gateway.started();
  await gateway.ask("token.create", { name: "ann" });
  for (const name of ["run", "run/daemon.sock", "gateway", "gateway/tokens.json", "gateway/sessions.json"])
    expect([name, statSync(path.join(gateway.home, name)).mode & 0o077]).toEqual([name, 0]);
});

test("SIGTERM ends the supervisor and its workers, and leaves no state behind", async () => {
  const gateway = await Gateway.started();
  const worker = await gateway.workerOf(await gateway.browser());
  const { pid } = gateway;
  gateway.pid = undefined;
  process.kill(pid, "SIGTERM");
  await until("both have gone", () => !isRunning(pid) && !isRunning(worker.pid));
  expect([existsSync(gateway.socket), existsSync(path.join(gateway.home, "daemon.json"))]).toEqual([false, false]);
});

test("an idle daemon exits, unless it has a browser or is a gateway", async () => {
  const lasting = await Gateway.started([...IDLE, ...TOKENS, "--gateway", "--listen", "127.0.0.1"]);
  const gateway = await Gateway.started(TOKENS);
  const browser = await gateway.browser();
  gateway.write("gateway/gateway.toml", `daemon-idle = "${IDLE_MS}ms"`);
  await gateway.ask("daemon.reload");
  await pause(2 * IDLE_MS);
  expect(isRunning(gateway.pid)).toBe(true);

  browser.close();
  await until("the daemon exits", () => !isRunning(gateway.pid), 10_000);
  gateway.pid = undefined;
  expect(gateway.log().at(-1)).toMatchObject({ event: "stopping", cause: "it was idle" });
  expect((await lasting.status()).gateway_mode).toBe(true);
});
