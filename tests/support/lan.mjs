// Hosts in network namespaces of their own, joined by a switch in yet another. Nothing in them can reach the machine's
// own network, and they end with the processes that hold them.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { Gateway, IS_ROOT } from "./gateway.mjs";
import { BSK } from "./rig.mjs";

export const CAN_MAKE_LAN = IS_ROOT && spawnSync("unshare", ["--net", "ip", "link"]).status === 0;

class Host extends Gateway {
  async boot() {
    this.holder = spawn("unshare", ["--net", "sh", "-c", "echo; exec cat"]);
    await once(this.holder.stdout, "data");
    this.ip("link set lo up");
    return this;
  }

  get #enter() {
    return ["--target", `${this.holder.pid}`, "--net"];
  }

  ip(...commands) {
    execFileSync("nsenter", [...this.#enter, "ip", "-batch", "-"], { input: commands.join("\n") });
  }

  start(args, { program = BSK, ...options } = {}) {
    return super.start([...this.#enter, program, ...args], { ...options, program: "nsenter" });
  }

  /** Runs an ES module's text here. */
  node(source) {
    return this.start(["--input-type=module", "--eval", source], { program: process.execPath, timeout: 0 });
  }

  close() {
    return super.close().finally(() => this.holder.stdin.end());
  }
}

export class Lan {
  #hosts = [];

  static async create() {
    const lan = new Lan();
    lan.switch = await lan.host();
    lan.switch.ip("link add name switch up type bridge");
    return lan;
  }

  /** A host with only loopback, or with these addresses on the switch. */
  async host(...addresses) {
    const host = await new Host().boot();
    this.#hosts.push(host);
    if (addresses.length === 0) return host;
    host.cable = `cable${this.#hosts.length}`;
    this.switch.ip(`link add name ${host.cable} up master switch type veth peer name eth0 netns ${host.holder.pid}`);
    host.ip(
      ...addresses.map((one) => `address add ${one} dev eth0${one.includes(":") ? " nodad" : ""}`),
      "link set eth0 up",
    );
    return host;
  }

  /** While it is cut off, the host's packets vanish and neither end is told. */
  setReachable(host, reachable) {
    this.switch.ip(`link set ${host.cable} ${reachable ? "master switch" : "nomaster"}`);
  }

  async close() {
    await Promise.all(this.#hosts.map((host) => host.close()));
  }
}
