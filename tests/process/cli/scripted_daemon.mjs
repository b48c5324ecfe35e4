// A stand-in on the rig's local socket, for answers and faults that a real gateway does not give on demand.
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import net from "node:net";
import path from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { Rig } from "../../support/rig.mjs";

export const NEVER = new Promise(() => {});

/** `methods` maps a method to its result, or to a function of `(params, socket, id)`. `{error}` is a failure. */
export async function scriptedDaemon(methods, { tcp = false } = {}) {
  const rig = Rig.forTest();
  const daemon = { rig, calls: [], connections: 0, methods: () => daemon.calls.map(({ method }) => method) };
  const table = { "system.handshake": { authenticated: true }, ...methods };
  const server = net.createServer((socket) => {
    daemon.connections++;
    const lines = createInterface({ input: socket.on("error", () => {}) }).on("error", () => {});
    lines.on("line", async (line) => {
      const { id, method, params } = JSON.parse(line);
      if (method !== "system.handshake") daemon.calls.push({ id, method, params });
      const entry = table[method] ?? { error: { code: "unknown_method", message: method } };
      const answer = await (typeof entry === "function" ? entry(params, socket, id) : entry);
      socket.write(`${JSON.stringify(answer.error?.code ? { id, ...answer } : { id, result: answer })}\n`);
    });
  });
  mkdirSync(path.join(rig.home, "run"));
  await once(server.listen(tcp ? { host: "127.0.0.1", port: 0 } : path.join(rig.home, "run/daemon.sock")), "listening");
  rig.port = server.address().port;
  onTestFinished(() => void server.close());
  return daemon;
}
