// What a client of `bsk cdp` cannot see or do, and how the gateway's and the person's controls hold for it.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { LIBRARIES } from "../../cdp/libraries.mjs";
import { serveSite } from "../../cdp/site.mjs";
import { RawClient, startCdp } from "../../support/cdp.mjs";
import { Gateway } from "../../support/gateway.mjs";
import { Rig, until } from "../../support/rig.mjs";

const gateway = new Gateway();
const site = await serveSite();
let browser, debuggerUrl;

beforeAll(async () => {
  await gateway.startDaemon();
  browser = await gateway.launchBrowser({ args: ["--remote-debugging-port=0"], env: { HOME: gateway.home } });
  debuggerUrl = `ws://127.0.0.1:${readFileSync(`${browser.profile}/DevToolsActivePort`, "utf8").replace("\n", "")}`;
});
afterEach(() => gateway.bsk(["session", "stop", "--all"]));
afterAll(async () => {
  await gateway.bsk(["browser", "stop", "--all"]);
  await gateway.close().finally(site.close);
});

const at = (pathname) => site.origin + pathname;
const withToken = async (name, ...flags) => gateway.remote(await gateway.ok(["token", "create", name, ...flags]));

async function connect(url) {
  const client = await RawClient.connect(url);
  onTestFinished(() => client.socket.terminate());
  return client;
}

/** An endpoint, a client of it, and that client's session in the first page. `bsk` runs a command in the same session. */
async function served(flags = []) {
  const endpoint = await startCdp(gateway, flags);
  onTestFinished(() => void endpoint.child.kill());
  const client = await connect(endpoint.url);
  const bsk = (...args) => gateway.ok([...flags, "--session", endpoint.session_id, ...args]);
  return { endpoint, client, page: await client.page(), bsk };
}

async function overseer({ session_id }) {
  const peer = await gateway.local();
  await peer.request("system.handshake", { viewing: true }, "hs");
  return { peer, call: (method, params) => peer.call(method, { session_id, ...params }) };
}

describe("the command", () => {
  test("prints an address that needs its secret, takes no Origin, and ends its session when interrupted", async () => {
    const run = gateway.start(["cdp"]);
    const [url] = await until("it prints", () => run.output.stdout.match(/^ws:\/\/127\.0\.0\.1:\d+\/\S{40,}(?=\n)/));
    const statusOf = async (address, options) =>
      (await once(new WebSocket(address, options), "unexpected-response"))[1].statusCode;
    const { origin, host } = new URL(url);
    for (const wrong of [origin, `${origin}/devtools/browser`, `${url}0`, url.slice(0, -1)])
      expect(await statusOf(wrong), wrong).toBe(403);
    for (const page of [site.origin, `http://${host}`, "null"]) expect(await statusOf(url, { origin: page })).toBe(403);
    expect(await statusOf(url, { headers: { host: "rebound.test" } })).toBe(403);
    const client = await connect(url);
    expect(await client.targets()).toMatchObject([{ type: "page", url: "about:blank" }]);

    run.child.kill("SIGINT");
    expect((await run.done).code).toBe(0);
    await client.closed;
    expect(await gateway.sessionIds()).toEqual([]);
    expect(gateway.logText("audit") + gateway.logText()).not.toContain(url.split("/").at(-1));
  });

  test("runs a command with the address and its own arguments, and ends as that does", async () => {
    const script = '[ -n "$BSK_SESSION" ] && echo "$BSK_CDP_URL" "$@" && exit 200; [ a, b ]';
    const { code, stdout } = await gateway.bsk(["cdp", "--", "sh", "-c", script, "sh", "--json", "--", "[x,y]"]);
    expect(code).toBe(200);
    expect(stdout).toMatch(/^ws:\/\/127\.0\.0\.1:\d+\/\S+ --json -- \[x,y\]\n$/);
    expect((await gateway.bsk(["cdp", "--", "sh", "-c", "kill -9 $$"])).code).toBe(137);
    expect((await gateway.bsk(["cdp", "--", "no-such-program"])).stderr).toContain('no program "no-such-program"');
    expect((await gateway.error(["cdp", "--session", "none"])).code).toBe("not_found");
    expect(await gateway.sessionIds()).toEqual([]);
  });

  test("takes turns with bsk's commands in a session, and leaves nothing of a script behind", async () => {
    const session = await gateway.ok(["session", "start"]);
    const bsk = (...args) => gateway.ok(["--session", session, ...args]);
    await bsk("navigate", at("/form"));
    await bsk("fill", "#name", "--value", "Ann");
    const endpoint = await startCdp(gateway, ["--session", session]);
    for (const library of ["playwright", "puppeteer", "playwright"]) {
      const { context, disconnect } = await LIBRARIES[library](endpoint.url);
      const [page] = await context.pages();
      expect(await page.$eval("#name", ({ value }) => value)).toBe("Ann");
      await page.click("#count");
      await bsk("click", "#count");
      await page.evaluate(() => console.log({ from: "script" }));
      expect(await bsk("console")).toContain('from: "script"');
      await page.addInitScript?.("window.early = 1");
      await page.route?.("**/*", () => {});
      await disconnect();
    }
    await endpoint.stop();
    expect(await bsk("text", "#count")).toBe("6");
    await bsk("navigate", at("/two"));
    expect(await bsk("evaluate", "typeof window.seen")).toContain("undefined");
  });

  test("says so at once if a dialog would keep a client waiting", async () => {
    const { endpoint, client, bsk } = await served();
    await client.close();
    await bsk("navigate", at("/one"));
    await bsk("evaluate", "confirm('Sure?')").catch(() => {});
    await expect(LIBRARIES.playwright(endpoint.url)).rejects.toThrow(/shows a dialog.*bsk dialog accept/);
  });
});

