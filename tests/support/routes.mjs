// A rig for routes, a scripted model, and a page that reports what is done to it.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { json, text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { servePages } from "./pages.mjs";
import { Rig } from "./rig.mjs";

/** Where the page's parts are, on the model's grid. */
export const GRID = { button: [750, 250], field: [250, 250], link: [250, 750] };

const BOARD = `<!doctype html><title>Board</title>
<style>body { margin: 0; width: 300vw; height: 300vh }
  #button, #field, #link { position: fixed; width: 10%; height: 10%; box-sizing: border-box }</style>
<input id=field aria-label=Town style="left: 20%; top: 20%"><button id=button style="left: 70%; top: 20%">Order</button>
<a id=link href="/next" style="left: 20%; top: 70%">Next</a>
<script>
  const tell = (event, detail) => fetch("/told", { method: "POST", body: JSON.stringify({ event, ...detail }) });
  for (const event of ["click", "dblclick", "mouseover"])
    button.addEventListener(event, ({ isTrusted }) => tell(event, { isTrusted, scale: devicePixelRatio }));
  field.addEventListener("keydown", ({ key }) => key === "Enter" && tell("enter", { value: field.value }));
  onscrollend = () => tell("scrolled", { x: scrollX, y: scrollY });
</script>`;

export const toolCall = (name, args = {}, think = "next") =>
  `<think>${think}</think><tool_call>${JSON.stringify({ name, arguments: args })}</tool_call>`;

export class RouteRig extends Rig {
  /** What the page has reported, the requests for pages, and the model's requests. */
  told = [];
  visits = [];
  asked = [];
  /** The model's replies in turn: its text, or a function `(response, body)` that gives it or answers by itself. */
  replies = [];

  static async forTest(flags = []) {
    const rig = new RouteRig();
    Object.assign(rig.env, { DISPLAY: "", WAYLAND_DISPLAY: "", BSK_AGENT_ID: "ann" });
    const page = (headers) => (request, response) => {
      rig.visits.push({ url: request.url, cookie: request.headers.cookie });
      response.writeHead(200, { "content-type": "text/html", ...headers }).end(BOARD);
    };
    rig.site = await servePages({
      "/board": page(),
      "/next": page(),
      "/sign-in": page({ "set-cookie": "who=ann; Max-Age=3600" }),
      "/told": async (request, response) => {
        rig.told.push(JSON.parse(await text(request)));
        response.end();
      },
      "/model": async (request, response) => {
        const body = await json(request);
        rig.asked.push({ body, headers: request.headers });
        const reply = rig.replies.shift();
        const content = await (typeof reply === "function" ? reply(response, body) : reply);
        if (typeof content === "string") response.end(JSON.stringify({ choices: [{ message: { content } }] }));
      },
    });
    rig.board = `${rig.site.origin}/board`;
    onTestFinished(async () => {
      rig.site.close();
      await rig.close();
    });
    await rig.startDaemon(flags);
    return rig;
  }

  writeMethods(content) {
    writeFileSync(path.join(this.home, "browser-methods.toml"), content);
  }

  /** Enables opagent with the scripted model. Each of `agent` and `profile` is more lines for that table. */
  configure({ ladder = ["amux"], top = "", agent = "", profile = "" } = {}) {
    this.writeMethods(`ladder = ${JSON.stringify(ladder)}\n${top}
      [[agent]]\nid = "opagent"\nenabled = true\nsettle_ms = 0\nendpoint = "${this.site.origin}/model"\n${agent}
      [profile.default]\n${profile}`);
  }

  /** A Chrome profile that is signed in to the site. Gives the line of settings that names it. */
  async signedInChrome() {
    await this.launchBrowser({ label: "person", flags: ["--profile", "person"] });
    await this.ok(["navigate", `${this.site.origin}/sign-in`]);
    await this.ok(["browser", "stop", "person"]);
    this.chrome = path.join(this.home, "chrome");
    cpSync(path.join(this.home, "profiles/person"), this.chrome, { recursive: true });
    return `chrome_profile = "${this.chrome}/Default"`;
  }

  route(...args) {
    return this.json(["route", ...args]);
  }

  refusal(...args) {
    return this.error(["route", ...args]);
  }

  events(name) {
    return this.told.filter(({ event }) => event === name);
  }

  /** The records of the browsers that bsk is keeping. */
  launched() {
    const folder = path.join(this.home, "browsers");
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => JSON.parse(readFileSync(path.join(folder, name, "browser.json"), "utf8")));
  }

  killBrowserOf(route) {
    process.kill(this.launched().find(({ instance_id }) => instance_id === route.browser).pid, "SIGKILL");
  }

  /** The text of the model's request at this place in turn. */
  prompt(at) {
    return this.asked.at(at).body.messages[0].content[0].text;
  }
}
