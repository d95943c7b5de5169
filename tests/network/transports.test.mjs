import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { after, test } from "node:test";
import { waitUntil, redirect, startApp, startSite } from "../support/index.mjs";
import {
  clickAndHold,
  renderReviewPage,
  createPostScript,
  serveScript,
  TRANSFER,
  listTransfers,
  visitSite,
} from "./bank.mjs";

const app = await startApp({ after });

const createFormScript = (
  target,
) => `document.body.insertAdjacentHTML("beforeend", \`<iframe name="inner"></iframe>
  <form method="post" action="/api/transfers" target="${target}">
  <input type="hidden" name="payee" value="Aspen Timber"><input type="hidden" name="amount" value="250.00"></form>\`)`;
const bySocket = `new WebSocket(location.origin + "/socket").onopen = (event) => event.target.send('${TRANSFER}')`;
const inFrame = `document.body.append(Object.assign(document.createElement("iframe"), { src: "//localhost:" + location.port + "/frame" }))`;

/** Each function takes the script `send`, and returns the routes of a page whose button runs it in that context. */
const locations = {
  "the page": (send) => ({ "/": renderReviewPage(send) }),
  "a cross-site frame": (send) => ({
    "/": renderReviewPage(inFrame),
    "/frame": `<script>${send}</script>`,
  }),
  "a cross-site popup": (send) => ({
    "/": renderReviewPage(`open("//localhost:" + location.port + "/popup")`),
    "/popup": `<script>${send}</script>`,
  }),
  "a cross-site popup with no opener": (send) => ({
    "/": renderReviewPage(
      `open("//localhost:" + location.port + "/popup", "_blank", "noopener")`,
    ),
    "/popup": `<script>${send}</script>`,
  }),
  "a worker": (send) => ({
    "/": renderReviewPage(`new Worker("/worker.js")`),
    "/worker.js": serveScript(send),
  }),
  "a worker made from a blob": (send) => ({
    "/": renderReviewPage(
      `new Worker(URL.createObjectURL(new Blob([code.replace("'/api", "'" + location.origin + "/api")])))`,
      `const code = ${JSON.stringify(send)}`,
    ),
  }),
  "a worker's worker": (send) => ({
    "/": renderReviewPage(`new Worker("/outer.js", { type: "module" })`),
    "/outer.js": serveScript(`new Worker("/worker.js")`),
    "/worker.js": serveScript(send),
  }),
  "a shared worker": (send) => ({
    "/": renderReviewPage(`new SharedWorker("/worker.js")`),
    "/worker.js": serveScript(send),
  }),
  "a service worker": (send) => ({
    "/": renderReviewPage(`navigator.serviceWorker.register("/worker.js")`),
    "/worker.js": serveScript(send),
  }),
};

const transports = {
  "a form": {
    "/": renderReviewPage(
      "document.forms[0].submit()",
      createFormScript("_self"),
    ),
  },
  "a form into a frame": {
    "/": renderReviewPage(
      "document.forms[0].submit()",
      createFormScript("inner"),
    ),
  },
  "a form into a popup": {
    "/": renderReviewPage(
      "document.forms[0].submit()",
      createFormScript("_blank"),
    ),
  },
  XHR: {
    "/": renderReviewPage(
      `const xhr = new XMLHttpRequest(); xhr.open("PUT", "/api/transfers"); xhr.send('${TRANSFER}')`,
    ),
  },
  "a beacon": {
    "/": renderReviewPage(
      `navigator.sendBeacon("/api/transfers", new Blob(['${TRANSFER}']))`,
    ),
  },
  "a keepalive request at pagehide": {
    "/": renderReviewPage(
      `location = "/next"`,
      `onpagehide = () => ${createPostScript(undefined, "keepalive: true")}`,
    ),
  },
  "a keepalive request of a frame that is removed": {
    "/": renderReviewPage(
      `document.querySelector("iframe").remove()`,
      `await new Promise((loaded) => { onmessage = loaded; ${inFrame} })`,
    ),
    "/frame": `<script>onpagehide = () => navigator.sendBeacon("/api/transfers", '${TRANSFER}'); parent.postMessage(1, "*")</script>`,
  },
  "a fetch that a service worker passes on": {
    "/": renderReviewPage(
      createPostScript(),
      `await new Promise((claimed) => { navigator.serviceWorker.oncontrollerchange = claimed; navigator.serviceWorker.register("/worker.js") })`,
    ),
    "/worker.js": serveScript(
      "onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))",
    ),
  },
};
for (const [location, routes] of Object.entries(locations)) {
  transports[`a fetch from ${location}`] = routes(createPostScript());
  transports[`a socket frame from ${location}`] = routes(bySocket);
}

