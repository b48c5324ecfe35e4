import { afterAll, beforeAll, expect, test } from "vitest";
import { until } from "../../support/rig.mjs";
import { useDesk } from "../person/desk.mjs";
import { startWireTap } from "./wire_tap.mjs";

const desk = useDesk({ headless: true });
let network;

beforeAll(async () => {
  network = await startWireTap(desk.port);
  const { token } = await desk.json("token", "create", "lan", "--role", "extension");
  await desk.json("browser", "forget", "desk");
  await desk.person.configure({ Gateway: `127.0.0.1:${network.port}`, Token: token });
  await until("it connects", async () => (await desk.person.status()).includes(`link to 127.0.0.1:${network.port}`));
});

afterAll(() => network?.close());

const workerPid = async () => (await desk.json("status")).workers[0].pid;
const linkCount = () => network.fromGateway().split("101 Switching Protocols").length;

test.each([
  ["a killed worker", async () => process.kill(await workerPid(), "SIGKILL")],
  ["a hung worker", async () => process.kill(await workerPid(), "SIGSTOP")],
  ["a restarted daemon", () => desk.rig.restartDaemon()],
  ["a network that drops the link silently", () => network.dropFlows()],
  ["a stopped service worker", () => desk.person.stopServiceWorker()],
])("after %s the session has the same page and refs", async (_fault, cause) => {
  await desk.json("navigate", desk.url("links"));
  const [ref] = /@e\d+(?= button "Count")/.exec((await desk.json("snapshot")).text);
  await desk.json("click", ref);
  const [{ session_id }] = await desk.json("session", "list");
  const links = linkCount();

  await cause();
  await expect.poll(linkCount).toBeGreaterThan(links);
  await expect.poll(async () => (await desk.run("tab", "list", "--session", session_id)).code).toBe(0);
  await desk.json("click", ref, "--session", session_id);
  expect((await desk.json("snapshot", "--session", session_id)).text).toContain(`${ref} button "Counted 2"`);
});

test("what an agent types does not cross the network in clear", async () => {
  await desk.json("navigate", desk.url("sign-in"));
  const before = network.fromGateway().length;
  const text = "marmalade ".repeat(10_000);
  await desk.json("fill", "#name", "--value", text);
  expect((await desk.json("evaluate", "document.querySelector('#name').value")).value).toBe(text);
  expect(network.fromGateway().length - before).toBeGreaterThan(text.length);
  expect(network.fromGateway()).not.toMatch(/marmalade|tool\./);
});
