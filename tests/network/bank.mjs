// The page and the helpers that the network tests share.
import assert from "node:assert/strict";

export const TRANSFER = JSON.stringify({
  payee: "Aspen Timber",
  amount: "250.00",
});
export const createPostScript = (path = "/api/transfers", options = "") =>
  `fetch('${path}', { method: 'POST', headers: { 'content-type': 'application/json' }, body: '${TRANSFER}', ${options} })`;
export const serveScript = (source) => (_, response) =>
  void response
    .writeHead(200, { "content-type": "text/javascript" })
    .end(source);
export const serveEventStream = (_, response) =>
  void response
    .writeHead(200, { "content-type": "text/event-stream" })
    .write("data: open\n\n");

/** The button has a neutral label, so only request interception can hold what `onclick` sends. */
export const renderReviewPage = (
  onclick,
  setUp = "",
) => `<link rel="icon" href="data:,">
  <h1>Review</h1><p>$250.00 to Aspen Timber</p><button type="button" id="go">Continue</button><output></output>
  <script type="module">
    const say = (text) => (document.querySelector("output").textContent = text);
    const connect = () => new Promise((open) => (new WebSocket(location.origin + "/socket").onopen = (event) => open(event.target)));
    ${setUp};
    document.querySelector("#go").onclick = async () => { ${onclick} };
    document.body.insertAdjacentHTML("beforeend", "<p id=ready>Ready</p>");
  </script>`;

export const RECEIVED = { text: "Received" };

/** Returns an agent on the page of `site`, after the page's setup script has run. */
export async function visitSite(t, app, site) {
  const agent = await app.createAgent(t);
  await agent.runOrThrow({ goto: site.url }, { waitFor: "#ready" });
  return agent;
}

/** Clicks #go, and returns the run and the card of the held request. */
export async function clickAndHold(agent, step = { expect: RECEIVED }) {
  const run = await agent.run({ click: "#go", ...step });
  assert.equal(run.status, "awaiting_approval", `${run.code}: ${run.reason}`);
  return { run, card: await agent.waitForCard() };
}

export const listTransfers = (site) =>
  site.requests.filter(({ body }) => body.includes("250.00"));
