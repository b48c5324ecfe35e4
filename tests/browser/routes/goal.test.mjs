// The goal loop, with a scripted model and a real page.
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../support/rig.mjs";
import { GRID, RouteRig, toolCall } from "../../support/routes.mjs";

const ANSWER = toolCall("answer", { content: "Done" });
const read = (file) => JSON.parse(readFileSync(file, "utf8"));

async function started(settings) {
  const rig = await RouteRig.forTest();
  rig.configure({ ladder: ["amux", "cua"], profile: "allow_cua = true", ...settings });
  rig.first = (await rig.route("start", rig.board)).route;
  return rig;
}

test("the request is one user message, with the history on the grid and the last mistake", async () => {
  const rig = await started({ agent: 'api_key_env = "MODEL_KEY"' });
  rig.replies = [
    toolCall("wait", { seconds: 0 }),
    toolCall("scroll", { direction: "down" }),
    toolCall("type", { coords: [250, 250], content: "Łódź", press_enter_after: 1 }),
    toolCall("new_tab"),
    ANSWER,
  ];
  const task = JSON.stringify({ task: "Go {tools}", agent: "opagent" });
  expect((await rig.refusal("goal", task)).message).toContain("api_key_env");
  const { stdout, stderr } = await rig.bsk(["route", "goal", task], { env: { MODEL_KEY: "key-1" } });
  expect([stdout, stderr.match(/^step \d/gm).length]).toEqual(["Done\n", 5]);

  const { body, headers } = rig.asked[0];
  const picture = { type: "image_url", image_url: { url: expect.stringMatching(/^data:image\/png;base64,iVBOR/) } };
  const content = [
    { type: "text", text: expect.stringContaining("Instruction: 'Go {tools}'.\nNone\nStep 1:\n") },
    picture,
  ];
  expect(body).toEqual({
    model: "OpAgent-32B-Q4",
    temperature: 0,
    max_tokens: 1024,
    messages: [{ role: "user", content }],
  });
  expect(headers.authorization).toBe("Bearer key-1");
  const [, tools] = rig.prompt(0).match(/<tools>\n(.*)\n<\/tools>\n<image>\n/s);
  expect([JSON.parse(tools).length, JSON.stringify(JSON.parse(tools), null, 2)]).toEqual([15, tools]);
  expect(rig.prompt(4).replace(/\[2[45]\d, 2[45]\d\]/, "[X, Y]")).toContain(`Step 1:
<think>Executing scroll action</think><tool_call>{"name": "scroll", "arguments": {"direction": "down", "distance": 300}}</tool_call>
Step 2:
<think>Executing type action</think><tool_call>{"name": "type", "arguments": {"coords": [X, Y], "content": "Łódź", "press_enter_after": 1}}</tool_call>
Your last reply could not be used: a route has one tab.
Step 3:`);

  writeFileSync(path.join(rig.home, "prompt.txt"), "\ufeffDo {task}\r\n{history}\r\n");
  rig.configure({ agent: `history_steps = 0\nprompt_template = "${rig.home}/prompt.txt"` });
  rig.replies = [toolCall("wait", { seconds: 0 }), ANSWER];
  await rig.route("goal", "it");
  expect(rig.prompt(-1)).toBe("Do it\nNone");
});

test("replies are read as models write them", async () => {
  const rig = await started();
  const message = (fields) => (response) => void response.end(JSON.stringify({ choices: [{ message: fields }] }));
  const call = '{"name": "answer", "arguments": {"content": "a } \\" b"}}';
  for (const reply of [
    `<|im_start|>assistant\n[Start thinking]why[End thinking] {not json} ${call}<|im_end|>`,
    `<think>why</think>{"step": ${call}`,
    message({ content: `<tool_call>${call}`, reasoning_content: "why" }),
    message({ content: null, reasoning_content: `<think>why</think>${call}` }),
  ]) {
    rig.replies = [reply];
    const { answer, trajectory } = await rig.route("goal", "Say");
    expect([answer, read(trajectory).steps[0].think]).toEqual(['a } " b', "why"]);
  }
});

test("slow, malformed and failing endpoints end the goal with an ending, on the same rung", async () => {
  const rig = await started({ agent: "timeout_s = 1" });
  const raw = (status, body) => (response) => void response.writeHead(status).end(body);
  const cases = [
    [[() => {}], { code: "timeout", data: { status: 502 } }],
    [
      [raw(500, "no \u001b[2J model")],
      { code: "protocol_error", message: expect.stringContaining('500: "no \\u001b[2J model"') },
    ],
    [[(response) => void response.destroy()], { data: { status: 502 } }],
    [[raw(200, "x".repeat(2 << 20))], { data: { status: 502 } }],
    [
      [raw(200, "<html>"), raw(200, "{".repeat(500_000))],
      { ok: false, steps: 2, last_error: "the reply holds no tool call" },
    ],
    [
      [toolCall("click"), toolCall("click", { coords: [9000, 5] })],
      { last_error: expect.stringContaining("not on the screenshot") },
    ],
    [[toolCall("goto", { url: "javascript:button.click()" })], { reason: "an action failed", status: 422 }],
    [["", toolCall("wait", { seconds: 0 }), ""], { reason: "the goal was not met within 3 steps" }],
  ];
  for (const [replies, expected] of cases) {
    rig.replies = replies;
    const result = await rig.refusal("goal", "Order it", "--max-steps", 3);
    expect(result).toMatchObject(expected);
    const { trajectory, route } = result.data ?? result;
    expect(read(trajectory)).toMatchObject({ ok: false, done: false, finished_at: expect.any(String) });
    expect(route.backend).toBe("amux");
  }
  expect(rig.events("click")).toEqual([]);
});

