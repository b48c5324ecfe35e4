import { expect, test } from "vitest";
import { failure, Gateway, RESUMING, TOKENS } from "../../support/gateway.mjs";
import { isRunning, until } from "../../support/rig.mjs";

async function atWork(options = RESUMING) {
  const gateway = await Gateway.started();
  const browser = await gateway.browser(options);
  const session = await gateway.session(browser);
  return { gateway, browser, session };
}

async function goAway(gateway, browser) {
  browser.close();
  await expect.poll(async () => (await gateway.ask("session.list")).sessions[0].state).toBe("resuming");
}

const UPSETS = {
  "its worker is killed": ({ gateway, browser }) => gateway.killWorker(browser),
  "its worker hangs": ({ gateway, browser }) => gateway.killWorker(browser, "SIGSTOP"),
  "its socket drops": ({ browser }) => browser.link.close(),
  "the daemon is restarted": async ({ gateway }) => {
    await gateway.stopDaemon();
    await gateway.startDaemon(TOKENS);
  },
  "the supervisor is killed": async ({ gateway, browser }) => {
    const { pid } = await gateway.workerOf(browser);
    process.kill(gateway.pid, "SIGKILL");
    await until("the worker leaves too", () => !isRunning(pid) && !isRunning(gateway.pid));
    await gateway.startDaemon(TOKENS);
  },
};

test.for(Object.entries(UPSETS))("a session outlives it when %s, and its call is not repeated", async ([, upset]) => {
  const scene = await atWork();
  const { gateway, browser, session } = scene;
  await gateway.once("ann", "tool.evaluate", { default_session: true, browser: browser.id, expression: "default" });
  const inFlight = session.evaluate("hold");
  await expect.poll(() => browser.evaluated).toContain("hold");
  await upset(scene);
  expect((await inFlight)?.error.data.effect_state ?? "unknown").toBe("unknown");

  expect(await session.afresh("named")).toHaveProperty("result");
  await gateway.once("ann", "tool.evaluate", { default_session: true, expression: "default again" });
  expect(browser.evaluated).toEqual(["default", "hold", "named", "default again"]);
  expect(browser.callsOf("tool.session_start")).toHaveLength(2);
  const asBob = (method) => gateway.once("bob", method, { session_id: session.id });
  expect(await asBob("tool.snapshot")).toMatchObject(failure("permission_denied", "session_owner"));
  expect(await asBob("session.start")).toMatchObject(failure("permission_denied", "session_busy"));
});

test("the status says why a worker ended, and that it was restarted", async () => {
  const { gateway, browser, session } = await atWork();
  const pids = [await gateway.killWorker(browser, "SIGTERM")];
  await session.afresh("the next has started");
  pids.push(await gateway.killWorker(browser, "SIGSTOP"));
  expect((await gateway.workerOf(browser)).restarts).toBe(2);
  expect((await gateway.status()).crashes).toMatchObject([
    { pid: pids[0], instance_id: browser.id, signal: 15 },
    { pid: pids[1], cause: "stopped answering" },
  ]);
});

test("a request on its way to a worker that hangs runs once, in the next", async () => {
  const { gateway, browser, session } = await atWork();
  const { pid } = await gateway.workerOf(browser);
  gateway.doomed.add(pid);
  process.kill(pid, "SIGSTOP");
  expect(await session.afresh("carried over")).toHaveProperty("result");
  expect(browser.evaluated).toEqual(["carried over"]);
});

test("commands wait for a browser that is away, for as long as they allow", async () => {
  const { gateway, browser, session } = await atWork();
  await goAway(gateway, browser);
  expect(await session.afresh("hasty", { timeout_ms: 1 })).toMatchObject(
    failure("timeout", "browser_disconnected", { effect_state: "none" }),
  );
  const patient = session.evaluate("patient");
  await expect.poll(async () => (await gateway.status()).workers[0].in_flight).toBe(1);
  await browser.connect();
  expect(await patient).toHaveProperty("result");
  expect(browser.evaluated).toEqual(["patient"]);
});

test("a command is held back from a link that has gone quiet, and runs on that link or the next", async () => {
  const { gateway, browser, session } = await atWork({ ...RESUMING, reconnects: false });
  const revivals = { "same link": () => browser.link.ws.resume(), "next link": () => browser.connect() };
  for (const [expression, revive] of Object.entries(revivals)) {
    browser.link.ws.pause();
    await session.call("tool.wait_ms", { duration_ms: 1600 });
    const reply = session.evaluate(expression);
    await gateway.inFlight(browser, 1);
    browser.emit("system.heartbeat");
    await gateway.inFlight(browser, 1);
    await revive();
    expect(await reply).toHaveProperty("result");
  }
  expect(browser.evaluated).toEqual(Object.keys(revivals));
});

test("a browser gets back only the sessions that are its own and still stand", async () => {
  const { gateway, browser, session: kept } = await atWork();
  const { token } = await gateway.ask("token.create", { name: "cat" });
  const [stopped, lost] = [await gateway.session(browser), await gateway.session(browser)];
  await gateway.session(browser, "", { token, share: true });
  const foreign = await gateway.session(await gateway.browser());
  browser.close();
  await expect.poll(async () => (await gateway.ask("browser.list")).browsers).toHaveLength(1);
  await gateway.ask("session.stop", { session_id: stopped.id });
  await gateway.ask("token.revoke", { name: "cat" });

  browser.sessions.add(foreign.id).add("0000").delete(lost.id);
  expect((await browser.connect()).result.sessions).toEqual([kept.id]);
  expect(await gateway.sessionIds()).toEqual([kept.id, foreign.id].sort());
  expect(await lost.evaluate("1")).toMatchObject(failure("not_found"));
});

test("a restart with another agent token ends the old one's sessions", async () => {
  const { gateway, browser } = await atWork();
  await gateway.stopDaemon();
  await gateway.startDaemon([...TOKENS.slice(2), "--agent-token", "another-token-altogether"]);
  await gateway.workerOf(browser);
  await expect.poll(() => browser.sessions.size).toBe(0);
});

test("the stock extension's sessions end with its connection, or when it connects anew", async () => {
  const { gateway, browser, session } = await atWork({});
  const again = await gateway.browser({ id: browser.id });
  await browser.link.closed;
  expect(await session.afresh("1")).toMatchObject(failure("not_found"));

  await gateway.session(again);
  const { pid } = await gateway.workerOf(again);
  again.close();
  await until("the worker exits", () => !isRunning(pid));
  expect(await gateway.status()).toMatchObject({ sessions: [], browsers: [], workers: [], crashes: [] });
});

test("a worker that keeps dying is restarted ever more slowly, and commands wait for it", async () => {
  const { gateway, browser, session } = await atWork();
  const LEAST_DELAYS_MS = [0, 0, 250, 500, 1000];
  for (const least of LEAST_DELAYS_MS) {
    await gateway.workerOf(browser);
    const began = performance.now();
    await gateway.killWorker(browser);
    expect(await session.afresh("1")).toHaveProperty("result");
    expect(performance.now() - began).toBeGreaterThan(least);
  }
  expect(browser.evaluated).toHaveLength(LEAST_DELAYS_MS.length);
});
