import { mkdirSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { AGENT_TOKEN, EXTENSION_TOKEN, Gateway, TOKENS, times } from "../../support/gateway.mjs";

const DAY_MS = 86_400_000;

test("the audit log says who did what, where and with what outcome, and holds nothing secret", async () => {
  const gateway = await Gateway.started();
  const answers = {
    "tool.snapshot": { origin: "https://mail.test", result: { text: "SECRET page" } },
    "tool.click": { error: { code: "not_found", message: "no SECRET button" } },
  };
  const browser = await gateway.browser({ label: "desk", onCall: ({ method }) => answers[method] });
  const { token } = await gateway.ask("token.create", { name: "ann" });
  const session = await gateway.session(browser, "", { token });
  const call = (method, params) => session.request(method, { session_id: session.id, ...params });
  await call("tool.navigate", { url: "https://me:SECRET@bank.test:8443/SECRET?SECRET" });
  await call("tool.fill", { ref: "e1", value: "SECRET typed" });
  await call("tool.snapshot");
  await call("tool.click", { selector: "#SECRET" });
  await gateway.once("bob", "tool.evaluate", { session_id: session.id, expression: "SECRET" });
  expect(await gateway.workerOf(browser)).toMatchObject({ calls: 6, errors: 2, p99_ms: expect.any(Number) });
  await gateway.once("bob", "token.revoke", { name: "ann" });
  await gateway.ask("session.stop_all");

  const hers = { agent: "ann", token: "ann", browser: browser.id, label: "desk", session: session.id };
  expect(gateway.log("audit")).toMatchObject([
    { method: "token.create", token: "local", subject: "ann", outcome: "ok" },
    { ...hers, method: "session.start", outcome: "ok", peer: expect.stringMatching(/^127\.0\.0\.1:/) },
    { ...hers, method: "tool.navigate", origin: "https://bank.test:8443" },
    { ...hers, method: "tool.fill", origin: "https://bank.test:8443" },
    { ...hers, method: "tool.snapshot", origin: "https://mail.test" },
    { ...hers, method: "tool.click", outcome: "not_found" },
    { agent: "bob", token: "shared", method: "tool.evaluate", outcome: "permission_denied" },
    { agent: "bob", method: "token.revoke", outcome: "permission_denied" },
    { token: "local", method: "session.stop_all", subject: session.id },
  ]);
  const everything = gateway.logText("audit") + gateway.logText("daemon");
  for (const secret of ["SECRET", token, AGENT_TOKEN, EXTENSION_TOKEN]) expect(everything).not.toContain(secret);
});

test("calls made just before a stop are in the audit log", async () => {
  const gateway = await Gateway.started();
  const [session, owner] = [await gateway.session(await gateway.browser()), await gateway.local()];
  await session.evaluate("1");
  gateway.pid = undefined;
  await owner.call("daemon.stop");
  await owner.closed;
  expect(gateway.log("audit").map(({ method }) => method)).toContain("tool.evaluate");
});

test("a peer's text can neither forge a line nor reach a terminal as an escape", async () => {
  const gateway = await Gateway.started();
  const forgery = 'x"}\n{"event":"forged"}\r\u001b[2J\u009b2J\u202e';
  const onCall = ({ method }) => (method === "tool.evaluate" ? { origin: `https://${forgery}`, result: 1 } : undefined);
  const browser = await gateway.browser({ label: forgery, onCall });
  const session = await gateway.session(browser);
  await session.evaluate("1");
  await session.request(`session.${forgery}`);
  await gateway.once("bob", `token.${forgery}`);
  await gateway.workerOf(browser);

  const lines = [...gateway.log(), ...gateway.log("audit")];
  expect(lines.filter((line) => JSON.stringify(line).includes("forged"))).toHaveLength(5);
  expect(lines.filter((line) => line.event === "forged")).toEqual([]);
  const shown = lines.flatMap(Object.values).join("");
  for (const control of "\n\r\u001b\u009b\u202e") expect(shown).not.toContain(control);
});

test("logs rotate, and are kept within --log-days and --log-size", async () => {
  const gateway = Gateway.forTest();
  const folder = path.join(gateway.home, "gateway/logs");
  mkdirSync(folder, { recursive: true });
  const daysAgo = (days) => `audit.log.${new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10)}`;
  const [old, recent] = [daysAgo(5), daysAgo(1)];
  for (const name of [old, recent, "notes"]) gateway.write(`gateway/logs/${name}`, "{}\n");
  await gateway.startDaemon([...TOKENS, "--log-days", "3", "--log-size", "1"]);
  const owner = await gateway.local();
  const revoke = (index) => owner.request("token.revoke", { name: `${index}`.padStart(400, "n") });
  await revoke(0);
  expect([old, recent, "notes"].map((name) => readdirSync(folder).includes(name))).toEqual([false, true, true]);

  await Promise.all(times(4000, revoke));
  const sizes = readdirSync(folder)
    .filter((name) => name.startsWith("audit"))
    .map((name) => statSync(path.join(folder, name)).size);
  expect(sizes.length).toBeGreaterThan(4);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1.01 * (1 << 20));
  expect(gateway.logText("audit")).toContain("n3999");
});
