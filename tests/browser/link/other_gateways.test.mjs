// Gateways that a real one cannot be made to imitate: older, newer, false or gone.
import { once } from "node:events";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { useDesk } from "../person/desk.mjs";

const desk = useDesk({ headless: true });
const TOKEN = "a-token-for-these-tests";
const status = () => desk.person.status();
const windowIds = async () => (await desk.person.chrome("windows.getAll")).map(({ id }) => id);

/** Points the browser at a gateway that answers each handshake with `reply`. */
async function connectTo(reply, token) {
  const server = http.createServer((_request, response) => response.end());
  const sockets = new WebSocketServer({ server });
  const gateway = {
    heard: [],
    send: (frame) => [...sockets.clients].at(-1).send(JSON.stringify(frame)),
    close() {
      server.close().closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
    },
  };
  sockets.on("connection", (socket) =>
    socket.on("message", (message) => {
      const frame = JSON.parse(message);
      gateway.heard.push(frame);
      if (frame.method) socket.send(JSON.stringify({ id: frame.id, ...reply }));
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(gateway.close);
  await desk.person.configure({ Gateway: `127.0.0.1:${server.address().port}`, Token: token });
  return gateway;
}

async function startSession(gateway) {
  await expect.poll(() => gateway.heard).not.toEqual([]);
  gateway.send({ id: "start", method: "tool.session_start", params: { session_id: "abcd" } });
  const started = () => gateway.heard.find(({ id }) => id === "start")?.result.agent_window_id;
  await expect.poll(started).toBeDefined();
  return started();
}

test.each([
  ["cannot encrypt", { result: { protocol_version: "1.2" } }, "cannot encrypt, so the token was not sent"],
  ["lacks the key", { result: { noise: Buffer.alloc(48, 9).toString("base64") } }, "could not prove"],
  [
    "refuses in its own words",
    { error: { code: "protocol_error", message: "<i>No</i>" } },
    "refused this browser: <i>No</i>",
  ],
])("with a token, a gateway that %s is told nothing in clear", async (_what, reply, shown) => {
  const gateway = await connectTo(reply, TOKEN);
  await expect.poll(status).toContain(shown);
  await expect.poll(() => gateway.heard.length).toBeGreaterThan(1);
  for (const { params } of gateway.heard) expect(Object.keys(params)).toEqual(["noise"]);
});

test.each([
  [{ result: { protocol_version: "1.5", min_compatible_protocol: "1.5" } }, "(1.5 ≠ 1.2)"],
  [{ error: { code: "version_too_old", message: "needs 2.0" } }, "(needs 2.0)"],
])("the reply %j is shown as a clash of versions", async (reply, detail) => {
  await connectTo(reply, "");
  await expect.poll(status).toContain(`version does not fit this extension’s ${detail}`);
});

test("a gateway that cannot resume is served in clear, and its sessions end with the link", async () => {
  const gateway = await connectTo({ result: { protocol_version: "1.2" } }, "");
  const windowId = await startSession(gateway);
  expect(gateway.heard[0].params).not.toHaveProperty("browser_key");
  expect(await status()).toContain("is not encrypted");
  gateway.send({ id: "new", method: "tool.teleport", params: { session_id: "abcd" } });
  await expect.poll(() => gateway.heard.find(({ id }) => id === "new")?.error.code).toBe("unknown_method");

  gateway.close();
  await expect.poll(status).toContain("Nothing answers at 127.0.0.1");
  await expect.poll(windowIds).not.toContain(windowId);
});

test("sessions end after a minute without a link, even if the service worker restarts meanwhile", async () => {
  const gateway = await connectTo({ result: { protocol_version: "1.2", features: ["resume"] } }, "");
  const windowId = await startSession(gateway);
  gateway.close();
  await expect.poll(status).toContain("Nothing answers");
  expect(await windowIds()).toContain(windowId);

  // Moving the stored time of the loss spares the test that minute.
  await desk.person.popup.evaluate("chrome.storage.session.set({ linkLostAtMs: Date.now() - 59_000 })");
  await desk.person.stopServiceWorker();
  await expect.poll(windowIds).not.toContain(windowId);
});

// A real gateway answers the two on different connections, where their order cannot be seen.
test("a recording's stop is answered before the wait that it ends", async () => {
  const gateway = await connectTo({ result: { protocol_version: "1.2" } }, "");
  await startSession(gateway);
  const answered = () => gateway.heard.map(({ id }) => id).filter((id) => id?.startsWith("record_"));
  const ask = (id, params) => gateway.send({ id, method: `tool.${id}`, params: { session_id: "abcd", ...params } });
  ask("record_start", { url: "about:blank", trace_version: 3 });
  await expect.poll(answered).toHaveLength(1);
  ask("record_await");
  ask("record_stop");
  await expect.poll(answered).toEqual(["record_start", "record_stop", "record_await"]);
  expect(gateway.heard.filter(({ error }) => error)).toEqual([]);
});