describe("a client", () => {
  test("that turns the DOM domain off first gets the answers to what it asked of it", async () => {
    const { page } = await served();
    await page.call("DOM.enable");
    const answered = [];
    const methods = ["DOM.getDocument", "DOM.disable"];
    await Promise.all(methods.map((method) => page.call(method).then(() => answered.push(method))));
    expect(answered).toEqual(methods);
  });

  test("sees and reaches only its session's tabs", async () => {
    const other = await served(["--share"]);
    await other.page.open(at("/two"));
    const { client, page } = await served(["--share"]);
    await page.open(at("/one"));
    await client.call("Target.setDiscoverTargets", { discover: true });
    expect(await client.targets()).toMatchObject([{ url: at("/one") }]);
    const everyone = await (await connect(debuggerUrl)).targets();
    const foreign = everyone.filter(({ targetId }) => targetId !== page.targetId);
    expect(foreign.map(({ targetId }) => targetId)).toContain(other.page.targetId);
    for (const { targetId } of foreign)
      for (const name of ["attachToTarget", "closeTarget", "activateTarget", "getTargetInfo"])
        for (const each of [client, page])
          expect((await each.request(`Target.${name}`, { targetId, flatten: true })).error.message).toMatch(
            /No target/,
          );
    const { windowId } = await other.page.call("Browser.getWindowForTarget");
    expect(await page.refusal("Browser.setWindowBounds", { windowId, bounds: {} })).toMatch(/not found/);
    expect(JSON.stringify(client.events)).not.toContain("/two");

    await client.call("Browser.close");
    await client.closed;
    expect(await other.page.value("document.title")).toBe("Two");
  });

  test("is refused what is not on the list, and is answered whatever it sends", async () => {
    const { client, page } = await served();
    const refused = `Network.getAllCookies Network.clearBrowserCookies Network.clearBrowserCache Network.loadNetworkResource
      Storage.clearDataForOrigin DOMStorage.getDOMStorageItems IndexedDB.deleteDatabase CacheStorage.requestCacheNames
      DOM.getFileInfo Target.sendMessageToTarget Target.exposeDevToolsProtocol Target.createBrowserContext Browser.crash
      Tracing.start HeapProfiler.takeHeapSnapshot Debugger.pause Extensions.loadUnpacked constructor __proto__`;
    for (const method of refused.split(/\s+/))
      expect(await page.refusal(method, {}), method).toMatch(/^bsk: \S+ is refused, since .+; .+/);
    for (const [method, params] of [
      ["Runtime.evaluate", []],
      ["Page.navigate", {}],
      ["Input.dispatchDragEvent", {}],
      ["Fetch.enable", { patterns: [{ resourceType: "Nothing" }] }],
      ["Fetch.enable", { patterns: [{ requestStage: "Response" }] }],
      ["Fetch.continueRequest", { requestId: "interception-job-1.0" }],
      ["Target.setAutoAttach", { autoAttach: true, flatten: true, filter: 1 }],
    ])
      expect(await page.refusal(method, params), method).toBeTruthy();
    expect((await client.request("Page.enable", {}, "none")).error.code).toBe(-32001);
    for (const text of ["{", "[]", '{"id":"one"}']) client.socket.send(text);
    await page.open(at("/one"));
    expect(client.events.filter(({ error }) => error)).toHaveLength(3);
  });

  test("reaches no file of the browser's machine, nor a page of the browser's own", async () => {
    const file = gateway.write("private.html", "<title>PRIVATE</title>");
    const { client, page, bsk, endpoint } = await served();
    const own = (await (await connect(debuggerUrl)).targets()).find(({ url }) => url.startsWith("chrome-extension:"));
    const popup = new URL("/popup.html", own.url).href;
    const urls = [`file://${file}`, ` FiLe://${file}`, `view-source:file://${file}`, "chrome://version", popup];
    for (const url of [...urls, "javascript:1", "about:srcdoc"]) {
      expect(await page.refusal("Page.navigate", { url }), url).toContain("restricted_tab_url");
      expect(await page.refusal("Target.createTarget", { url }), url).toContain("restricted_tab_url");
    }
    const drag = { type: "drop", x: 1, y: 1, data: { items: [], files: [file], dragOperationsMask: 1 } };
    expect(await page.refusal("Input.dispatchDragEvent", drag)).toMatch(/may not name a file/);

    // Something else may take the tab there, as the page's own history can.
    await page.open(at("/files"));
    const person = await connect(debuggerUrl);
    const { sessionId } = await person.call("Target.attachToTarget", { targetId: page.targetId, flatten: true });
    const sendTo = (url) => person.call("Page.navigate", { url }, sessionId);
    expect((await sendTo(`file://${file}`)).errorText).toBe("net::ERR_ABORTED");
    const source = "window.hasRun = true; function String() { window.hasRun = true }";
    await page.call("Page.addScriptToEvaluateOnNewDocument", { source });
    await sendTo(popup);
    await expect.poll(() => endpoint.output.stderr).toMatch(/closed to clients.*chrome-extension: page/);
    expect(await client.targets()).toEqual([]);
    const expression = "[location.href, window.hasRun, document.scripts.length]";
    const { result } = await person.call("Runtime.evaluate", { expression, returnByValue: true }, sessionId);
    expect(result.value).toEqual([popup, null, 0]);

    await client.close();
    await bsk("navigate", `file://${file}`);
    const later = await connect(endpoint.url);
    expect(await later.targets()).toEqual([]);
    await bsk("navigate", at("/one"));
    await expect.poll(() => later.targets()).toMatchObject([{ url: at("/one") }]);
    const { entries } = await (await later.page()).call("Page.getNavigationHistory");
    expect(entries.map(({ url }) => url)).toEqual([at("/one")]);
  });

  test("gives an input only files that came from its own machine", async () => {
    const { client, page } = await served();
    await page.open(at("/files"));
    const { objectId } = (await page.call("Runtime.evaluate", { expression: "file" })).result;
    const missing = await page.refusal("DOM.setFileInputFiles", { objectId, files: [gateway.pathOf("missing.txt")] });
    expect(missing).toMatch(/cannot upload .*missing\.txt/);
    // Spelt so, it is not read on its way, and the path arrives at the browser.
    const { sessionId } = client.paramsOf("Target.attachedToTarget")[0];
    const params = { objectId, files: [gateway.write("private.txt", "PRIVATE")] };
    const text = JSON.stringify({ id: 999, method: "DOM.setFileInputFiles", params, sessionId });
    client.socket.send(text.replace("setFile", "\\u0073etFile"));
    await expect.poll(() => client.events.find(({ id }) => id === 999)?.error.message).toMatch(/did not come from/);
    expect(await page.value("file.files.length")).toBe(0);
  });

  test("cannot enter the extension's world, by a context, a handle or a blank page", async () => {
    const { client, page, bsk } = await served();
    await page.open(at("/frames?same&path=/one"));
    await bsk("snapshot");
    await page.call("Runtime.enable");
    const shown = client.paramsOf("Runtime.executionContextCreated").map(({ context }) => context.id);
    expect(shown).toHaveLength(2);
    const { objectId } = (await page.call("Runtime.evaluate", { expression: "document" })).result;
    const { backendNodeId } = (await page.call("DOM.describeNode", { objectId })).node;
    for (let id = 1; id < Math.max(...shown) + 6; id++) {
      if (shown.includes(id)) continue;
      const handle = objectId.replace(/\.\d+\.\d+$/, `.${id}.1`);
      for (const [method, params] of [
        ["Runtime.evaluate", { expression: "chrome.runtime.id", contextId: id }],
        ["Runtime.callFunctionOn", { functionDeclaration: "() => 1", executionContextId: id }],
        ["Runtime.getProperties", { objectId: handle }],
        ["DOM.resolveNode", { backendNodeId, executionContextId: id }],
      ])
        expect(await page.refusal(method, params), method).toMatch(/Cannot find context/);
    }
    const frameId = page.targetId;
    expect(await page.refusal("Page.createIsolatedWorld", { frameId, worldName: "bsk" })).toMatch(/its own/);
    expect(await page.refusal("Runtime.addBinding", { name: "bskTell" })).toMatch(/its own/);

    const [{ frame }] = (await page.call("Page.getFrameTree")).frameTree.childFrames;
    await page.call("Page.navigate", { url: "about:blank", frameId: frame.id });
    expect(await page.value("[frames[0].location.href, frames[0].origin]")).toEqual(["about:blank", site.origin]);
    await page.open("about:blank");
    await page.call("Page.reload");
    expect(await page.value("[origin, typeof chrome.runtime]")).toEqual(["null", "undefined"]);
  });

  test("gets neither a listener nor a call from the extension's world", async () => {
    const { client, page, bsk } = await served();
    await page.open(site.add("<button onclick=1>Press</button>"));
    await bsk("snapshot");
    await page.call("Runtime.enable");
    const { objectId } = (await page.call("Runtime.evaluate", { expression: "document", objectGroup: "all" })).result;
    const handlersOf = async (params) =>
      (await page.call("DOMDebugger.getEventListeners", { objectId, depth: -1, ...params })).listeners.flatMap(
        ({ type, handler }) => (handler ? type : []),
      );
    expect([await handlersOf({}), await handlersOf({ pierce: true })]).toEqual([["click"], []]);

    // With no world named, the browser puts a binding into all.
    await page.call("Runtime.addBinding", { name: "parseFloat" });
    const person = await connect(debuggerUrl);
    const { sessionId } = await person.call("Target.attachToTarget", { targetId: page.targetId, flatten: true });
    await person.call("Runtime.enable", {}, sessionId);
    const contexts = person.paramsOf("Runtime.executionContextCreated").map(({ context }) => context);
    const contextId = contexts.find(({ origin }) => origin.startsWith("chrome-extension:")).id;
    await person.call("Runtime.evaluate", { expression: "parseFloat('PRIVATE')", contextId }, sessionId);
    await page.call("Runtime.addBinding", { name: "tell" });
    await page.value("tell('from the page')");
    expect(client.paramsOf("Runtime.bindingCalled")).toMatchObject([{ payload: "from the page" }]);
  });

  test("reads and clears only the cookies of the hosts that its session has used", async () => {
    const person = await connect(debuggerUrl);
    const cookie = { name: "sid", value: "the person's", domain: "bank.test", path: "/" };
    await person.call("Storage.setCookies", { cookies: [cookie] });
    const { client, page } = await served();
    await page.open(at("/sign-in"));
    await page.call("Network.setCookie", { ...cookie, value: "own", path: "/own" });
    const valuesOf = async (asking) => (await asking).cookies.map(({ value }) => value).sort();
    expect(await valuesOf(client.call("Storage.getCookies"))).toEqual(["own", "yes"]);
    expect(await valuesOf(page.call("Network.getCookies", { urls: ["http://bank.test/"] }))).toEqual([]);
    await page.call("Network.deleteCookies", { name: "sid", domain: "bank.test" });
    await client.call("Storage.clearCookies");
    expect(await valuesOf(person.call("Storage.getCookies"))).toEqual([cookie.value]);
  });

  test("is closed once it leaves 64 MiB unread, and holds no other client up", async () => {
    const { endpoint, client, page } = await served();
    const other = await (await connect(endpoint.url)).page();
    client.socket.pause();
    for (let count = 0; count < 12; count++) void page.request("Runtime.evaluate", { expression: "'x'.repeat(8e6)" });
    expect(await other.value("1 + 1")).toBe(2);
    await expect.poll(() => endpoint.output.stderr, { timeout: 60_000 }).toContain("left 64 MiB unread");
    client.socket.resume();
    await client.closed;
    expect(await other.value("2 + 2")).toBe(4);
  });

  test("is not closed for one long answer that it is still reading", async () => {
    const { endpoint, client, page } = await served();
    const other = await (await connect(endpoint.url)).page();
    client.socket.pause();
    const answers = [page.value("'x'.repeat(80e6)"), page.value("'short'")];
    expect(await other.value("1 + 1")).toBe(2);
    client.socket.resume();
    expect((await Promise.all(answers)).map(({ length }) => length)).toEqual([80e6, 5]);
  });

  test("is closed, with a warning, for a message of over 128 MiB either way", async () => {
    const { endpoint, client } = await served();
    client.socket.send(Buffer.alloc((128 << 20) + 1, " "), { binary: false });
    await client.closed;
    await expect.poll(() => endpoint.output.stderr).toMatch(/a client was closed, since .*(128 MiB|134217728)/);
    const page = await (await connect(endpoint.url)).page();
    expect(await page.request("Runtime.evaluate", { expression: "'€'.repeat(45e6)" })).toEqual({ closed: true });
    expect(endpoint.output.stderr).toContain("a message for it has more than 128 MiB");
    expect(await (await (await connect(endpoint.url)).page()).value("1 + 1")).toBe(2);
  });

  test("is told when an address has 32 already, and gets in once one has left", async () => {
    const { endpoint, client } = await served();
    for (let count = 1; count < 32; count++) await (await connect(endpoint.url)).targets();
    const refused = await connect(endpoint.url);
    expect((await refused.request("Browser.getVersion")).error.message).toContain("32 clients at most");
    await Promise.all([refused.closed, client.close()]);
    expect(await (await connect(endpoint.url)).targets()).toHaveLength(1);
  });

  test.each(["playwright", "puppeteer"])("in %s hears of a crash, and goes on in a new page", async (library) => {
    const { endpoint, page: raw, bsk } = await served();
    const { context, disconnect } = await LIBRARIES[library](endpoint.url);
    const [page] = await context.pages();
    await page.goto(at("/one"));
    const heard = new Promise((crashed) => page.on(library === "playwright" ? "crash" : "error", crashed));
    const waiting = raw.refusal("Runtime.evaluate", { expression: "new Promise(() => {})", awaitPromise: true });
    await raw.value("1");
    const person = await connect(debuggerUrl);
    const { sessionId } = await person.call("Target.attachToTarget", { targetId: raw.targetId, flatten: true });
    void person.request("Page.crash", {}, sessionId);
    await heard;
    expect(await waiting).toMatch(/crashed/);
    expect(await raw.refusal("Runtime.evaluate", { expression: "1" })).toMatch(/crashed/);
    const fresh = await context.newPage();
    await fresh.goto(at("/two"));
    expect(await fresh.title()).toBe("Two");
    await disconnect();

    // One that comes later must not wait for the dead page, and gets it once it is reloaded.
    const later = await LIBRARIES[library](endpoint.url);
    const titles = async () => (await Promise.all((await later.context.pages()).map((each) => each.title()))).sort();
    expect(await titles()).toEqual(["Two"]);
    const { tabs } = JSON.parse(await bsk("tab", "list", "--scope", "agent", "--json"));
    await bsk("reload", "--tab-id", tabs.find(({ url }) => url === at("/one")).tab_id);
    await expect.poll(titles).toEqual(["One", "Two"]);
    await later.disconnect();
  });
});

