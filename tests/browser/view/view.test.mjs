// `bsk view` in a real browser, on sessions in another.
import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { Gateway } from "../../support/gateway.mjs";
import { servePages } from "../../support/pages.mjs";
import { until } from "../../support/rig.mjs";
import { launchViewer, startView, Viewer } from "../../support/view.mjs";
import { coloured, controls, FRAME, row, SIGN_IN } from "./site.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";
const gateway = new Gateway();
let pages, driven, browser, viewer, page, id, asBob;

const inSession = (...words) => [...asBob, "--session", id, ...words];
const bob = (...words) => gateway.json(inSession(...words));
const evaluate = async (expression) => (await bob("evaluate", expression)).value;
const sees = (text, where = page) => where.getByText(text).first().waitFor();
const open = (name) => bob("navigate", `${pages.origin}/${name}`);
const startSession = async (...flags) => (await gateway.json([...flags, "session", "start", "--share"])).session_id;
const remote = async (name, ...flags) => gateway.remote(await gateway.ok(["token", "create", name, ...flags]));

async function handBack() {
  await viewer.button("Hand back").click();
  await viewer.button("Take over").waitFor();
}

async function otherViewer(flags, options) {
  // One who sees every session could answer that request, which would then wait for them.
  await slow.unattended;
  const view = await startView(gateway, flags);
  const other = await Viewer.open(browser, view.url, options);
  onTestFinished(() => other.context.close().then(() => void view.child.kill()));
  return other;
}

/** These two wait out a limit of the product's, so they begin first and run beside the other tests. */
const slow = {};

async function vanish() {
  const session_id = await startSession();
  const owner = await gateway.local();
  await owner.call("view.take_over", { session_id, client_id: "silent", stream: { id: 1, window: 1 } });
  return gateway.json(["--session", session_id, "snapshot"]);
}

beforeAll(async () => {
  gateway.env.BSK_AGENT_ID = "ann";
  pages = await servePages({
    "/red": coloured("#f00", MARKUP.replace("<", "&lt;")),
    "/blue": coloured("#00f", "blue"),
    "/sign-in": SIGN_IN,
    "/frame": FRAME,
  });
  pages.add(controls(`${pages.otherOrigin}/frame`), "/controls");
  await gateway.startDaemon([]);
  [driven, browser] = await Promise.all([gateway.launchBrowser(), launchViewer()]);
  slow.vanished = vanish();
  // The view below has an agent's token, and so is shown neither of these sessions.
  slow.unattended = gateway.json(["--session", await startSession(), "request-help", "--prompt", "Sign in"]);
  asBob = await remote("bob");
  id = await startSession(...asBob);
  viewer = await Viewer.open(browser, (await startView(gateway, asBob)).url);
  page = viewer.page;
});

beforeEach(() => viewer.show(`session/${id}`));

afterEach(() => expect(viewer.faults).toEqual([]));

afterAll(async () => {
  await browser?.close();
  pages?.close();
  await gateway.close();
});

test("the grid has the agent's own sessions, live, with titles as text, and a filter", async () => {
  await viewer.show("");
  await open("red");
  const cards = page.getByRole("listitem");
  await sees(MARKUP, cards);
  expect(await cards.count()).toBe(1);
  expect(await cards.innerText()).toContain(`bob in main · ${id}`);
  await expect.poll(() => viewer.colour(cards.locator("canvas"))).toBe("red");
  await open("blue");
  await expect.poll(() => viewer.colour(cards.locator("canvas"))).toBe("blue");
  expect(await page.getByRole("link", { name: "Gateway" }).count()).toBe(0);

  await page.getByLabel("Filter sessions").fill("nobody");
  await sees("No session matches");
  await page.getByLabel("Filter sessions").fill("BOB main");
  await cards.getByRole("link").press("Enter");
  await expect.poll(() => viewer.colour()).toBe("blue");
});

test("the filter finds a title whose card has never been in view", async () => {
  await open("sign-in");
  await page.getByRole("link", { name: "Sessions", exact: true }).click();
  await page.getByLabel("Filter sessions").fill("tea");
  await sees("No session matches");
  await open("blue");
  await page.getByLabel("Filter sessions").fill("");
  await page.getByLabel("Filter sessions").fill("blue");
  await sees("1 of 1 session");
  await page.getByLabel("Filter sessions").fill("");
});

