// One agent's page floods the browser while another agent works on another site. `make bench PARTS=floods` shows how fast.
import { once } from "node:events";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { serveFloods, times } from "../../support/floods.mjs";
import { needsChromium, Rig } from "../../support/rig.mjs";
import { debuggingPortOf, inServiceWorker } from "../page/support/devtools.mjs";

const rig = Rig.forSuite({ browser: { args: ["--disable-popup-blocking", "--remote-debugging-port=0"] } });
const as = (agent, ...words) => rig.json(["--agent-id", agent, ...words]);
function inExtension(script) {
  needsChromium("debugger API");
  return inServiceWorker(debuggingPortOf(rig.browser.profile), script);
}
let floods;
let pages;

beforeAll(async () => {
  floods = await serveFloods();
  pages = floods.pages;
});
afterEach(() => as("loud", "session", "stop", "--all"));
afterAll(() => floods.close());

const loudLines = async () => (await as("loud", "console")).entries.map(({ text }) => text);

/** Has the loud agent's page run the script, and the calm agent work until that is over. */
async function workThrough(script) {
  let isOver = false;
  const over = pages.add((_, response) => {
    isOver = true;
    response.end();
  });
  await as("calm", "navigate", "--share", pages.otherOrigin);
  const page = pages.add(`<script>flood = async () => { ${script}; fetch("${over}") }</script>`);
  await as("loud", "navigate", "--share", page);
  await as("loud", "evaluate", "void setTimeout(flood, 100)");
  // Alerts are answered only while a command runs.
  const waiting = rig.start(["--agent-id", "loud", "wait", "--text", "never shown", "--timeout", "100s"]);

  for (let round = 1, roundsLeft = 2; roundsLeft > 0; round++, roundsLeft -= isOver ? 1 : 0) {
    await as("calm", "click", "button");
    expect((await as("calm", "snapshot")).text).toContain(`button "${round}"`);
  }
  waiting.child.kill("SIGINT");
  await waiting.done;
}

test("a line keeps its own place", async () => {
  const page = pages.add(`<script>\nfunction greet() { console.log("hello") }\ngreet()</script>`);
  await as("loud", "navigate", "--share", page);
  const [entry] = (await as("loud", "console", "--include-stack")).entries.filter(({ text }) => text === "hello");
  expect(entry).toMatchObject({
    url: page,
    line: 2,
    stack_trace: [{ function_name: "greet", url: page, line: 2 }],
  });
});

test("a worker's lines and the browser's own are each kept once", async () => {
  needsChromium("console lines of its own for failed requests");
  await as("loud", "navigate", "--share", pages.origin);
  const script = `console.log("first"); ${floods.inWorker("console.log('second')")}; await fetch("/absent")`;
  await as("loud", "evaluate", `(async () => { ${script} })()`);
  const notFound = async () => (await as("loud", "console")).entries.filter(({ url }) => url?.endsWith("/absent"));
  await expect.poll(notFound).toHaveLength(1);
  expect((await loudLines()).filter((text) => !text.includes("404"))).toEqual(["first", "second"]);
  expect(await notFound()).toHaveLength(1);
});

test("10,000 lines from a worker, of which the last are kept", async () => {
  await workThrough(floods.inWorker(times(10_000, `console.log("line", i)`)));
  await expect.poll(loudLines).toContain("line 9999");
  expect((await as("loud", "console", "--limit", "200")).truncated).toBe(true);
});

test.for([
  ["fetch", 250],
  ["xhr", 250],
  ["images", 250],
  ["markup", 250],
  ["document", 250],
  ["scripts", 250],
  ["beacons", 250],
  ["frames", 15],
  ["worker-fetch", 250],
])("a flood of %s, of which each request is made", async ([kind, count]) => {
  floods.asked.clear();
  await as("loud", "navigate", "--share", pages.origin);
  await as("loud", "evaluate", `(async () => { ${floods.scripts[kind](count)} })()`, "--timeout", "90s");
  await expect.poll(() => floods.asked.size).toBe(count);
});

test("a failure at the start of a flood is reported, and the record says that it is cut", async () => {
  const page = pages.add(`<button onclick='get("/absent"); ${times(200, 'get("/empty")')}'>Go</button><script>
    function get(url) { const request = new XMLHttpRequest(); request.open("GET", url, false); request.send() }</script>`);
  await as("loud", "navigate", "--share", page);
  const { effects } = await as("loud", "click", "button", "--timeout", "90s");
  expect(effects).toMatchObject([{ kind: "request_failed", url: `${pages.origin}/absent`, http_status: 404 }]);
  const { entries, truncated } = await as("loud", "network", "--limit", "200");
  expect([entries.length, truncated]).toEqual([200, true]);
});

test("only a page that floods is made to wait for the browser, which leaves no line in its console", async () => {
  await inExtension(`globalThis.waits = 0;
    chrome.debugger.onEvent.addListener((_, __, { message }) => message?.text?.includes("waits for") && waits++)`);
  const waitsAfter = async (script) => {
    await as("loud", "navigate", "--share", pages.add("<link rel=icon href=data:,>"));
    await as("loud", "evaluate", `(async () => { ${script} })()`, "--timeout", "90s");
    return inExtension("waits");
  };
  expect(await waitsAfter(`${floods.scripts.xhr(50)}; ${floods.scripts.history(5)}`)).toBe(0);
  // Under 1,000 pass freely, and then 32 between two waits.
  const waits = await waitsAfter(floods.scripts.sending(4000));
  expect(waits).toBeGreaterThan(0);
  expect(waits).toBeLessThan(4000 / 32);
  expect(await loudLines()).toEqual([]);
});

