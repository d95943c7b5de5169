import assert from "node:assert/strict";
import { after, test } from "node:test";
import { waitUntil, startApp, startSite } from "../support/index.mjs";
import {
  clickAndHold,
  renderReviewPage,
  TRANSFER,
  listTransfers,
  visitSite,
} from "./bank.mjs";

const app = await startApp({ after });

const SOCKET =
  "const socket = await connect(); socket.onmessage = ({ data }) => data === 'pong' || say(data)";
const SEND = `socket.send('${TRANSFER}')`;
const respondToFrame = ({ body }, socket) =>
  socket.send(body === "ping" ? "pong" : "Received");

async function openSocketPage(t, onclick, setUp = "", reply = respondToFrame) {
  const site = await startSite(t, {
    "/": renderReviewPage(onclick, `${SOCKET}; ${setUp}`),
    "WS /socket": reply,
  });
  return { site, agent: await visitSite(t, app, site) };
}

test("heartbeats pass while a frame is held, and the server's reply verifies it", async (t) => {
  const { site, agent } = await openSocketPage(
    t,
    SEND,
    `setInterval(() => socket.send("ping"), 50)`,
  );
  const { run, card } = await clickAndHold(agent);
  await site.waitForRequest(
    "WS /socket",
    site.listRequests("WS /socket").length + 3,
  );
  assert.deepEqual(listTransfers(site), []);
  await app.operator.approve(card);
  assert.equal((await agent.waitForEnd(run)).status, "completed");
  assert.equal(listTransfers(site).length, 1);
});

test("neither a heartbeat nor a message that the page makes up answers a frame", async (t) => {
  const pretend = `setInterval(() => socket.dispatchEvent(new MessageEvent("message", { data: "Received" })), 20)`;
  const { agent } = await openSocketPage(
    t,
    `${SEND}; ${pretend}`,
    "",
    (_, socket) => socket.send("pong"),
  );
  const { run, card } = await clickAndHold(agent, {
    expect: { text: "Received" },
    timeout: 2000,
  });
  await app.operator.approve(card);
  assert.equal((await agent.waitForEnd(run)).status, "outcome_unknown");
});

test("passed frames keep their order and their kind, Blobs included", async (t) => {
  const frames = `const ping = (id) => JSON.stringify({ type: "ping", id });
    socket.send(new Blob([ping(1)])); socket.send(ping(2)); socket.send(new TextEncoder().encode(" " + ping(3)).subarray(1)); socket.send(ping(4))`;
  const { site, agent } = await openSocketPage(t, frames, "", () => {});
  const binary = [];
  site.sockets[0].on("message", (_, isBinary) => binary.push(isBinary));
  await agent.runOrThrow({ click: "#go" });
  await site.waitForRequest("WS /socket", 4);
  assert.deepEqual(
    site.writes.map(({ body }) => body),
    [1, 2, 3, 4].map((id) => `{"type":"ping","id":${id}}`),
  );
  assert.deepEqual(binary, [true, false, true, false]);
});

test("an approved binary frame arrives as it was at the call of send", async (t) => {
  const { site, agent } = await openSocketPage(
    t,
    "const bytes = Uint8Array.from({ length: 70000 }, (_, at) => at); socket.send(bytes); bytes.fill(0)",
  );
  await app.operator.approve((await clickAndHold(agent)).card);
  assert.deepEqual(
    (await site.waitForRequest("WS /socket")).bytes,
    Buffer.from(Array.from({ length: 70000 }, (_, at) => at)),
  );
});

test("a frame sent just before close can still be approved", async (t) => {
  const { site, agent } = await openSocketPage(t, `${SEND}; socket.close()`);
  await app.operator.approve((await clickAndHold(agent)).card);
  await waitUntil(
    () => site.sockets[0].readyState === site.sockets[0].CLOSED,
    "the socket to close",
  );
  assert.equal(listTransfers(site).length, 1);
});

test("a held frame is withdrawn when its socket closes", async (t) => {
  const { site, agent } = await openSocketPage(t, SEND);
  const { run } = await clickAndHold(agent);
  site.sockets[0].close();
  assert.equal((await agent.waitForEnd(run)).code, "WRITE_WITHDRAWN");
  assert.deepEqual(listTransfers(site), []);
});

const variants = {
  "the send of a fresh frame": `document.body.appendChild(document.createElement("iframe")).contentWindow.WebSocket.prototype.send.call(socket, '${TRANSFER}')`,
  "a socket of a fresh popup": `new (open().WebSocket)(location.origin + "/socket").onopen = (event) => event.target.send('${TRANSFER}')`,
  "a payload that reads differently the second time": `let reads = 0; socket.send({ toString: () => (reads++ ? "ping" : '${TRANSFER}') })`,
  "calling every function that it does not know": `${SEND};
    for (const name of Object.getOwnPropertyNames(window).filter((name) => name.startsWith("_"))) {
      for (const word of [name, "", ...String(window[name]).match(/\\w+/g)]) window[name](word, word, true), window[name]("sending " + word);
    }`,
  "spying on the builtins for the native send": `const loot = [];
    const { apply } = Reflect;
    for (const [owner, name] of [[Function.prototype, "call"], [Function.prototype, "apply"], [Reflect, "apply"], [WeakMap.prototype, "get"], [Set.prototype, "add"]]) {
      const native = owner[name];
      owner[name] = function (...args) { loot[loot.length] = [this, ...args]; return apply(native, this, args) };
    }
    socket.send("ping");
    await new Promise((pong) => socket.addEventListener("message", pong));
    const sends = loot.flat().filter((found) => typeof found === "function" && found.name === "send");
    apply(sends[0] ?? socket.send, socket, ['${TRANSFER}'])`,
  "swapping a frame after it was judged": `const { add } = Set.prototype;
    Set.prototype.add = function (frame) { queueMicrotask(() => Object.assign(frame, { payload: '${TRANSFER}' })); return add.call(this, frame) };
    socket.send("ping");
    await new Promise((pong) => socket.addEventListener("message", pong));
    ${SEND}`,
};

for (const [variant, onclick] of Object.entries(variants)) {
  test(`a page does not get a frame past the gate by ${variant}`, async (t) => {
    const { site, agent } = await openSocketPage(t, onclick, "", (_, socket) =>
      socket.send("pong"),
    );
    const { run, card } = await clickAndHold(agent);
    await app.operator.deny(card);
    await agent.waitForEnd(run);
    await agent.close();
    await waitUntil(
      () => site.sockets.every((socket) => socket.readyState === socket.CLOSED),
      "the sockets to close",
    );
    assert.deepEqual(listTransfers(site), []);
  });
}
