import { expect, onTestFinished, test } from "vitest";
import { AGENT_TOKEN, EXTENSION_TOKEN } from "../support/gateway.mjs";
import { servePages } from "../support/pages.mjs";
import { Rig, refOf } from "../support/rig.mjs";
import { WineGateway } from "./wine_gateway.mjs";

const FORM = `<title>Guest book</title><label>Name <input id="who"></label>
  <button onclick="document.querySelector('h1').textContent = 'Welcome, ' + who.value">Sign</button><h1>Empty</h1>`;

test("an agent and a browser on Linux work together through a gateway on Windows", async () => {
  const gateway = WineGateway.forTest();
  await gateway.startDaemon();
  const pages = await servePages({ "/": FORM });
  onTestFinished(pages.close);
  const linux = Rig.forTest();
  const remote = gateway.remote(AGENT_TOKEN);
  await linux.launchBrowser({ flags: remote, env: { BSK_EXTENSION_TOKEN: EXTENSION_TOKEN } });
  const bsk = (...args) => linux.ok([...remote, ...args]);

  await bsk("navigate", pages.origin);
  const snapshot = await bsk("snapshot");
  await bsk("fill", refOf(snapshot, "Name"), "--value", "Zoë 张");
  await bsk("click", refOf(snapshot, "Sign"));
  expect(await bsk("snapshot")).toContain("Welcome, Zoë 张");
  expect((await gateway.status()).browsers).toMatchObject([{ label: "main", encrypted: true }]);
});
