// The Windows zip under Wine, unpacked and at home in a folder with an awkward name.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { Gateway, TOKENS } from "../support/gateway.mjs";
import { openLine } from "../support/peers.mjs";
import { ROOT, until } from "../support/rig.mjs";
import { VERSION } from "../support/user.mjs";

const WINDOWS_ZIP = path.join(ROOT, `build/packages/bsk-${VERSION}-windows-x64.zip`);

export const windowsPath = (unixPath) => `Z:${unixPath.replaceAll("/", "\\")}`;

export class WineGateway extends Gateway {
  #commands = 0;

  constructor() {
    super();
    const awkward = `${this.home} O'Brien 张三 🙂`;
    renameSync(this.home, awkward);
    this.home = awkward;
    this.socket = path.join(awkward, "run/daemon.sock");
    execFileSync("unzip", ["-q", WINDOWS_ZIP, "-d", awkward]);
    for (const entry of readdirSync(path.join(awkward, "bsk")))
      renameSync(path.join(awkward, "bsk", entry), path.join(awkward, entry));
    Object.assign(this.env, { BSK_HOME: windowsPath(awkward), BSK_SYSTEM_SOCKET: "", BSK_BROWSER: "" });
  }

  static forTest() {
    const gateway = new WineGateway();
    onTestFinished(() => gateway.close());
    return gateway;
  }

  static forSuite(flags = TOKENS) {
    const gateway = new WineGateway();
    beforeAll(() => gateway.startDaemon(flags));
    afterAll(() => gateway.close());
    return gateway;
  }

  // Wine leaves its own stderr open in every process that it starts, so that one cannot be a pipe.
  start(args, { program = windowsPath(path.join(this.home, "bin/bsk.exe")), ...options } = {}) {
    const errors = path.join(this.home, `stderr-${this.#commands++}`);
    const shell = ["-c", 'exec wine "$@" 2>"$0"', errors, program, ...args];
    const run = super.start(shell, { ...options, program: "sh" });
    const done = run.done.then((result) => {
      const stderr = readFileSync(errors, "utf8");
      return { ...result, stderr, all: result.stdout + stderr };
    });
    return { ...run, done };
  }

  /** The local endpoint's `{port, token}`. */
  get endpoint() {
    return JSON.parse(readFileSync(this.socket, "utf8"));
  }

  async local() {
    const { port, token } = this.endpoint;
    const peer = this.keep(await openLine({ port }));
    peer.put(token);
    return peer;
  }

  /** The ids of every process in this Wine installation. They are not the host's. */
  async pids() {
    const list = await this.ok(["/c", "wmic process get ProcessId"], { program: "cmd" });
    return list.replaceAll("\0", "").match(/\d+/g).map(Number);
  }

  /** The host's id for the process that runs this installation's copy of a program. */
  hostPidOf(name) {
    const program = windowsPath(path.join(this.home, "bin", name));
    const runsIt = (pid) =>
      existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(program);
    return readdirSync("/proc").map(Number).filter(Boolean).find(runsIt);
  }

  async kill(pid) {
    this.doomed.add(pid);
    await this.ok(["/f", "/pid", pid], { program: "taskkill" });
    await until(`process ${pid} has ended`, async () => !(await this.pids()).includes(pid));
  }

  async close() {
    // The inherited check would look for this id among the host's processes.
    this.pid = undefined;
    await super.close();
  }
}
