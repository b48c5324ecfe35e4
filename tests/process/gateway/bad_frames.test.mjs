import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { failure, Gateway } from "../../support/gateway.mjs";
import { EXTENSION_ORIGIN } from "../../support/peers.mjs";

const gateway = Gateway.forSuite();
const latin1 = (text) => Buffer.from(text, "latin1");
const MIB = 1 << 20;

const BAD_TEXTS = {
  "not JSON": "hello",
  truncated: '{"id":"1","method":"system.pi',
  "trailing text": '{"id":"1","method":"system.ping"} x',
  "not UTF-8": '{"id":"1","method":"system.ping","params":{"a":"\xff\xc0"}}',
  "a NUL": '{"id":"1","method":"system.ping"}\0',
  "a list": "[]",
  "a number as id": '{"id":1,"method":"system.ping"}',
  "a long id": `{"id":"${"i".repeat(129)}","method":"system.ping"}`,
  "a repeated key": '{"id":"1","method":"system.ping","\\u006dethod":"daemon.stop"}',
  "result and error": '{"id":"1","result":1,"error":{}}',
  "deep nesting": `{"id":"1","method":"system.ping","params":${"[".repeat(5000)}${"]".repeat(5000)}}`,
};

// Each has a mask of zeros, unless being unmasked is its fault.
const BAD_WEBSOCKET_FRAMES = {
  unmasked: "81027b7d",
  "reserved bits": "c18000000000",
  "an unknown opcode": "838000000000",
  "a stray continuation": "808000000000",
  "a message within a message": "018000000000818000000000",
  "a split ping": "098000000000",
  "a long ping": "89fe007e00000000",
  "a size of 2^64-1": "81ffffffffffffffffff00000000",
};

let browser;
let bystander;
beforeAll(async () => {
  browser = await gateway.browser();
  bystander = await gateway.session(browser);
});
afterEach(async () => {
  expect((await bystander.evaluate("unharmed")).result.value).toBe("unharmed");
  expect((await gateway.status()).crashes).toEqual([]);
});

async function boundAgent() {
  const agent = await gateway.agent("ann");
  await agent.call("tool.snapshot", { session_id: bystander.id });
  return agent;
}

describe.for([
  ["the local socket", () => gateway.local()],
  ["TCP", () => gateway.agent("ann")],
  ["a worker", boundAgent],
])("an agent at %s", ([, connect]) => {
  test("gets an error for each bad line, and is served afterwards", async () => {
    const agent = await connect();
    for (const [fault, text] of Object.entries(BAD_TEXTS)) {
      agent.put(latin1(`${text}\n`));
      expect(await agent.replyTo("0"), fault).toMatchObject(failure("protocol_error"));
    }
    expect(await agent.request("system.ping", [])).toMatchObject(failure("invalid_params"));
    expect(await agent.request("no.such_method")).toMatchObject(failure("unknown_method"));
    expect(await agent.call("system.ping")).toEqual({ pong: true });
  });

  test("is told why a line is too long, and closed", async () => {
    const agent = await connect();
    agent.put(Buffer.alloc(2 * MIB + 1, "["));
    expect(await agent.replyTo("0")).toMatchObject(failure("protocol_error", "too_large"));
    await agent.closed;
  });

  test("that stops within a line runs nothing", async () => {
    const agent = await connect();
    const params = { session_id: bystander.id, expression: "unfinished" };
    agent.socket.end(JSON.stringify({ id: "1", method: "tool.evaluate", params }));
    await agent.closed;
    expect(browser.evaluated).not.toContain("unfinished");
  });
});

describe("a stranger", () => {
  test.for(Object.entries(BAD_TEXTS))("that sends %s is told and closed", async ([, text]) => {
    const [onLine, onWebSocket] = [await gateway.line(), await gateway.webSocket()];
    onLine.put(latin1(`${text}\n`));
    onWebSocket.ws.send(latin1(text), { binary: false });
    await Promise.all([onLine.closed, onWebSocket.closed]);
    expect([onLine.frames, onWebSocket.frames]).toMatchObject([
      [failure("protocol_error")],
      [failure("protocol_error")],
    ]);
  });

  test.for([
    ["400", "GET / HTTP/1.1\r\nno colon\r\n\r\n"],
    ["400", `GET / HTTP/1.1\r\nupgrade: websocket\r\nconnection: upgrade\r\norigin: ${EXTENSION_ORIGIN}\r\n\r\n`],
    ["404", 'POST / HTTP/1.1\r\ncontent-length: 34\r\n\r\n{"id":"1","method":"system.ping"}\n'],
  ])("gets HTTP %s for %j", async ([status, request]) => {
    const { socket, closed } = await gateway.line();
    let response = "";
    socket.removeAllListeners("data").on("data", (bytes) => {
      response += bytes;
    });
    socket.write(request);
    await closed;
    expect(response).toMatch(`HTTP/1.1 ${status}`);
    expect(response).not.toMatch("pong");
  });
});

describe("an extension", () => {
  test.for(Object.entries(BAD_WEBSOCKET_FRAMES))("is closed for %s, admitted or not", async ([, hex]) => {
    const faulty = await gateway.browser();
    const held = (await gateway.session(faulty)).evaluate("hold");
    await gateway.inFlight(faulty, 1);
    for (const peer of [faulty.link, await gateway.webSocket()]) {
      peer.socket.write(Buffer.from(hex, "hex"));
      expect(await peer.closed).toBe(1008);
    }
    expect(await held).toMatchObject(failure("protocol_error", "browser_disconnected", { effect_state: "unknown" }));
  });

  test("is told of each bad message, and keeps its sessions", async () => {
    for (const [fault, text] of Object.entries(BAD_TEXTS)) {
      browser.link.ws.send(latin1(text), { binary: false });
      expect(await browser.link.replyTo("0"), fault).toMatchObject(failure("protocol_error"));
    }
    browser.link.put(Buffer.of(1, 2, 3));
    for (const frame of [
      { id: "unasked", result: 1 },
      { event: "session.window_closed", payload: 7 },
    ])
      browser.link.send(frame);
    await browser.link.call("system.ping");
  });

  test.for([
    ['"result":"\xff"', failure("protocol_error")],
    ['"error":{"code":"made_up","message":"m"}', failure("protocol_error")],
    ['"error":7', failure("protocol_error")],
    ['"result":"\\ud83d"', { result: "\ufffd" }],
    ['"result":1,"id2":"x"', { result: 1 }],
    ['"result":[\n1]', { result: [1] }],
  ])("that answers with %j ends the call at once", async ([rest, reply]) => {
    const held = bystander.evaluate(`hold ${rest}`);
    await expect.poll(() => browser.evaluated).toContain(`hold ${rest}`);
    browser.link.ws.send(latin1(`{"id":"${browser.calls.at(-1).id}",${rest}}`), { binary: false });
    expect(await held).toMatchObject(reply);
  });

  test.for([{ instance_id: "" }, { instance_id: "a\nb" }, { version: 2 }, { browser_key: "abc" }])(
    "whose handshake has %j is refused",
    async (hello) => {
      expect((await gateway.tryBrowser({ hello })).greeting).toMatchObject(failure("protocol_error"));
    },
  );
});