describe("the gateway", () => {
  test("wants the admin scope, and refuses a token with domains", async () => {
    const reasonOf = async (name, ...flags) =>
      (await gateway.error([...(await withToken(name, ...flags)), "cdp"])).data;
    expect(await reasonOf("reader", "--restrict", "read,write")).toMatchObject({ reason: "scope_not_granted" });
    expect(await reasonOf("confined", "--restrict", "read,write,admin", "--domain", "127.0.0.1")).toMatchObject({
      reason: "cdp_with_domains",
    });
    expect(await gateway.sessionIds()).toEqual([]);
  });

  test("audits navigations and counts methods, and a revoked token's client is closed", async () => {
    const { endpoint, client, page } = await served(await withToken("ann", "--restrict", "admin"));
    await page.open(`${site.otherOrigin}/moved?key=PRIVATE`);
    for (let count = 0; count < 3; count++) await page.call("Page.getLayoutMetrics");
    await page.refusal("Made.up");
    await gateway.ok(["token", "revoke", "ann"]);
    await client.closed;
    expect((await endpoint.done).code).not.toBe(0);
    const records = (name) =>
      gateway.log("audit").filter(({ session, method }) => session === endpoint.session_id && method === name);
    const total = (name) => records("cdp.methods").reduce((sum, { counts }) => sum + (counts[name] ?? 0), 0);
    await expect.poll(() => ["Page.getLayoutMetrics", "Page.navigate", "refused"].map(total)).toEqual([3, 1, 1]);
    expect(records("cdp.navigation")).toMatchObject([{ agent: "ann", origin: site.otherOrigin }]);
    expect(records("tool.cdp")).toMatchObject([{ agent: "ann", outcome: "ok" }]);
    expect(gateway.logText("audit")).not.toContain("PRIVATE");
  });

  test("closes the client when the link is lost, repeats nothing, and serves the next one", async () => {
    const { endpoint, page } = await served();
    await page.open(at("/one"));
    const waiting = page.value("window.runs = (window.runs ?? 0) + 1; new Promise(() => {})").catch(String);
    await until("it has run", () => page.value("window.runs"));
    await gateway.killWorker({ id: browser.instance_id });
    expect(await waiting).toContain('"closed":true');
    expect(await (await (await connect(endpoint.url)).page()).value("window.runs")).toBe(1);
  });

  test("ends it when its session is stopped", async () => {
    const { endpoint, client } = await served();
    await gateway.ok(["session", "stop", endpoint.session_id]);
    await client.closed;
    expect(await endpoint.done).toMatchObject({ code: 2, stdout: expect.stringContaining("session_stopped") });
  });

  test("has a person approve it first, for a token that needs approval of anything", async () => {
    const run = gateway.start([...(await withToken("bob", "--confirm", "upload")), "cdp", "--json"]);
    const { id } = await until("it waits", async () => (await gateway.json(["approvals"])).approvals[0]);
    expect(run.output.stdout).toBe("");
    await gateway.ok(["approvals", "deny", id]);
    expect(JSON.parse((await run.done).stdout).data.reason).toBe("approval_denied");
  });

  test("keeps it from a page that holds a stored secret, and a secret from its pages", async () => {
    const secret = "plum-Tree-58213";
    await gateway.ok(["secret", "set", "shop", "--origin", site.origin], { input: secret });
    const session = ["--session", await gateway.ok(["session", "start"])];
    const fill = [...session, "fill", "#name", "--secret", "shop"];
    await gateway.ok([...session, "navigate", at("/form")]);
    await gateway.ok(fill);
    expect((await gateway.error([...session, "cdp"])).data.reason).toBe("secret_in_page");

    await gateway.ok([...session, "click", "#send"]);
    const { endpoint, client, page } = await served(session);
    expect(await page.value("location.search")).toContain("name=•••");
    expect((await page.call("Page.getNavigationHistory")).entries).toHaveLength(1);
    expect(JSON.stringify(client.events)).not.toContain(secret);
    await page.open(at("/form"));
    expect((await gateway.error(fill)).data.reason).toBe("page_scripted");
    await endpoint.stop();
    expect((await gateway.error(fill)).data.reason).toBe("page_scripted");
  });
});

