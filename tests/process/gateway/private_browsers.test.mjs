import { expect, test } from "vitest";
import { failure, Gateway, RESUMING } from "../../support/gateway.mjs";

async function localAgent(gateway, name) {
  const peer = await gateway.local();
  await peer.shakeHands({}, { agent_id: name });
  return peer;
}

const locally = async (gateway, name, method, params) => (await localAgent(gateway, name)).request(method, params);

/** A gateway with a browser for all, and one private to ann, who has a session there. */
async function setUp() {
  const gateway = await Gateway.started();
  const desk = await gateway.browser({ label: "desk", ...RESUMING });
  const { result } = await locally(gateway, "ann", "browser.enrol", { label: "hideaway", private: true });
  const options = { id: result.instance_id, token: result.browser_key, label: "hideaway", encrypt: true };
  const hidden = await gateway.browser({ ...options, ...RESUMING });
  const started = await locally(gateway, "ann", "session.start", { browser_instance_id: hidden.id });
  return { gateway, desk, hidden, session_id: started.result.session_id };
}

async function expectUnseen({ gateway, desk, hidden, session_id }) {
  const bound = await localAgent(gateway, "bob");
  await bound.call("session.start", { browser_instance_id: desk.id, share: true });
  // The shared token's ann is another agent than the local one.
  for (const peer of [await localAgent(gateway, "bob"), await gateway.agent("ann"), bound]) {
    for (const method of ["system.status", "browser.list", "session.list", "token.list"])
      expect(JSON.stringify(await peer.request(method))).not.toMatch(new RegExp(`${hidden.id}|hideaway`));
    expect(await peer.request("tool.snapshot", { session_id })).toMatchObject(failure("not_found"));
  }
  for (const browser_instance_id of [hidden.id, "hideaway"])
    expect(await locally(gateway, "bob", "session.start", { browser_instance_id, share: true })).toMatchObject(
      failure("not_found", "browser_not_found"),
    );
  expect((await locally(gateway, "bob", "session.stop_all")).result.stopped).not.toContain(session_id);
}

test("a private browser exists only for its agent, across a restart too", async () => {
  const scene = await setUp();
  const { gateway, hidden, session_id } = scene;
  await expectUnseen(scene);
  await gateway.stopDaemon();
  await gateway.startDaemon();
  const ann = await localAgent(gateway, "ann");
  await expect.poll(async () => (await ann.call("browser.list")).browsers.length).toBe(2);
  await expectUnseen(scene);

  expect(await ann.call("tool.evaluate", { session_id, expression: "mine" })).toMatchObject({ value: "mine" });
  expect((await ann.call("browser.list")).browsers).toContainEqual(
    expect.objectContaining({ instance_id: hidden.id, private: true }),
  );
});

test("it makes nobody's choice of a browser doubtful, its own agent's included", async () => {
  const { gateway, desk } = await setUp();
  for (const name of ["ann", "bob"])
    expect(await locally(gateway, name, "session.start", { share: true })).toHaveProperty(
      "result.browser_instance_id",
      desk.id,
    );
});

test("a local agent may join it, under the Busy rule, and leave again", async () => {
  const scene = await setUp();
  const { gateway, desk, hidden } = scene;
  const browser = hidden.id;
  expect(await gateway.once("bob", "browser.join", { browser })).toMatchObject(failure("permission_denied"));
  expect(await locally(gateway, "bob", "browser.join", { browser: desk.id })).toMatchObject(failure("not_found"));
  await locally(gateway, "bob", "browser.join", { browser });
  const call = { default_session: true, browser };
  expect(await locally(gateway, "bob", "tool.snapshot", call)).toMatchObject(
    failure("permission_denied", "session_busy"),
  );
  expect(await locally(gateway, "bob", "tool.snapshot", { ...call, share: true })).toHaveProperty("result");

  await locally(gateway, "bob", "session.stop", { default_session: true });
  await locally(gateway, "bob", "browser.leave", { browser });
  await locally(gateway, "bob", "tool.snapshot", { default_session: true });
  expect(desk.callsOf("tool.snapshot")).toHaveLength(1);
  await expectUnseen(scene);
});
