// Paired agents in a real Chromium.
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test } from "vitest";
import { servePages } from "../../support/pages.mjs";
import { BEGIN, END, PairedAgent, scriptOf } from "../../support/paired.mjs";
import { Rig, refOf, until } from "../../support/rig.mjs";
import { standInProvider } from "../../support/tunnel.mjs";

const FORM = `<title>Order</title><form method=post action=/sent><input name=note aria-label=Note><button>Send</button></form>`;
const SHOP = `<title>Shop</title><meta property="og:title" content="Lamps"><h1>Lamps</h1>
  <a id=next href=/form.html>Order</a><img alt=Lamp src="data:,">
  <form><input id=who name=who aria-label=Who><input name=api_key value=key-in-form>
  <select id=size aria-label=Size><option>Small<option>Large</select></form>
  <p style="opacity:0">unseen order</p><p id=odd></p><div style="height:3000px"></div>
  <script>odd.textContent = "half \\ud800 pair"; localStorage.auth_token = "key-in-storage"; localStorage.theme = "dark";
  document.cookie = "session_id=key-in-cookie"; document.cookie = "lang=de"</script>`;

const rig = Rig.forSuite({ browser: true });
const received = [];
let site;

beforeAll(async () => {
  site = await servePages({
    "/form.html": FORM,
    "/shop.html": SHOP,
    "/sent": async (request, response) => {
      received.push(await text(request));
      response.writeHead(200, { "content-type": "text/html" }).end("<p>Thank you");
    },
    "/away": (_, response) => response.writeHead(302, { location: `${site.otherOrigin}/shop.html` }).end(),
  });
});
afterAll(() => site.close());

async function runBlock(flags, options) {
  const script = scriptOf(await rig.ok(["pair-agent", ...flags], options));
  const env = { PAGE: `${site.origin}/form.html`, no_proxy: "*" };
  const output = await rig.ok(["-ec", script], { program: "sh", env });
  expect(received.splice(0), output).toEqual(["note=some+text"]);
  expect(output).toContain(`${BEGIN}\nThank you\n${END}`);
}

test("the printed block, run as it stands, completes a form", () => runBlock([]));

test("so it does through a tunnel, which reaches a loopback page only if that is named", async () => {
  const options = { env: { ...(await standInProvider(rig)).env, BSK_PAIR_AGENT: "on" } };
  await runBlock(["--client", "far", "--tunnel", "--domain", "127.0.0.1"], options);
  const unnamed = await PairedAgent.pair(rig, "unnamed", ["--tunnel"], options);
  expect((await unnamed.run("newtab", `${site.origin}/form.html`)).json.reason).toBe("address_not_allowed");
  await rig.ok(["tunnel", "stop"]);
});

test("two agents work at once, and neither can see or touch the other's tabs", async () => {
  const agents = [await PairedAgent.pair(rig, "ann"), await PairedAgent.pair(rig, "bob")];
  const tabs = await Promise.all(agents.map((agent, at) => agent.open(`${site.origin}/form.html?of=${at}`)));
  await Promise.all(
    agents.map(async (agent, at) => {
      const snapshot = await agent.ok("snapshot", "-i");
      await agent.ok("fill", refOf(snapshot, "Note"), `from${at}`);
      const theirs = tabs[1 - at];
      expect((await agent.ok("tabs")).match(/\[\d+\]/g)).toEqual([`[${tabs[at]}]`]);
      for (const [command, ...args] of [["text"], ["url"], ["screenshot"], ["js", "1"], ["reload"], ["closetab"]])
        expect((await agent.post("/command", { command, args, tabId: theirs })).status, command).toBe(403);
      expect(await agent.status("closetab", `${theirs}`)).toBe(403);
      await agent.ok("click", refOf(snapshot, "Send"));
    }),
  );
  await until("both forms arrive", () => received.length === 2);
  expect(received.splice(0).sort()).toEqual(["note=from0", "note=from1"]);

  expect((await rig.json(["tunnel", "revoke", "ann"])).tabs_released).toBe(1);
  const namesake = await PairedAgent.pair(rig, "ann");
  await namesake.open();
  expect((await namesake.post("/command", { command: "text", tabId: tabs[0] })).status).toBe(403);
  const everyTab = await rig.json(["tab", "list", "--scope", "all"]);
  expect(everyTab.tabs.find(({ tab_id }) => tab_id === tabs[0])).toMatchObject({ scope: "user" });
});

