import { expect, test } from "vitest";
import { failure, Gateway, times } from "../../support/gateway.mjs";

const OTHER_BROWSER = failure("invalid_params", "other_browser");
const byDefault = (expression, more) => ({ default_session: true, expression, ...more });

async function twoBrowsers() {
  const gateway = await Gateway.started();
  return { gateway, left: await gateway.browser({ label: "left" }), right: await gateway.browser({ label: "right" }) };
}

test("a connection is bound to the first browser that it addresses", async () => {
  const { gateway, left, right } = await twoBrowsers();
  const [here, there] = [await gateway.session(left), await gateway.session(right)];
  expect(await here.evaluate("1", { session_id: there.id })).toMatchObject(OTHER_BROWSER);
  expect(await here.evaluate("1", { browser: "right" })).toMatchObject(OTHER_BROWSER);
  expect(await here.request("session.start", { browser_instance_id: right.id })).toMatchObject(OTHER_BROWSER);
  expect(await here.evaluate("1", { session_id: "0000" })).toMatchObject(failure("not_found", "session_not_found"));
  expect((await here.call("browser.list")).browsers.map(({ label }) => label).sort()).toEqual(["left", "right"]);
  expect((await here.call("system.status")).workers).toHaveLength(2);
  await here.evaluate("still served");
  expect([left.evaluated, right.evaluated]).toEqual([["still served"], []]);
});

test("a bound connection loses the owner's methods", async () => {
  const { gateway, left } = await twoBrowsers();
  const owner = await gateway.local();
  await owner.call("session.start", { browser_instance_id: left.id });
  for (const method of ["daemon.stop", "token.list", "browser.enrol"])
    expect(await owner.request(method)).toMatchObject(failure("permission_denied", "owner_only"));
});

test("a browser is chosen by id or label, and never guessed", async () => {
  const { gateway, right } = await twoBrowsers();
  const start = (browser_instance_id) => gateway.once("ann", "session.start", { browser_instance_id });
  expect(await start()).toMatchObject(failure("multiple_browsers_online"));
  expect(await start("middle")).toMatchObject(failure("not_found", "browser_not_found"));
  expect((await start("right")).result.browser_instance_id).toBe(right.id);
  const twin = await gateway.browser({ label: "right" });
  expect((await start("right")).error.data.instance_ids).toEqual([right.id, twin.id].sort());
});

test("a default session starts once, is its owner's alone, and follows the last --browser", async () => {
  const { gateway, left, right } = await twoBrowsers();
  const evaluate = (name, ...call) => gateway.once(name, "tool.evaluate", byDefault(...call));
  await Promise.all(times(8, () => evaluate("ann", "race", { browser: "left" })));
  expect(left.sessions.size).toBe(1);
  await evaluate("ann", "remembered");
  await evaluate("ann", "moved", { browser: "right" });
  await evaluate("ann", "stayed");
  expect([left.evaluated.at(-1), right.evaluated]).toEqual(["remembered", ["moved", "stayed"]]);

  expect(await evaluate("bob", "1", { browser: "left" })).toMatchObject(failure("permission_denied", "session_busy"));
  await evaluate("bob", "alongside", { browser: "left", share: true });
  expect(left.sessions.size).toBe(2);
  expect(left.calls.at(-1).params).toEqual({ session_id: [...left.sessions][1], expression: "alongside" });

  const { stopped } = (await gateway.once("ann", "session.stop", { default_session: true })).result;
  expect([stopped.length, right.sessions.size]).toEqual([1, 0]);
  expect(await evaluate("ann", "anew")).toHaveProperty("result");
});

test("a request waits for the first browser, for as long as it allows, and can be cancelled", async () => {
  const gateway = await Gateway.started();
  const evaluate = (expression, more) => gateway.once("ann", "tool.evaluate", byDefault(expression, more), expression);
  const [patient, regretted] = [evaluate("patient"), evaluate("regretted")];
  const listing = gateway.once("ann", "browser.list", { wait_for_browser_ms: 60_000 });
  expect(await evaluate("hasty", { timeout_ms: 20 })).toMatchObject(failure("no_browser_connected"));
  await expect
    .poll(() => gateway.once("ann", "cancel", { rpc_id: "regretted" }))
    .toHaveProperty("result.cancelled", true);
  expect(await regretted).toMatchObject(failure("cancelled", undefined, { effect_state: "none" }));

  const browser = await gateway.browser();
  expect((await patient).result.value).toBe("patient");
  expect((await listing).result.browsers).toHaveLength(1);
  expect(browser.evaluated).toEqual(["patient"]);
});

test("session.stop_all reaches every browser, and for the owner every agent", async () => {
  const { gateway, left, right } = await twoBrowsers();
  const hers = [(await gateway.session(left)).id, (await gateway.session(right)).id];
  const bob = await gateway.session(left, "bob", { share: true });
  expect((await gateway.once("ann", "session.stop_all")).result.stopped.sort()).toEqual(hers.sort());
  expect((await gateway.ask("session.stop", { all: true })).stopped).toEqual([bob.id]);
  expect([left.sessions.size, right.sessions.size]).toEqual([0, 0]);
});

test("what the stock extension cannot do is refused before it is sent", async () => {
  const { gateway, left } = await twoBrowsers();
  const session = await gateway.session(left);
  const call = (method, more) => session.request(method, { session_id: session.id, ...more });
  expect(await call("tool.text")).toMatchObject(failure("unsupported"));
  expect(await call("tool.evaluate", { expression: 1 })).toMatchObject(failure("invalid_params"));
  expect(await call("tool.snapshot", { timeout_ms: 0 })).toMatchObject(failure("invalid_params"));
  for (const method of ["tool.session_start", "tool.session_stop", "tool.nothing"])
    expect(await call(method)).toMatchObject(failure("unknown_method"));
  expect(left.calls).toHaveLength(1);
});
