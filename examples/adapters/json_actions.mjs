// An adapter for any chat-completions model that can see a picture and answer in JSON. See docs/routes.md.
const FORMS = `Answer with one JSON object and nothing else. Points are fractions of the picture, from 0 to 1.
{"think": "why", "action": {"kind": "click", "x": 0.5, "y": 0.5}}
{"think": "why", "action": {"kind": "type", "x": 0.5, "y": 0.5, "text": "words", "enter": true}}
{"think": "why", "action": {"kind": "scroll", "dx": 0, "dy": 400}}
{"think": "why", "answer": "the result, once the task is done"}`;

export function request({ task, screenshot_b64, history, last_error, agent }) {
  const lines = [FORMS, `Task: ${task}`, `Done so far: ${history.map(({ tool }) => tool).join(", ") || "nothing"}`];
  if (last_error) lines.push(`Your last answer was unusable: ${last_error}`);
  const content = [
    { type: "text", text: lines.join("\n") },
    { type: "image_url", image_url: { url: `data:image/png;base64,${screenshot_b64}` } },
  ];
  return { model: agent.model, max_tokens: agent.max_tokens, messages: [{ role: "user", content }] };
}

export function parse(reply, { image }) {
  try {
    const { think, action, answer } = JSON.parse(reply.choices[0].message.content);
    if (answer !== undefined) return { think, done: { answer: String(answer) } };
    const point = action.x === undefined ? {} : { x: action.x * image.w, y: action.y * image.h };
    return { think, tool: action.kind, action: { ...action, ...point } };
  } catch {
    return { error: "it was not one JSON object with an action or an answer" };
  }
}