describe("a person", () => {
  test("closes the clients with Stop, which the next one is told", async () => {
    const { endpoint, client } = await served();
    await (await overseer(endpoint)).call("view.interrupt");
    await client.closed;
    await expect(LIBRARIES.playwright(endpoint.url)).rejects.toThrow(/bsk: .*Stop/);
    expect(await (await connect(endpoint.url)).targets()).toHaveLength(1);
  });

  test("holds its methods with a pause, and sees its navigations in the view", async () => {
    const { endpoint, client, page } = await served();
    const { peer, call } = await overseer(endpoint);
    await call("view.watch", { timeline: true, client_id: "a", stream: { id: 1, window: 32 } });
    await call("view.pause");
    const opening = page.open(at("/one"));
    expect(await client.targets()).toMatchObject([{ url: "about:blank" }]);
    await call("view.resume");
    await opening;
    const news = () => peer.streamed.map(({ payload }) => Buffer.from(payload)).join("");
    await expect.poll(news).toContain(`"command":"tool.navigate","target":"${at("/one")}"`);
  });

  test("takes over unseen and unhindered, and hands the page back", async () => {
    const { endpoint, client, page } = await served();
    await page.open(at("/one"));
    for (const domain of ["Page", "Network", "Runtime", "Fetch"]) await page.call(`${domain}.enable`);
    const { peer, call } = await overseer(endpoint);
    await call("view.take_over", { client_id: "a", stream: { id: 1, window: 8 } });
    const click = { type: "mousePressed", x: 1, y: 1 };
    expect(await page.refusal("Input.dispatchMouseEvent", click)).toContain("taken_over");
    expect(await page.refusal("Runtime.evaluate", { expression: "1" })).toContain("taken_over");
    const typed = site.add(`<script>console.log("PRIVATE");
      fetch("/echo", { method: "POST", body: "PRIVATE" }).then(() => { document.title = "Sent" })</script>`);
    peer.sendStream("json", 1, JSON.stringify({ open: typed }));
    await expect.poll(() => client.targets()).toMatchObject([{ title: "Sent" }]);
    peer.sendStream("json", 1, JSON.stringify({ hand_back: true }));
    await expect.poll(() => page.value("document.title").catch(String)).toBe("Sent");
    await (await client.page()).call("Runtime.enable");
    expect(JSON.stringify(client.events)).not.toContain("PRIVATE");
  });
});

test("a pool's browser is served, and its lease does not go idle meanwhile", async () => {
  const rig = Rig.forTest();
  await rig.startDaemon(["--session-idle", "1s"]);
  await rig.ok(["pool", "start", "clean", "--size", "1"]);
  const { session_id, url } = await startCdp(rig, ["--pool", "clean"]);
  expect(await (await (await connect(url)).page()).value("new Promise((done) => setTimeout(done, 2500, 1))")).toBe(1);
  expect(await rig.json(["session", "list"])).toMatchObject([{ session_id, state: "active", pool: "clean" }]);
  await rig.ok(["pool", "stop", "clean"]);
});
