import { expect, onTestFinished, test } from "vitest";
import { AGENT_TOKEN, EXTENSION_TOKEN } from "../support/gateway.mjs";
import { servePages } from "../support/pages.mjs";
import { PairedAgent } from "../support/paired.mjs";
import { Rig, refOf } from "../support/rig.mjs";
import { WineGateway } from "./wine_gateway.mjs";

const FORM = `<title>Guest book</title><label>Name <input id="who"></label>
  <button onclick="document.querySelector('h1').textContent = 'Welcome, ' + who.value">Sign</button><h1>Empty</h1>`;

/** A gateway on Windows, with a browser on Linux and a form to fill in. */
async function startAll() {
  const gateway = WineGateway.forTest();
  await gateway.startDaemon();
  const pages = await servePages({ "/": FORM });
  onTestFinished(pages.close);
  const linux = Rig.forTest();
  const remote = gateway.remote(AGENT_TOKEN);
  await linux.launchBrowser({ flags: remote, env: { BSK_EXTENSION_TOKEN: EXTENSION_TOKEN } });
  return { gateway, form: pages.origin, bsk: (...args) => linux.ok([...remote, ...args]) };
}

test("an agent and a browser on Linux work together through a gateway on Windows", async () => {
  const { gateway, form, bsk } = await startAll();
  await bsk("navigate", form);
  const snapshot = await bsk("snapshot");
  await bsk("fill", refOf(snapshot, "Name"), "--value", "Zoë 张");
  await bsk("click", refOf(snapshot, "Sign"));
  expect(await bsk("snapshot")).toContain("Welcome, Zoë 张");
  expect((await gateway.status()).browsers).toMatchObject([{ label: "main", encrypted: true }]);
});

test("an agent that Windows paired fills in a form, within its domain and until it is revoked", async () => {
  const { gateway, form } = await startAll();
  const agent = await PairedAgent.pair(gateway, "guest", ["--domain", new URL(form).hostname]);
  await agent.open(form);
  await agent.ok("fill", "#who", "Zoë 张");
  await agent.ok("click", "button");
  expect(await agent.ok("text")).toContain("Welcome, Zoë 张");
  expect(await agent.status("goto", form.replace("127.0.0.1", "localhost"))).toBe(403);
  await gateway.ok(["tunnel", "revoke", "guest"]);
  expect(await agent.status("text")).toBe(401);
});

test("a route on Windows drives a connected browser", async () => {
  const { gateway, form } = await startAll();
  await gateway.ok(["route", "start", form]);
  expect(await gateway.ok(["route", "state"])).toContain("Guest book");
  await gateway.ok(["route", "stop"]);
  expect((await gateway.status()).sessions).toEqual([]);
});
