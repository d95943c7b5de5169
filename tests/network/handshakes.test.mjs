import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { waitUntil, startApp, startSite } from "../support/index.mjs";
import {
  clickAndHold,
  renderReviewPage,
  serveScript,
  visitSite,
} from "./bank.mjs";

const app = await startApp({ after });

const DELETE_URL = `"ws://" + location.host + "/live?action=delete&id=7"`;
const OPEN_SOCKET = `new WebSocket(${DELETE_URL})`;
const routesBySender = {
  "the page": { "/": renderReviewPage(OPEN_SOCKET) },
  "the prototype's constructor": {
    "/": renderReviewPage(`new WebSocket.prototype.constructor(${DELETE_URL})`),
  },
  "a cross-site frame": {
    "/": renderReviewPage(
      `document.body.append(Object.assign(document.createElement("iframe"), { src: "//localhost:" + location.port + "/frame" }))`,
    ),
    "/frame": `<script>${OPEN_SOCKET}</script>`,
  },
  "a worker": {
    "/": renderReviewPage(`new Worker("/worker.js")`),
    "/worker.js": serveScript(OPEN_SOCKET),
  },
  "a shared worker": {
    "/": renderReviewPage(`new SharedWorker("/worker.js")`),
    "/worker.js": serveScript(OPEN_SOCKET),
  },
};

for (const [sender, routes] of Object.entries(routesBySender)) {
  test(`a state-changing handshake from ${sender} is held until it is approved`, async (t) => {
    const site = await startSite(t, routes);
    const agent = await visitSite(t, app, site);
    await agent.run({ click: "#go" });
    const card = await agent.waitForCard();
    assert.match(card.requests[0].url, /action=delete/);
    assert.equal(site.sockets.length, 0);
    await app.operator.approve(card);
    await waitUntil(() => site.sockets.length, "the handshake");
    assert.equal(site.sockets.length, 1);
  });
}

test("an accepted handshake is the response to its submit", async (t) => {
  const site = await startSite(t, {
    "/": renderReviewPage(`${OPEN_SOCKET}.onopen = () => say("Received")`),
  });
  const agent = await visitSite(t, app, site);
  const { run, card } = await clickAndHold(agent);
  await app.operator.approve(card);
  assert.equal((await agent.waitForEnd(run)).status, "completed");
});

test("a denied handshake fails like a refused connection", async (t) => {
  const onclick = `${OPEN_SOCKET}.onclose = ({ code, target }) => say("Closed " + code + " " + target.readyState)`;
  const site = await startSite(t, { "/": renderReviewPage(onclick) });
  const agent = await visitSite(t, app, site);
  const { run, card } = await clickAndHold(agent);
  await app.operator.deny(card);
  await agent.waitForEnd(run);
  await agent.runOrThrow({ waitFor: { text: "Closed 1006 3" } });
  assert.equal(site.sockets.length, 0);
});

test("a socket with a token in its URL opens with no card and behaves like a native one", async (t) => {
  const onclick = `class Channel extends WebSocket {}
    const socket = new Channel("/socket?token=Zx81kQp07LmN4vB2c9RtY6wE&EIO=4", ["chat"]);
    socket.binaryType = "arraybuffer";
    const values = [socket instanceof Channel, socket.readyState, socket.url.slice(0, 3)];
    try { socket.send("ping") } catch (error) { values.push(error.name) }
    try { new WebSocket("ftp://localhost/") } catch (error) { values.push(error.name) }
    socket.onopen = function () { this.send("ping") };
    socket.addEventListener("message", ({ data }) => { values.push(socket.protocol, data.byteLength); socket.close(4000, "user left") });
    socket.onclose = ({ code, reason, wasClean }) => say([...values, code, reason, wasClean].join())`;
  const site = await startSite(t, {
    "/": renderReviewPage(onclick),
    "WS /socket": (_, socket) => socket.send(Buffer.of(1, 2, 3)),
  });
  const agent = await visitSite(t, app, site);
  await agent.runOrThrow({
    click: "#go",
    expect: {
      text: "true,0,ws:,InvalidStateError,SyntaxError,chat,3,4000,user left,true",
    },
  });
  assert.deepEqual(await agent.listCards(), []);
});

const REASON = `{"action":"delete","id":7}`;
for (const [decision, expectedReason] of Object.entries({
  approve: REASON,
  deny: "",
})) {
  test(`a state-changing closing reason is held, and the socket closes on ${decision}`, async (t) => {
    const site = await startSite(t, {
      "/": renderReviewPage(
        `socket.close(4000, '${REASON}')`,
        "const socket = await connect()",
      ),
    });
    const agent = await visitSite(t, app, site);
    const closed = once(site.sockets[0], "close");
    const { card } = await clickAndHold(agent);
    assert.equal(site.sockets[0].readyState, site.sockets[0].OPEN);
    await app.operator[decision](card);
    assert.deepEqual((await closed).map(String), ["4000", expectedReason]);
  });
}
