import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { descriptorsOf, Gateway, IS_ROOT, RESUMING, times } from "../../support/gateway.mjs";
import { until } from "../../support/rig.mjs";

const SEED = Number(process.env.CHAOS_SEED ?? 20_260_101);
const [VICTIMS, BYSTANDERS, AGENTS_IN_EACH, KILLS] = [8, 3, 2, 24];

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
