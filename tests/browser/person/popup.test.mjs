import { describe, expect, test } from "vitest";
import { useDesk } from "./desk.mjs";

const desk = useDesk();
const badge = () => desk.person.chrome("action.getBadgeText", {});
const browsers = () => desk.json("browsers");

test("it shows each session with its agent and last action, as text", async () => {
  const agent = "<b>ann</b>";
  await desk.json("--agent-id", agent, "navigate", desk.url("letter"));
  const row = desk.person.popup.getByRole("listitem");
  await expect.poll(() => row.innerText()).toMatch(/<b>ann<\/b>\s+navigate · \d/);
  expect(await badge()).toBe("1");

  await row.getByRole("button", { name: "Stop" }).press("Enter");
  await expect.poll(() => row.innerText()).toContain("Stopped");
  await desk.untilGatewayHasHeard("--agent-id", agent);
  expect(await desk.failure("--agent-id", agent, "reload")).toMatchObject({ code: "user_aborted" });

  await row.getByRole("button", { name: "End" }).click();
  await expect.poll(() => desk.json("session", "list")).toEqual([]);
  await expect.poll(badge).toBe("");
});

test("the pause ends a running command and refuses new ones, and the session goes on afterwards", async () => {
  await desk.json("navigate", desk.url("letter"));
  const waiting = desk.failure("wait", "--text", "never shown");
  await desk.untilLastAction("wait");
  const pause = desk.person.popup.getByRole("switch", { name: "Pause all agents" });
  await pause.press("Space");
  const paused = { code: "permission_denied", data: { reason: "paused" } };
  expect(await waiting).toMatchObject(paused);
  expect(await desk.failure("snapshot")).toMatchObject(paused);
  expect(await desk.failure("session", "start")).toMatchObject(paused);
  expect(await badge()).toBe("II");

  await pause.press("Space");
  await expect.poll(badge).toBe("1");
  expect((await desk.json("snapshot")).text).toContain("Dear neighbour");
});

describe("the connection form", () => {
  const status = () => desk.person.status();

  test("a label reaches the gateway and sticks, and sessions outlast the reconnection", async () => {
    const { session_id } = await desk.json("session", "start");
    await desk.person.configure({ Label: "  kitchen " });
    await expect.poll(browsers).toMatchObject([{ label: "kitchen", encrypted: true }]);
    await desk.person.popup.reload();
    expect(await desk.person.popup.getByLabel("Label").inputValue()).toBe("kitchen");
    expect(await desk.json("tab", "list", "--session", session_id, "--scope", "agent")).toMatchObject({ tabs: [{}] });
  });

  test("a bad address is named, and nothing is saved", async () => {
    await desk.person.configure({ Gateway: "http://gate way" });
    expect(await desk.person.popup.getByRole("alert").innerText()).toContain("host:port");
    expect(await status()).toContain(`Encrypted link to 127.0.0.1:${desk.port}`);
  });

  test("a wrong token is told from a missing one, and the right one enrols the browser", async () => {
    const { token } = await desk.json("token", "create", "laptop", "--role", "extension");
    await desk.person.configure({ Gateway: ` ws://127.0.0.1:${desk.port} `, Token: "" });
    await expect.poll(status).toContain("needs a token");
    await desk.person.configure({ Token: "not-the-token-at-all" });
    await expect.poll(status).toContain("does not accept this token");
    expect(await badge()).toBe("!");

    await desk.person.configure({ Token: ` ${token} ` });
    await expect.poll(status).toContain("Encrypted link");
    expect((await desk.json("token", "list")).browsers).toContainEqual(expect.objectContaining({ token: "laptop" }));
    const field = desk.person.popup.getByLabel("Token", { exact: true });
    expect(await field.inputValue()).toMatch(/^•+$/);
  });

  test("a browser whose key is withdrawn stays out until the person enrols it again", async () => {
    const { token } = await desk.json("token", "create", "tablet", "--role", "extension");
    await desk.person.configure({ Token: token, Label: "tablet" });
    await expect.poll(browsers).toContainEqual(expect.objectContaining({ label: "tablet" }));
    await desk.untilGatewayHasHeard("--browser", "tablet");
    const { instance_id } = await desk.json("browser", "forget", "tablet");
    await expect.poll(status).toContain("no longer knows this browser’s key");

    await desk.person.popup.getByRole("button", { name: "Enrol again" }).click();
    await expect.poll(status).toContain("Encrypted link");
    expect((await browsers()).find(({ label }) => label === "tablet").instance_id).not.toBe(instance_id);
  });
});