test("every command does its work", async () => {
  const agent = await PairedAgent.pair(rig, "thorough");
  const first = await agent.open(`${site.origin}/shop.html`);
  const reads = { text: "Lamps", html: "<h1>", links: "/form.html", forms: "who", accessibility: "Lamps" };
  for (const [command, expected] of Object.entries({ ...reads, media: "Lamp", data: "og:title", snapshot: "@e" })) {
    const output = await agent.ok(command);
    expect(output, command).toMatch(new RegExp(`^⚠ CONTENT WARNINGS: [^\n]*\n${BEGIN}\n.*${expected}.*${END}\n$`, "s"));
    expect(output, command).not.toContain("key-in-form");
  }
  expect(await agent.ok("text")).toMatch(/^(?![\s\S]*unseen order)[\s\S]*half \ufffd pair/);
  expect(
    await rig.ok(["navigate", `${site.origin}/shop.html`]).then(() => rig.ok(["--untrusted-markers", "text"])),
  ).toMatch(/^⚠ CONTENT WARNINGS/);
  expect(await agent.ok("attrs", "#next")).toContain("href");
  expect(await agent.ok("screenshot")).toMatch(/^data:image\/png;base64,iVBOR/);
  await agent.ok("storage", "set", "size", "large");
  const kept = (await agent.ok("cookies")) + (await agent.ok("storage"));
  for (const word of ["session_id", "lang", "auth_token", "dark", "large"]) expect(kept).toContain(word);
  expect(kept).not.toContain("key-in-");

  const steps = [
    ["fill", "#who", "two", "words"],
    ["type", "!?"],
    ["press", "Backspace"],
    ["select", "#size", "Large"],
  ];
  for (const words of [...steps, ["scroll"], ["wait", "#odd"]]) await agent.ok(...words);
  expect(await agent.ok("eval", "[who.value, size.value, scrollY > 1000]")).toContain('["two words!","Large",true]');
  expect((await agent.run("js", "throw new Error('no')")).status).toBe(500);
  expect((await agent.run("wait", "#absent", "100")).json.code).toBe("timeout");

  const moves = [
    [["goto", `${site.origin}/form.html`], "form"],
    [["back"], "shop"],
    [["forward"], "form"],
    [["reload"], "form"],
  ];
  for (const [words, page] of moves) {
    await agent.ok(...words);
    expect(await agent.ok("url"), words[0]).toContain(`/${page}.html`);
  }
  await agent.open();
  await agent.ok("closetab");
  expect((await agent.ok("tabs")).match(/\[\d+\]/g)).toEqual([`[${first}]`]);
});

test("a domain limit holds across a redirect, at both doors", async () => {
  const agent = await PairedAgent.pair(rig, "bounded", ["--domain", "127.0.0.1"]);
  await agent.open(`${site.origin}/form.html`);
  expect(await agent.run("goto", `${site.origin}/away`)).toMatchObject({
    status: 403,
    json: { reason: "domain_not_allowed", hint: "your domains are: 127.0.0.1" },
  });
  expect((await agent.run("text")).text).not.toContain("Lamps");
  const remote = rig.remote(await rig.ok(["token", "create", "bounded", "--domain", "127.0.0.1"]));
  expect((await rig.error([...remote, "--share", "navigate", `${site.origin}/away`])).data.reason).toBe(
    "domain_not_allowed",
  );
});