test("the timeline names targets and failures, the worker's too, and holds no value", async () => {
  await open("sign-in");
  await bob("snapshot");
  const marked = (kind) => page.locator(kind).waitFor({ state: "attached" });
  await Promise.all([marked(".mark:not(.point)"), bob("fill", "@e2", "--value", "opensesame-42")]);
  await Promise.all([marked(".mark.point"), bob("click", "#user")]);
  await gateway.error(inSession("click", "#absent", "--timeout", "50ms"));
  await gateway.error(inSession("navigate", "file:///nowhere"));
  const timeline = page.getByRole("region", { name: "Timeline" });
  await sees('@e2 textbox "Password"', timeline);
  await expect
    .poll(() => timeline.locator(".failed").allInnerTexts())
    .toEqual([expect.stringContaining("restricted tab url"), expect.stringMatching(/selector not found.*#absent/s)]);
  expect(await timeline.innerText()).not.toContain("opensesame");
});

test("a pause holds commands until it ends, and Stop fails the one under way", async () => {
  await viewer.button("Pause").click();
  await sees("Paused by bob");
  expect(await gateway.error(inSession("snapshot", "--timeout", "50ms"))).toMatchObject({
    data: { reason: "session_paused", effect_state: "none" },
  });
  const held = evaluate("6 * 7");
  await sees("running…");
  await viewer.button("Resume").click();
  expect(await held).toBe(42);

  const waiting = gateway.error(inSession("wait", "--text", "never"));
  await sees("wait…");
  await viewer.button("Stop").click();
  await viewer.button("Stop the agent").click();
  expect((await waiting).code).toBe("user_aborted");
  expect((await gateway.error(inSession("reload"))).code).toBe("user_aborted");
});

test("taking over gives the keyboard, paste, an input method, the mouse, lists, files, dialogs and the wheel", async () => {
  await open("controls");
  await viewer.takeOver();
  await viewer.click(...row(20));
  await page.keyboard.type("wrong");
  await page.keyboard.press("Control+a");
  await page.keyboard.type("Teaa");
  await page.keyboard.press("Backspace");
  await viewer.context.grantPermissions(["clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText(" pasted "));
  await page.keyboard.press("Control+v");
  const devtools = await viewer.context.newCDPSession(page);
  await devtools.send("Input.imeSetComposition", { text: "ちゃ", selectionStart: 2, selectionEnd: 2 });
  await devtools.send("Input.insertText", { text: "茶" });

  await viewer.click(...row(220));
  await page.getByRole("option", { name: "Sencha" }).click();

  await viewer.click(60, 80);
  const buffer = Buffer.alloc(300_000, "tea");
  await viewer.button("Files").setInputFiles({ name: "menu.txt", mimeType: "text/plain", buffer });
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await viewer.click(...row(120));
  await sees("Your <b>name</b>?");
  await page.getByLabel("Your answer").fill("Ada");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await page.mouse.move(...(await viewer.placeOf(28, 287)));
  await page.mouse.down();
  await page.mouse.move(...(await viewer.placeOf(400, 287)));
  await page.mouse.up();
  await page.mouse.wheel(0, 300);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Enter");
  await viewer.button("Take over").waitFor();

  const state = `(async () => [text.value, window.chosen, file.files[0]?.name, (await file.files[0]?.text())?.length,
    ask.value, range.value, scrollY > 0])()`;
  await expect
    .poll(() => evaluate(state))
    .toEqual(["Tea pasted 茶", "Sencha", "menu.txt", 300_000, "Ada", "100", true]);

  await bob("fill", "#text", "--value", "coffee");
  const logs = async () => JSON.stringify([await bob("console"), await bob("network")]);
  await expect.poll(logs).toMatch(/"coffee".*red\?coffee/);
  expect(await logs()).not.toMatch(/wrong|Tea/);
});

test("taking over gives tabs and an address bar, and a reload of the view keeps the controls", async () => {
  await open("controls");
  await viewer.takeOver();
  await viewer.click(40, 178);
  await expect.poll(() => viewer.colour()).toBe("blue");
  await viewer.button("Close blue").click();
  await expect.poll(() => viewer.colour()).toBe("red");

  await page.reload();
  const address = page.getByLabel("Address");
  await viewer.button("Hand back").waitFor();
  await address.fill("file:///nowhere");
  await address.press("Enter");
  await sees("Only http: and https: addresses");
  await address.fill(`${new URL(pages.origin).host}/blue`);
  await address.press("Enter");
  await expect.poll(() => viewer.colour()).toBe("blue");
  await viewer.button("Back").click();
  await expect.poll(() => viewer.colour()).toBe("red");
  await handBack();
  expect((await bob("tab", "list", "--scope", "agent")).tabs).toMatchObject([{ title: "Controls" }]);
});

test("leaving the screen hands back at once", async () => {
  await viewer.takeOver();
  await page.getByRole("link", { name: "All sessions" }).click();
  expect((await bob("snapshot", "--timeout", "10s")).effects).toMatchObject([{ kind: "handed_back" }]);
});

test("on a phone a finger taps and scrolls, and nothing is wider than the screen", async () => {
  await open("controls");
  const phone = await otherViewer([...asBob, "--session", id], {
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    isMobile: true,
  });
  await phone.takeOver();
  await phone.page.touchscreen.tap(...(await phone.placeOf(...row(20))));
  await phone.button("Type in the page").tap();
  await phone.page.keyboard.insertText("chai");
  const devtools = await phone.context.newCDPSession(phone.page);
  for (const [type, down] of [
    ["touchStart", 600],
    ["touchMove", 400],
    ["touchMove", 200],
  ]) {
    const [x, y] = await phone.placeOf(600, down);
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] });
  }
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  expect(await phone.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await phone.button("Hand back").click();
  await phone.button("Take over").waitFor();
  await expect.poll(() => evaluate("[text.value, scrollY > 0]")).toEqual(["chai", true]);
});

test("while an operator has taken over, the agent can neither act, read nor watch, and is told afterwards", async () => {
  await open("red");
  const operator = await otherViewer([...(await remote("olga", "--role", "operator")), "--session", id]);
  const underWay = gateway.error(inSession("wait", "--text", "never"));
  await sees("wait…");
  await operator.takeOver();
  expect((await underWay).data.reason).toBe("taken_over");
  expect(await gateway.error(inSession("reload"))).toMatchObject({
    message: expect.stringContaining("olga has taken this session over"),
    data: { reason: "taken_over", effect_state: "none" },
  });
  expect((await gateway.error(inSession("text", "--timeout", "50ms"))).data.reason).toBe("taken_over");

  await sees("olga has taken this session over");
  await operator.page.getByLabel("Address").fill(`${pages.origin}/blue`);
  await operator.page.keyboard.press("Enter");
  await expect.poll(() => operator.colour()).toBe("blue");
  expect([await viewer.colour(), await page.getByLabel("Address").inputValue()]).toEqual(["red", ""]);
  await viewer.button("Take over").click();
  await sees("Wait until they hand it back");

  const reading = bob("snapshot");
  await sees("running…", operator.page);
  await operator.button("Hand back").click();
  expect((await reading).effects).toEqual([{ kind: "handed_back", message: expect.stringContaining("olga") }]);
  await expect.poll(() => viewer.colour()).toBe("blue");
});

test("a viewer who stops reading holds one picture, and then gets the latest straight from the worker", async () => {
  await open("red");
  await expect.poll(() => viewer.colour()).toBe("red");
  const peer = await gateway.local();
  const pictures = () => peer.streamed.filter(({ kind }) => kind === "bytes");
  await peer.call("view.pictures", { session_id: id, stream: { id: 1, window: 1 } });
  await until("the first picture has come", () => pictures().length > 0);
  await open("blue");
  peer.sendStream("json", 1, "{}");
  await expect.poll(() => viewer.colour()).toBe("blue");
  expect(pictures()).toHaveLength(1);
  // A picture does not need the supervisor.
  process.kill(gateway.pid, "SIGSTOP");
  peer.sendStream("credit", 1);
  await until("the second picture has come", () => pictures().length === 2).finally(() =>
    process.kill(gateway.pid, "SIGCONT"),
  );
  expect(pictures()[1].payload).not.toEqual(pictures()[0].payload);
  peer.close();
});

test("a video shows what the session did", async () => {
  const file = path.join(gateway.home, "session.webm");
  expect((await gateway.error(inSession("video", "stop"))).data.reason).toBe("no_video");
  await open("red");
  await expect.poll(() => viewer.colour()).toBe("red");
  const { width } = await bob("video", "start");
  expect((await gateway.error(inSession("video", "start"))).data.reason).toBe("video_running");
  await open("blue");
  await expect.poll(() => viewer.colour()).toBe("blue");
  await bob("video", "stop", "--out", file);

  const player = await browser.newPage();
  onTestFinished(() => player.close());
  const played = await player.evaluate(
    async (base64) => {
      const video = Object.assign(document.createElement("video"), { src: `data:video/webm;base64,${base64}` });
      const drawn = new OffscreenCanvas(1, 1).getContext("2d");
      const next = (event) =>
        new Promise((resolve, reject) => Object.assign(video, { [event]: resolve, onerror: reject }));
      await next("onloadeddata");
      const colours = [];
      // The last frame lasts half a second.
      for (const [time, frameBegins] of [
        [0.001, 0],
        [video.duration, video.duration - 0.501],
      ]) {
        video.currentTime = time;
        await next("onseeked");
        // The frame from before a seek can outlast its event.
        for (let isSought = false; !isSought; await new Promise((resume) => setTimeout(resume))) {
          const frame = new VideoFrame(video);
          drawn.drawImage(frame, 0, 0, 1, 1);
          isSought = frame.timestamp / 1e6 >= frameBegins;
          frame.close();
        }
        const [red, , blue] = drawn.getImageData(0, 0, 1, 1).data;
        colours.push(red > blue ? "red" : "blue");
      }
      return { width: video.videoWidth, colours };
    },
    readFileSync(file, "base64"),
  );
  expect(played).toEqual({ width, colours: ["red", "blue"] });
});

test("a request that nobody could answer says what to run, and a viewer who falls silent hands back", async () => {
  expect(await slow.unattended).toMatchObject({
    outcome: "timed_out",
    unattended: true,
    note: expect.stringMatching(/run `bsk view --session [a-z]{4}`/),
  });
  expect((await slow.vanished).effects).toMatchObject([{ kind: "handed_back" }]);
});

test("a viewer has no controls, and sees the gateway's workers, calls and audit log", async () => {
  const vera = await otherViewer(await remote("vera", "--role", "viewer"));
  await expect.poll(() => vera.page.getByRole("listitem").count()).toBe(3);
  await vera.show(`session/${id}`);
  await vera.picture.waitFor();
  expect(await vera.button("Take over").count()).toBe(0);
  await sees("also watched by vera");

  await vera.page.getByRole("link", { name: "Gateway" }).click();
  const panel = (name) => vera.page.getByRole("region", { name });
  await sees(/\d MB/, panel("Workers"));
  await vera.page.getByRole("img", { name: /^\d\d+ calls and [1-9]\d* errors/ }).waitFor();
  await panel("Audit log").getByLabel("Agent").fill("olga");
  await panel("Audit log").getByLabel("Method").fill("take_over");
  await expect
    .poll(() => panel("Audit log").locator("tbody td:nth-child(3)").allInnerTexts())
    .toEqual(["view.take_over.stream", "view.take_over"]);
  await panel("Audit log").getByLabel("Method").fill("pictures.stream");
  await expect.poll(() => panel("Audit log").locator("tbody td:nth-child(4)").allInnerTexts()).toEqual(["ok"]);
  expect(vera.faults).toEqual([]);
});

test("the view comes back by itself, controls included, after a worker and the daemon restart", async () => {
  await open("red");
  await viewer.takeOver();
  const takeOvers = () => gateway.log("audit").filter(({ method }) => method === "view.take_over").length;
  const restarts = {
    blue: () => gateway.killWorker({ id: driven.instance_id }),
    red: () => gateway.killAndRestart([]),
  };
  for (const [colour, restart] of Object.entries(restarts)) {
    await gateway.status();
    const before = takeOvers();
    await restart();
    await until("the view has taken the controls up again", () => takeOvers() > before);
    await viewer.button("Hand back").waitFor();
    await page.getByLabel("Address").fill(`${pages.origin}/${colour}`);
    await page.keyboard.press("Enter");
    await expect.poll(() => viewer.colour()).toBe(colour);
  }
  await handBack();
});

test("ending the session from the view leaves a page that says so", async () => {
  await viewer.button("Stop").click();
  await viewer.button("End the session").click();
  await sees("This session has ended");
  await page.getByRole("link", { name: "See all sessions" }).click();
  await sees("bob has no sessions");
});