test("a loop of history changes gets no further than the browser alone lets it", async () => {
  needsChromium("silent limit on history changes");
  await as("loud", "navigate", "--share", pages.origin);
  const { value } = await as(
    "loud",
    "evaluate",
    `${floods.scripts.history(5000)}; location.search`,
    "--timeout",
    "90s",
  );
  expect(Number(value.slice(1))).toSatisfy((last) => last > 100 && last < 400);
});

test("what is paced looks to the page as it did", async () => {
  await as("loud", "navigate", "--share", pages.origin);
  const script = `(async () => {
    class Feed extends EventSource {}
    const [feed, socket] = [new Feed("/events?1"), ${floods.socket}];
    const { data } = await new Promise((done) => feed.addEventListener("message", done));
    feed.close();
    const picture = Object.assign(new Image(), { src: "/picture" });
    return [data, feed instanceof Feed, socket.constructor === WebSocket, WebSocket.OPEN, picture.getAttribute("src")];
  })()`;
  expect((await as("loud", "evaluate", script)).value).toEqual(["0", true, true, 1, "/picture"]);
});

test("a socket's messages stop the record of requests, until the next action", async () => {
  needsChromium("events for a socket's messages");
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => server.close());
  await once(server, "listening");
  server.on("connection", (socket) =>
    socket.on("message", () => {
      for (let i = 100; i > 0; i--) socket.send(String(i));
    }),
  );
  const feed = `const socket = new WebSocket("ws://127.0.0.1:${server.address().port}");
    socket.onopen = () => socket.send("more");
    socket.onmessage = ({ data }) => data === "1" && setTimeout(() => socket.send("more"), 20);
    await new Promise((done) => setTimeout(done, 5000))`;
  await workThrough(feed);
  await expect.poll(loudLines).toContainEqual(expect.stringContaining("stopped recording requests"));
  await as("loud", "evaluate", "fetch('/empty?after').then(() => 0)");
  const { entries, truncated } = await as("loud", "network");
  expect([entries.at(-1).url, truncated]).toEqual([`${pages.origin}/empty?after`, true]);
});

test("a frame loads 128 pictures at a time, and all of them in the end", async () => {
  await inExtension(`globalThis.begun = 0; globalThis.countPicture = () => void begun++;
    chrome.webRequest.onBeforeRequest.addListener(countPicture, { urls: ["*://*/held?*"] })`);
  onTestFinished(() => inExtension("chrome.webRequest.onBeforeRequest.removeListener(countPicture)"));
  let held = [];
  pages.add((_, response) => (held ? held.push(response) : response.end()), "/held");
  await as("loud", "navigate", "--share", pages.origin);
  const picture = `Object.assign(new Image(), { src: "/held?" + i, onerror: () => ended++ })`;
  await as("loud", "evaluate", `ended = 0; ${times(190, picture)}; 0`);
  await expect.poll(() => held.length).toBeGreaterThan(0);
  await expect.poll(() => inExtension("begun")).toBeGreaterThanOrEqual(128);
  await as("loud", "snapshot");
  expect(await inExtension("begun")).toBe(128);
  for (const response of held) response.end();
  held = undefined;
  await as("loud", "wait", "--fn", "ended === 190");
});

test("a click that the browser delivers seconds late counts, and is not sent again", async () => {
  await as("loud", "navigate", "--share", pages.origin);
  const delayInput = `{
    const send = chrome.debugger.sendCommand;
    let late;
    chrome.debugger.sendCommand = async (target, command, params) => {
      if (command.startsWith("Input.")) await (late ??= new Promise((done) => setTimeout(done, 3500)));
      if (params?.type === "mouseReleased") chrome.debugger.sendCommand = send;
      return send(target, command, params);
    };
  }`;
  await inExtension(delayInput);
  await as("loud", "click", "button");
  expect((await as("loud", "snapshot")).text).toContain('button "1"');
});

test("100,000 console lines, of which the last are kept", async () => {
  needsChromium("way to pause a page's console events");
  await workThrough(times(100_000, `console.log("line", i)`));
  await expect.poll(loudLines).toContain("line 99999");
});

test("the browser's own messages, which are recorded again afterwards", async () => {
  needsChromium("console lines of its own for failed requests");
  await workThrough(times(1500, `Object.assign(document.createElement("input"), { type: "date", value: "x" + i })`));
  const afterFailedRequest = () => as("loud", "evaluate", "fetch('/absent').then(() => 0)").then(loudLines);
  await expect.poll(afterFailedRequest).toContainEqual(expect.stringContaining("status of 404"));
});

test.for([
  ["uncaught errors", times(20_000, "reportError(new Error(i))")],
  ["dialogs", times(100, "alert(i)")],
])("a flood of %s", ([, script]) => workThrough(script));

test("a flood of pop-ups, of which the session keeps 50", async () => {
  needsChromium("flag that lets pop-ups through");
  await workThrough(times(60, `open("/empty")`));
  await expect.poll(async () => (await as("loud", "tab", "list", "--scope", "agent")).tabs).toHaveLength(1 + 50);
  const { effects } = await as("loud", "evaluate", "void open('/empty')");
  expect(effects).toContainEqual({ kind: "popup_closed", message: expect.stringContaining("closed at once") });
});
