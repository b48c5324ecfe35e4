import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { failure, Gateway } from "../../support/gateway.mjs";

const TAKEN = failure("permission_denied", "instance_taken");
const UNKNOWN = failure("permission_denied", "unknown_key");
const newKey = () => randomBytes(32).toString("hex");
const firstContact = (gateway, options) => gateway.browser({ encrypt: true, key: newKey(), ...options });
const comeBack = async (gateway, { id, key }) => (await gateway.tryBrowser({ id, token: key, encrypt: true })).greeting;

test("once a browser has a key, nobody else can be that browser, across restarts too", async () => {
  const gateway = await Gateway.started();
  const [browser, neighbour] = [await firstContact(gateway), await firstContact(gateway)];
  expect(browser.greeting.result.enrolled).toBe(true);
  const expectNoImpostor = async () => {
    for (const claim of [
      {},
      { encrypt: true },
      { encrypt: true, key: newKey() },
      { encrypt: true, token: neighbour.key },
    ])
      expect((await gateway.tryBrowser({ id: browser.id, ...claim })).greeting).toMatchObject(TAKEN);
  };
  await expectNoImpostor();
  expect(await browser.link.call("system.ping")).toEqual({ pong: true });
  await gateway.stopDaemon();
  await gateway.startDaemon();
  await expectNoImpostor();
  expect(await comeBack(gateway, browser)).toHaveProperty("result.enrolled", true);
});

test("a browser that missed the answer to its first contact may offer the same key again", async () => {
  const gateway = await Gateway.started();
  const { id, key } = await firstContact(gateway);
  expect((await firstContact(gateway, { id, key })).greeting.result.enrolled).toBe(true);
});

test("a key is neither taken nor accepted in clear, and is no agent's token", async () => {
  const gateway = await Gateway.started();
  expect((await firstContact(gateway, { encrypt: false })).greeting.result.enrolled).toBe(false);
  const { id, key } = await firstContact(gateway);
  expect((await gateway.tryBrowser({ id, token: key })).greeting).toMatchObject(
    failure("permission_denied", "bad_token"),
  );
  expect((await gateway.agent("ann", { token: key, encrypt: true })).greeting).toMatchObject(UNKNOWN);
});

test("a browser with no key cannot be displaced by the holder of another token", async () => {
  const gateway = await Gateway.started();
  const { token } = await gateway.ask("token.create", { name: "guests", role: "extension" });
  const { id } = await gateway.browser();
  expect((await gateway.tryBrowser({ id, token })).greeting).toMatchObject(TAKEN);
});

test("forgetting a browser withdraws its key, ends its sessions and frees its id", async () => {
  const gateway = await Gateway.started();
  const browser = await firstContact(gateway, { label: "desk" });
  await gateway.session(browser);
  expect(await gateway.ask("browser.forget", { browser: "desk" })).toEqual({ instance_id: browser.id });
  await browser.link.closed;
  expect([browser.sessions.size, await gateway.sessionIds()]).toEqual([0, []]);
  expect(await comeBack(gateway, browser)).toMatchObject(UNKNOWN);
  expect((await firstContact(gateway, { id: browser.id })).greeting.result.enrolled).toBe(true);
});

test("a key falls with the token that earned it, and the owner's own does not", async () => {
  const gateway = await Gateway.started([]);
  const { token } = await gateway.ask("token.create", { name: "desks", role: "extension" });
  const enrolled = await gateway.ask("browser.enrol");
  const earned = await firstContact(gateway, { token });
  const { link } = await gateway.browser({ id: earned.id, token: earned.key, encrypt: true });
  await gateway.ask("token.revoke", { name: "desks" });
  await link.closed;
  expect(await comeBack(gateway, earned)).toMatchObject(UNKNOWN);
  expect((await gateway.tryBrowser({ token })).greeting).toMatchObject(failure("permission_denied", "bad_token"));
  expect(await comeBack(gateway, { id: enrolled.instance_id, key: enrolled.browser_key })).toHaveProperty("result");
});