test("a goal shows its steps as they happen, keeps others waiting, and writes its ending on Ctrl-C", async () => {
  const rig = await started();
  for (const last of [() => {}, toolCall("wait", { seconds: 30 })]) {
    rig.asked = [];
    rig.replies = [toolCall("hover", { coords: GRID.button }), last];
    const goal = rig.start(["--json", "route", "goal", "Wait"]);
    await expect.poll(() => rig.asked.length === 2 && goal.output.stderr).toContain('step 1: {"kind":"hover"');
    expect(await rig.route("status")).toMatchObject({ running: true, pending: true });
    goal.child.kill("SIGINT");
    const { code, data } = JSON.parse((await goal.done).stdout);
    expect([code, read(data.trajectory).reason]).toEqual(["cancelled", "the goal was cancelled"]);
  }
});

test("a change of rung between steps is recorded, and the model sees the new one before it acts", async () => {
  const rig = await started();
  const killThenWait = async () => {
    rig.killBrowserOf(rig.first);
    await expect.poll(() => rig.ok(["browsers"])).not.toContain(rig.first.browser);
    return toolCall("wait", { seconds: 0 });
  };
  rig.replies = [killThenWait, toolCall("click", { coords: GRID.button }), ANSWER];
  const { trajectory } = await rig.route("goal", "Order it");
  expect(read(trajectory).steps.map(({ backend }) => backend)).toEqual(["amux", "cua", "cua"]);
  await expect.poll(() => rig.events("click")).toHaveLength(1);
});

test("a trajectory keeps no typed text, old ones go, and its report is inert", async () => {
  const rig = await started();
  const old = path.join(rig.home, "routes/goals/2001.json");
  mkdirSync(path.dirname(old));
  writeFileSync(old, "{}");
  utimesSync(old, 1e9, 1e9);
  const planted = `<img src=/board?planted><script>document.title = "ran"</script>`;
  rig.replies = [
    toolCall("click", { coords: GRID.button }, `hunter2 comes later ${planted}`),
    toolCall("type", { coords: GRID.field, content: "hunter2" }, "type hunter2"),
    toolCall("answer", { content: planted }),
  ];
  const { stdout, stderr } = await rig.bsk(["--json", "route", "goal", `Sign in with hunter2 ${planted}`]);
  const { trajectory } = JSON.parse(stdout);
  const html = readFileSync(await rig.ok(["route", "report", "--out", `${rig.home}/report.html`]), "utf8");
  expect(stderr + html + readFileSync(trajectory, "utf8")).not.toContain("hunter2");
  expect([statSync(trajectory).mode & 0o777, existsSync(old)]).toEqual([0o600, false]);

  await rig.route("navigate", rig.site.add(html));
  const script = `(() => { const [mark, image] = [".point", "img"].map((s) => document.querySelector(s).getBoundingClientRect());
    return [document.title, [...document.images].map((i) => i.naturalWidth > 0), document.body.innerText.split(${JSON.stringify(planted)}).length - 1,
      Math.round((mark.x + mark.width / 2 - image.x) / image.width * 100), Math.round((mark.y + mark.height / 2 - image.y) / image.height * 100)] })()`;
  expect((await rig.route("action", "eval", "--script", script)).value).toEqual([
    "Goal report",
    [true, true, true],
    4,
    75,
    25,
  ]);
});

test("an owner's adapter is a module or any executable, and can bring no script", async () => {
  const rig = await started({ agent: `adapter = "${ROOT}/examples/adapters/json_actions.mjs"` });
  rig.replies = ['{"think": "there", "action": {"kind": "click", "x": 0.75, "y": 0.25}}', '{"answer": "Done"}'];
  expect((await rig.route("goal", "Order it")).answer).toBe("Done");
  await expect.poll(() => rig.events("click")).toHaveLength(1);

  const adapter = path.join(rig.home, "adapter");
  rig.configure({ agent: `adapter = "${adapter}"` });
  for (const [parse, expected] of [
    [`echo '{"done": {"answer": "ok"}}'`, '"answer": "ok"'],
    [`echo '{"action": {"kind": "eval", "script": "button.click()"}}'`, "an agent has no action"],
    ["echo words", "is not a JSON object"],
    ["echo broken >&2; exit 3", "the adapter ended with status 3: broken"],
  ]) {
    writeFileSync(adapter, `#!/bin/sh\nif [ "$1" = request ]; then cat; else ${parse}; fi\n`);
    chmodSync(adapter, 0o700);
    rig.replies = ["anything"];
    expect((await rig.bsk(["--json", "route", "goal", "Go"])).stdout).toContain(expected);
  }
  expect(rig.asked.at(-1).body).toMatchObject({
    op: "request",
    step: { task: "Go", url: rig.board, history: [], agent: { id: "opagent" } },
  });
});
