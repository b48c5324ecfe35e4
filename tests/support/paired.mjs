// A paired agent, which has nothing but HTTP.
import http from "node:http";
import { text } from "node:stream/consumers";

export const BEGIN = "═══ BEGIN UNTRUSTED WEB CONTENT ═══";
export const END = "═══ END UNTRUSTED WEB CONTENT ═══";
/** The features of bsk's own extension. */
export const ENFORCING = ["native", "resume", "limits"];

/** Gives `{status, headers, text, json}`. Unlike fetch, it sends only the fields that it is given. */
export function send(url, { token, body, headers, method = body === undefined ? "GET" : "POST", ...options } = {}) {
  return new Promise((resolve, reject) => {
    const fields = { ...(token && { authorization: `Bearer ${token}` }), ...headers };
    http
      .request(url, { method, headers: fields, agent: false, ...options }, async (response) => {
        const content = await text(response);
        const json = response.headers["content-type"] === "application/json" ? JSON.parse(content) : undefined;
        resolve({ status: response.statusCode, headers: response.headers, text: content, json });
      })
      .on("error", reject)
      .end(typeof body === "object" ? JSON.stringify(body) : body);
  });
}

export const exchange = ({ server_url, setup_key }) => send(`${server_url}/connect`, { body: { setup_key } });

export class PairedAgent {
  constructor(pairing, token) {
    Object.assign(this, { pairing, token, url: pairing.server_url });
  }

  /** From what `bsk pair-agent --json` printed. */
  static async connect(pairing) {
    const reply = await exchange(pairing);
    if (reply.status !== 200) throw new Error(`/connect gave ${reply.status}: ${reply.text}`);
    return new PairedAgent(pairing, reply.json.token);
  }

  /** With no limit on its rate, unless `flags` give one. */
  static async pair(rig, name, flags = [], options = {}) {
    const rate = flags.includes("--rate") ? [] : ["--rate", 0];
    return PairedAgent.connect(await rig.json(["pair-agent", "--client", name, ...rate, ...flags], options));
  }

  post(route, body, options) {
    return send(this.url + route, { token: this.token, body, ...options });
  }

  run(command, ...args) {
    return this.post("/command", { command, args });
  }

  async status(command, ...args) {
    return (await this.run(command, ...args)).status;
  }

  /** The text of a command that must succeed. */
  async ok(command, ...args) {
    const reply = await this.run(command, ...args);
    if (reply.status !== 200) throw new Error(`${command} gave ${reply.status}: ${reply.text}`);
    return reply.text;
  }

  /** Gives the tab's id. */
  async open(...url) {
    return JSON.parse(await this.ok("newtab", ...url)).tabId;
  }
}

/** The options of a scripted browser that keeps each session's tabs. */
export function withTabs({ features = ENFORCING, onCall, ...options } = {}) {
  const owners = new Map();
  const tabsOf = (session) => [...owners.keys()].filter((tab) => owners.get(tab) === session);
  const answer = ({ method, params }) => {
    const tabs = tabsOf(params.session_id);
    if (method === "tool.tab_create")
      return { result: { tab_id: owners.set(owners.size + 1, params.session_id).size } };
    if (method === "tool.tab_list") return { result: { tabs: tabs.map((tab_id) => ({ tab_id, scope: "agent" })) } };
    if (method === "tool.session_stop" && params.release) return { result: { released_tabs: tabs.length } };
  };
  return { features, onCall: (frame) => onCall?.(frame) ?? answer(frame), ...options };
}

/** The indented lines of the block that `bsk pair-agent` prints, as one script. */
export const scriptOf = (block) =>
  block
    .split("\n")
    .filter((line) => line.startsWith("    "))
    .join("\n");