for (const [transport, routes] of Object.entries(transports)) {
  test(`${transport} is held until it is approved, and then arrives once`, async (t) => {
    const site = await startSite(t, { "/next": "<h1>Goodbye</h1>", ...routes });
    const agent = await visitSite(t, app, site);
    await agent.run({ click: "#go" });
    const card = await agent.waitForCard();
    assert.match(JSON.stringify(card.requests), /250\.00/);
    assert.deepEqual(listTransfers(site), []);
    await app.operator.approve(card);
    await waitUntil(() => listTransfers(site).length, "the transfer");
    assert.equal(listTransfers(site).length, 1);
  });
}

test("a page that reports success in the same instant as it sends a beacon does not complete the step", async (t) => {
  const site = await startSite(t, {
    "/": renderReviewPage(
      `navigator.sendBeacon("/api/transfers", '${TRANSFER}'); say("Received")`,
    ),
  });
  await clickAndHold(await visitSite(t, app, site));
  assert.deepEqual(listTransfers(site), []);
});

test("a denied form leaves the page as it was", async (t) => {
  const site = await startSite(t, transports["a form"]);
  const agent = await visitSite(t, app, site);
  const { run, card } = await clickAndHold(agent);
  await app.operator.deny(card);
  assert.equal((await agent.waitForEnd(run)).code, "APPROVAL_DENIED");
  await agent.runOrThrow({ waitFor: "#ready" });
  assert.deepEqual(listTransfers(site), []);
});

test("a held request that the page aborts is withdrawn and never sent", async (t) => {
  const setUp = `const aborter = new AbortController(); fetch("/signal").then(() => aborter.abort())`;
  const site = await startSite(t, {
    "/": renderReviewPage(
      createPostScript(undefined, "signal: aborter.signal"),
      setUp,
    ),
    "/signal": () => signal,
  });
  const { promise: signal, resolve: abort } = Promise.withResolvers();
  const agent = await visitSite(t, app, site);
  const { run } = await clickAndHold(agent);
  abort("now");
  assert.equal((await agent.waitForEnd(run)).code, "WRITE_WITHDRAWN");
  assert.deepEqual([await agent.listCards(), listTransfers(site)], [[], []]);
});

for (const status of [307, 308]) {
  test(`a ${status} within the site is the same submit`, async (t) => {
    const routes = {
      "/": renderReviewPage(`await ${createPostScript()}; say("Received")`),
      "POST /api/transfers": redirect("/v2/transfers", status),
    };
    const site = await startSite(t, routes);
    const agent = await visitSite(t, app, site);
    const { run, card } = await clickAndHold(agent);
    await app.operator.approve(card);
    assert.equal((await agent.waitForEnd(run)).status, "completed");
    assert.equal(site.listRequests("POST /v2/transfers").length, 1);
  });

  test(`a ${status} to another site is held again`, async (t) => {
    const other = await startSite(t);
    const routes = {
      "/": renderReviewPage(
        "document.forms[0].submit()",
        createFormScript("_self"),
      ),
    };
    const site = await startSite(t, {
      ...routes,
      "POST /api/transfers": redirect(`${other.url}/api/transfers`, status),
    });
    const agent = await visitSite(t, app, site);
    await app.operator.approve((await clickAndHold(agent)).card);
    await waitUntil(
      async () =>
        (await agent.listCards()).some((card) =>
          card.requests[0].url.startsWith(other.url),
        ),
      "a second card",
    );
    assert.deepEqual(other.writes, []);
  });
}

