import { once } from "node:events";
import net from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { AGENT_TOKEN, EXTENSION_TOKEN, Gateway, TOKENS } from "../../support/gateway.mjs";
import { CAN_MAKE_LAN, Lan } from "../../support/lan.mjs";
import { User } from "../../support/user.mjs";
import { scriptedDaemon } from "../cli/scripted_daemon.mjs";

const withoutHarnesses = (rig) => ({ HOME: rig.home, CLAUDE_CONFIG_DIR: "", HERMES_HOME: "", KIMI_CODE_HOME: "" });

/** The one check that fails, which must say what to type. */
async function failureOf(rig, flags = [], env = {}) {
  const { code, stdout, all } = await rig.bsk(["doctor", "--json", ...flags], {
    env: { ...withoutHarnesses(rig), ...env },
  });
  expect(code, all).toBe(1);
  expect(all).not.toContain(AGENT_TOKEN);
  const [failure] = JSON.parse(stdout).filter((check) => !check.ok);
  expect(failure.hint).toMatch(/`.+`|--[a-z]+/);
  return failure;
}

async function remoteServing(serve) {
  const server = net.createServer((socket) => serve(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return ["--host", `127.0.0.1:${server.address().port}`, "--agent-token", AGENT_TOKEN];
}

test("all is well with a browser, here and over TCP, and only a terminal gets colour", async () => {
  const gateway = await Gateway.started();
  await gateway.browser({ label: "work" });
  const user = User.forTest();
  user.env.BSK_HOME = gateway.home;
  await user.ok(["install-skill", "cursor"]);
  const lastThree = ["protocol compatible", "extension connected", "browser protocol compatible"];
  const passed = (names) => [...names, ...lastThree].map((name) => ({ name, ok: true, status: "ok", hint: null }));
  expect(await user.json(["doctor"])).toMatchObject(
    passed(["bsk home writable", "agent skill up to date", "daemon running"]),
  );
  expect(await user.json(["doctor", ...gateway.remote(AGENT_TOKEN)])).toMatchObject(passed(["gateway reachable"]));

  expect(await user.ok(["doctor"])).toMatch(/^ok {4}extension connected +work: chromium 1.0$/m);
  expect((await user.onTerminal("doctor")).stdout).toContain("\x1b[1;32mok");
  expect((await user.onTerminal("doctor", { env: { NO_COLOR: "1" } })).stdout).not.toContain("\x1b");
  user.env.BSK_HOME = user.home;
});

describe("on this machine", () => {
  test("a home that cannot be written", async () => {
    const user = User.forTest();
    const env = { BSK_HOME: `${user.write("file", "")}/bsk` };
    expect(await failureOf(user, [], env)).toMatchObject({ name: "bsk home writable", reason: "unwritable" });
  });

  test("no daemon", async () => {
    expect(await failureOf(User.forTest())).toMatchObject({ name: "daemon running", reason: "not_running" });
  });

  test("a daemon that hangs", async () => {
    const gateway = await Gateway.started();
    process.kill(gateway.pid, "SIGSTOP");
    const failure = await failureOf(gateway).finally(() => process.kill(gateway.pid, "SIGCONT"));
    expect(failure).toMatchObject({ name: "daemon running", reason: "silent" });
  });

  test("a daemon of another version", async () => {
    const { rig } = await scriptedDaemon({ "system.status": { daemon_version: "0.1.0", protocol_version: "1.0" } });
    expect(await failureOf(rig)).toMatchObject({ name: "protocol compatible", reason: "version_gap" });
  });

  test("it waits for a browser as long as it is told to", async () => {
    const gateway = await Gateway.started();
    const env = { ...withoutHarnesses(gateway), BSK_DOCTOR_BROWSER_WAIT_MS: "60000" };
    const { done } = gateway.start(["doctor"], { env });
    await pause(300); // by when a doctor that does not wait has failed
    await gateway.browser();
    expect((await done).code).toBe(0);
  });

  test("no browser, and why those that tried were refused", async () => {
    const gateway = await Gateway.started();
    expect(await failureOf(gateway)).toMatchObject({ reason: "no_browser", detail: "no browser is connected" });
    await gateway.tryBrowser({ token: "not-the-extension-token" });
    await gateway.tryBrowser({ hello: { protocol_version: "2.0" } });
    expect((await failureOf(gateway)).detail).toContain("bad_token: 1");
    expect((await gateway.bsk(["doctor"], { env: withoutHarnesses(gateway) })).stdout).toMatch(
      /^FAIL {2}browser protocol compatible .* — hint: load/m,
    );
  });
});

describe("from another machine", () => {
  test("no token, a wrong one, an extension's, no browser and a closed port", async () => {
    const gateway = await Gateway.started();
    const reasonFor = async (flags) => (await failureOf(gateway, flags)).reason;
    expect(await reasonFor(["--host", `127.0.0.1:${gateway.port}`])).toBe("no_token");
    expect(await reasonFor(gateway.remote(AGENT_TOKEN))).toBe("no_browser");
    expect(await reasonFor(gateway.remote("a-wrong-token-0123456789"))).toBe("bad_token");
    expect(await reasonFor([...gateway.remote(EXTENSION_TOKEN), "--plaintext"])).toBe("bad_token");
    await gateway.stopDaemon();
    expect(await reasonFor(gateway.remote(AGENT_TOKEN))).toBe("port_closed");
  });

  test.for([
    ["says nothing", () => {}],
    ["is a web server", (socket) => socket.end("HTTP/1.1 400 Bad Request\r\n\r\n")],
  ])("a listener that %s", async ([, serve]) => {
    expect((await failureOf(User.forTest(), await remoteServing(serve))).reason).toBe("not_a_gateway");
  });

  test("a gateway of an older version", async () => {
    const status = { daemon_version: "0.1.0", protocol_version: "1.0" };
    const { rig } = await scriptedDaemon({ "system.status": status }, { tcp: true });
    expect((await failureOf(rig, rig.remote(AGENT_TOKEN))).reason).toBe("no_encryption");
    expect((await failureOf(rig, [...rig.remote(AGENT_TOKEN), "--plaintext"])).reason).toBe("version_gap");
  });

  test.skipIf(!CAN_MAKE_LAN)("the address gate, no route, and a name that is not known", async () => {
    const lan = await Lan.create();
    onTestFinished(() => lan.close());
    const [gateway, outsider] = [await lan.host("10.7.0.1/16"), await lan.host("10.7.1.4/16")];
    await gateway.startDaemon([...TOKENS, "--gateway", "--lan-cidr", "10.7.0.0/24"]);
    const reasonAt = async (host) =>
      (await failureOf(outsider, ["--host", host, "--port", gateway.port, "--agent-token", AGENT_TOKEN])).reason;
    expect(await reasonAt("10.7.0.1")).toBe("gate");
    expect(await reasonAt("10.8.0.1")).toBe("unreachable");
    expect(await reasonAt("gateway.invalid")).toBe("unresolved");
  });
});
