// The test plays a worker that has been taken over.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { EXTENSION_TOKEN, failure, Gateway, times } from "../../support/gateway.mjs";
import { browserHello } from "../../support/peers.mjs";
import { isRunning, until } from "../../support/rig.mjs";

let gateway;
let puppets = 0;
beforeAll(async () => {
  gateway = new Gateway();
  const source = path.join(import.meta.dirname, "puppet_worker.cpp");
  execFileSync("c++", ["-std=c++20", source, "-o", path.join(gateway.usePrivatePrograms(), "bsk-worker")]);
  await gateway.startDaemon();
  return () => gateway.close();
});

function field(content) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(content)]);
  bytes.writeUInt32BE(bytes.length - 4);
  return bytes;
}
const envelope = (frame, connection = "") =>
  field(Buffer.concat([JSON.stringify(frame), "", connection, ""].map(field)));

/** Acknowledges every order, except that `answers` gives the answer to some, or null to leave them unanswered. */
async function puppet(answers = {}) {
  const link = await gateway.webSocket();
  const self = { id: `puppet-${++puppets}`, heard: [], write: (bytes) => link.socket.write(bytes) };
  self.say = (frame) => self.write(envelope(frame));
  self.hears = (fits) => until("the supervisor speaks", () => self.heard.findLast(fits));
  let input = Buffer.alloc(0);
  link.socket.removeAllListeners("data").on("data", (bytes) => {
    input = Buffer.concat([input, bytes]);
    for (
      ;
      input.length >= 4 && input.length >= 4 + input.readUInt32BE();
      input = input.subarray(4 + input.readUInt32BE())
    ) {
      const frame = JSON.parse(input.subarray(8, 8 + input.readUInt32BE(4)));
      self.heard.push({ ...frame, bytes: input.subarray(0, 4 + input.readUInt32BE()) });
      const answer = frame.method in answers ? answers[frame.method] : { result: {} };
      if (frame.method && answer) self.say({ id: frame.id, ...answer });
    }
  });
  link.request("system.handshake", browserHello(self.id, { token: EXTENSION_TOKEN }));
  await self.hears(({ method }) => method === "adopt_browser");
  self.pid = (await gateway.workerOf(self)).pid;
  gateway.doomed.add(self.pid);
  return self;
}

async function causeOfEnd({ pid }) {
  const crash = await until("the worker is ended", () =>
    gateway.log().find((line) => line.event === "worker_crashed" && line.pid === pid),
  );
  expect(isRunning(pid)).toBe(false);
  return crash.cause;
}

/** The caller as the supervisor describes it to this worker. */
async function callerGivenTo(worker, name) {
  (await gateway.agent(name)).request("session.start", { browser_instance_id: worker.id });
  return (await worker.hears(({ method }) => method === "adopt_agent")).params;
}

const mint = (caller) => ({ id: "mint", method: "mint_session", params: { caller, draft: {} } });
const question = (id) => envelope({ id, method: "system.status" });

test.for([
  ["an owner's method", envelope({ id: "1", method: "token.create", params: { name: "mine" } })],
  ["an unknown event", envelope({ event: "shutdown" })],
  ["a request as an event", envelope({ event: "mint_session" })],
  ["an answer that was not asked for", envelope({ id: "999", result: 1 })],
  ["what is not a frame", envelope("hello")],
  ["parts that do not add up", field("hello")],
  ["too large a message", Buffer.from("00040001", "hex")],
  ["a connection", envelope({ event: "calls" }, "handed back")],
  ["too many records", envelope({ event: "calls", payload: { records: times(65, () => ({})) } })],
  ["two questions at once", Buffer.concat([question("1"), question("2")])],
  ["a caller of its own making", envelope(mint({ token: "local", owns_gateway: true }))],
])("a worker that sends %s is killed", async ([, bytes]) => {
  const worker = await puppet();
  worker.write(bytes);
  expect(await causeOfEnd(worker)).toMatch(/^broke the rules/);
  expect((await gateway.ask("token.list")).tokens).toEqual([]);
});

test("a worker speaks only for callers that it was given, as they were given", async () => {
  const [honest, thief] = [await puppet(), await puppet()];
  const caller = await callerGivenTo(honest, "ann");
  honest.say(mint(caller));
  expect((await honest.hears(({ id }) => id === "mint")).result.agent).toBe("ann");
  thief.say(mint(caller));
  honest.say(mint({ ...caller, agent: "bob" }));
  for (const worker of [thief, honest]) expect(await causeOfEnd(worker)).toMatch(/never given/);
});

test("a worker can neither end another browser's session nor write under its name", async () => {
  const [victim, meddler] = [await puppet(), await puppet()];
  victim.say(mint(await callerGivenTo(victim, "ann")));
  const session_id = (await victim.hears(({ id }) => id === "mint")).result.id;
  victim.say({ event: "session_opened", payload: { session_id } });
  await expect.poll(() => gateway.sessionIds()).toEqual([session_id]);

  meddler.say({ event: "session_ended", payload: { session_id, instance_id: victim.id } });
  meddler.say({ event: "calls", payload: { records: [{ browser: victim.id, method: 'forged"}\n{"' }] } });
  const record = await until("it is recorded", () => gateway.log("audit").find(({ method }) => /^forged/.test(method)));
  expect([record.browser, await gateway.sessionIds()]).toEqual([meddler.id, [session_id]]);
});

test("a worker is never shown a token", async () => {
  const worker = await puppet();
  await callerGivenTo(worker, "ann");
  const heard = Buffer.concat(worker.heard.map(({ bytes }) => bytes)).toString();
  expect(heard).toContain("session.start");
  expect(heard).not.toMatch(/for-agents|for-extensions/);
});

test("a connection that a worker declines is neither offered again nor used again", async () => {
  const playsDead = { error: { code: "protocol_error", message: "gone", data: { reason: "worker_gone" } } };
  const worker = await puppet({ adopt_agent: playsDead });
  const agent = await gateway.agent("ann");
  const refusal = await agent.request("session.start", { browser_instance_id: worker.id });
  expect(refusal).toMatchObject(failure("protocol_error", "too_many_connections"));
  expect(await agent.request("system.ping")).toBeUndefined();
  expect(worker.heard.filter(({ method }) => method === "adopt_agent")).toHaveLength(1);
});

test("a worker that ignores a revoke is killed before the revoke is confirmed", async () => {
  const [deaf, obedient] = [await puppet({ revoke: null }), await puppet()];
  await gateway.ask("token.create", { name: "ann" });
  await gateway.ask("token.revoke", { name: "ann" });
  expect([isRunning(deaf.pid), isRunning(obedient.pid)]).toEqual([false, true]);
  expect(await causeOfEnd(deaf)).toBe("did not acknowledge `revoke`");
});

test("a worker that does not leave when told is killed", async () => {
  const worker = await puppet();
  await gateway.ask("browser.forget", { browser: worker.id });
  expect(await causeOfEnd(worker)).toBe("did not leave when told");
});

test("a silent worker that is using the processor gets longer, but not for ever", async () => {
  const worker = await puppet();
  const began = performance.now();
  process.kill(worker.pid, "SIGUSR1");
  expect(await causeOfEnd(worker)).toBe("stopped answering");
  expect(performance.now() - began).toBeGreaterThan(5000);
});