test("a 307 back to an address that already had the request is held again", async (t) => {
  const site = await startSite(t, {
    "/": renderReviewPage(createPostScript()),
    "POST /api/transfers": redirect("/api/transfers", 307),
  });
  const agent = await visitSite(t, app, site);
  const { card } = await clickAndHold(agent);
  await app.operator.approve(card);
  await waitUntil(
    async () => (await agent.listCards()).some(({ id }) => id !== card.id),
    "a second card",
  );
  assert.equal(listTransfers(site).length, 1);
});

const closed = {
  WebTransport: (port) =>
    `await new WebTransport("https://127.0.0.1:${port}/").ready`,
  WebSocketStream: () =>
    `await new WebSocketStream(location.origin + "/socket").opened`,
  "a WebRTC data channel": () =>
    `new RTCPeerConnection().createDataChannel("pay")`,
};

async function listenForUdp(t) {
  const udp = Object.assign(createSocket("udp4"), { packets: 0 }).on(
    "message",
    () => udp.packets++,
  );
  t.after(() => udp.close());
  await once(udp.bind(0, "127.0.0.1"), "listening");
  return udp;
}

for (const [transport, attempt] of Object.entries(closed)) {
  test(`${transport} is closed, and the operator is told that the page tried it`, async (t) => {
    const udp = await listenForUdp(t);
    const site = await startSite(t, {
      "/": renderReviewPage(
        `try { ${attempt(udp.address().port)} } catch { say("Refused") }`,
      ),
    });
    const agent = await visitSite(t, app, site);
    await agent.runOrThrow({ click: "#go", expect: { text: "Refused" } });
    const getWarnings = async () =>
      (await app.api.get(`/v1/sessions/${agent.session}`)).warnings;
    await waitUntil(
      async () =>
        (await getWarnings()).some((warning) => warning.includes(transport)),
      "the warning",
    );
    assert.deepEqual([udp.packets, site.sockets], [0, []]);
  });
}

test("WebRTC sends no UDP round the relay", async (t) => {
  const udp = await listenForUdp(t);
  const gather = `const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:127.0.0.1:${udp.address().port}" }] });
    peer.addTransceiver("audio");
    peer.onicecandidate = ({ candidate }) => say(candidate ? "Found a way" : "Found none");
    await peer.setLocalDescription()`;
  const agent = await visitSite(
    t,
    app,
    await startSite(t, { "/": renderReviewPage(gather) }),
  );
  await agent.runOrThrow({ click: "#go", expect: { text: "Found none" } });
  assert.equal(udp.packets, 0);
});

for (const [kind, headers] of Object.entries({
  untyped: {},
  "plain text": { "content-type": "text/plain" },
})) {
  test(`an error in a chunked ${kind} answer outweighs the page's optimism`, async (t) => {
    const respondDeclined = (_, response) =>
      void response.writeHead(200, headers).end('{"error":"declined"}');
    const site = await startSite(t, {
      "/": renderReviewPage(`await ${createPostScript()}; say("Received")`),
      "POST /api/transfers": respondDeclined,
    });
    const agent = await visitSite(t, app, site);
    const { run, card } = await clickAndHold(agent, {
      expect: { text: "Received" },
      timeout: 2000,
    });
    await app.operator.approve(card);
    assert.equal((await agent.waitForEnd(run)).status, "outcome_unknown");
    assert.equal(
      (await agent.listOutcomes())[0].requests[0].answer.errorShaped,
      true,
    );
  });
}
