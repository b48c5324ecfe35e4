import { existsSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { descriptorsOf, Gateway, IS_ROOT, RESUMING, times } from "../../support/gateway.mjs";
import { PairedAgent, withTabs } from "../../support/paired.mjs";
import { IS_SANITIZED, until } from "../../support/rig.mjs";
import { CAN_MOUNT, SmallDiskGateway } from "../../support/small_disk.mjs";

const SEED = Number(process.env.CHAOS_SEED ?? 20_260_101);
const [VICTIMS, BYSTANDERS, AGENTS_IN_EACH, KILLS] = IS_SANITIZED ? [2, 1, 2, 8] : [8, 3, 2, 24];

/** Whole numbers below a limit, from the Park-Miller generator. */
function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48_271) % 0x7fffffff;
    return state % limit;
  };
}

test("while workers are killed under load, other browsers fail no call, none runs twice, and nothing leaks", async () => {
  const gateway = await Gateway.started();
  const owner = await gateway.local();
  const browsers = await Promise.all(times(VICTIMS + BYSTANDERS, () => gateway.browser(RESUMING)));
  const agents = [];
  for (const browser of browsers)
    for (const index of times(AGENTS_IN_EACH, Number))
      agents.push({ browser, session: await gateway.session(browser, "ann", { encrypt: index === 1 }) });
  const descriptors = async () => {
    const { workers } = await owner.call("system.status");
    return IS_ROOT ? [gateway.pid, ...workers.map(({ pid }) => pid)].map(descriptorsOf) : [];
  };
  const before = await descriptors();

  const outcomes = [];
  let isOver = false;
  const load = agents.map(async ({ browser, session }, agent) => {
    for (let count = 0; !isOver; count++) {
      const expression = `${agent}-${count}`;
      // An encrypted agent keeps its connection for as long as it lasts. The others open one for each call.
      const keeps = agent % AGENTS_IN_EACH === 1 && !session.isClosed;
      const reply = await (keeps ? session.evaluate(expression) : session.afresh(expression));
      outcomes.push({ browser, expression, reply });
    }
  });
  onTestFinished(({ task }) => {
    if (task.result.state === "fail") console.error(gateway.logText());
    isOver = true;
    return Promise.allSettled(load);
  });
  const random = seeded(SEED);
  for (let kill = 0; kill < KILLS; kill++) {
    const goal = outcomes.length + random(40);
    await until("more calls are made", () => outcomes.length >= goal);
    await gateway.killWorker(browsers[random(VICTIMS)]);
  }
  isOver = true;
  await Promise.all(load);

  const bystanders = browsers.slice(VICTIMS);
  const served = outcomes.filter(({ reply }) => reply?.result);
  const failed = outcomes.filter(({ reply }) => !reply?.result);
  const ran = browsers.flatMap((browser) => browser.evaluated);
  const ranOnce = new Set(ran);
  expect(failed.filter(({ browser }) => bystanders.includes(browser)).map(({ reply }) => reply)).toEqual([]);
  expect(ranOnce.size).toBe(ran.length);
  expect(served.filter(({ reply, expression }) => reply.result.value !== expression)).toEqual([]);
  expect(
    failed.filter(({ reply, expression }) => reply?.error.data.effect_state === "none" && ranOnce.has(expression)),
  ).toEqual([]);
  expect(failed.length).toBeGreaterThan(0);
  expect(failed.length).toBeLessThanOrEqual(KILLS * AGENTS_IN_EACH);

  // Each session is bound to one connection again, as it was at the first count.
  for (const { session } of agents) {
    session.close();
    await (await gateway.agent("ann")).call("tool.snapshot", { session_id: session.id });
  }
  await expect.poll(descriptors).toEqual(before);
  expect([...gateway.doomed].filter((pid) => existsSync(`/proc/${pid}`))).toEqual([]);
});

test.skipIf(!CAN_MOUNT)("through kills, a full disk and a greedy token, each action has one audit record", async () => {
  const gateway = await SmallDiskGateway.started(16);
  const browsers = await Promise.all(times(3, () => gateway.browser(withTabs({ reconnects: true }))));
  const sessions = await Promise.all(browsers.map((browser) => gateway.session(browser, "ann", { share: true })));
  const paired = await PairedAgent.pair(gateway, "bob", ["--browser", browsers[0].id]);
  await paired.open();
  const { token } = await gateway.ask("token.create", { name: "greedy" });

  // Each action opens an address of its own, which its record then names.
  const actors = [
    ...sessions.map(
      ({ id }) =>
        (url) =>
          gateway.once("ann", "tool.navigate", { session_id: id, url }),
    ),
    (url) => paired.run("goto", url),
  ];
  const reached = () => browsers.flatMap((browser) => browser.callsOf("tool.navigate").map(({ params }) => params.url));
  let [count, refused, isOver] = [0, 0, false];
  const nextUrl = () => `https://page-${count++}.test`;
  const load = actors.map(async (act) => {
    while (!isOver) {
      const reply = await act(nextUrl()).catch(() => pause(10));
      if (reply?.error?.data?.reason === "audit_unavailable") await pause(10, refused++);
    }
  });
  onTestFinished(() => {
    isOver = true;
    return Promise.allSettled(load);
  });

  const random = seeded(SEED);
  const killWorker = () => gateway.killWorker(browsers[random(browsers.length)]);
  const faults = [
    killWorker,
    () => gateway.killAndRestart(),
    async () => {
      const before = refused;
      gateway.fillDisk();
      await until("actions are refused", () => refused > before);
      await killWorker();
      gateway.makeRoom();
    },
    async () => {
      const peers = await Promise.all(times(40, () => gateway.agent("", { token })));
      for (const peer of peers) peer.put("x".repeat(2 << 20));
      await Promise.race(peers.map((peer) => peer.closed));
      for (const peer of peers) peer.close();
    },
  ];
  for (const fault of [...faults, ...faults, ...faults]) {
    const goal = reached().length + 20 + random(80);
    await until("more actions are made", () => reached().length >= goal);
    await fault();
  }
  isOver = true;
  await Promise.all(load);
  await expect.poll(() => paired.status("goto", nextUrl())).toBe(200);

  const notRecordedOnce = () => {
    const records = gateway.log("audit").filter(({ method }) => method === "tool.navigate");
    const counts = new Map();
    for (const { origin } of records) counts.set(origin, (counts.get(origin) ?? 0) + 1);
    return reached().filter((url) => counts.get(new URL(url).origin) !== 1);
  };
  await expect.poll(notRecordedOnce).toEqual([]);
});
