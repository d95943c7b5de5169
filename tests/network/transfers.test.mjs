// Authentication challenges, streamed responses and files in the body of an approved request.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  json,
  startApp,
  startSite,
  createTempDirectory,
} from "../support/index.mjs";
import {
  tlsSkipReason,
  protocols,
  createTrustingBrowser,
} from "../support/tls.mjs";
import {
  clickAndHold,
  renderReviewPage,
  createPostScript,
  RECEIVED,
  serveScript,
  TRANSFER,
  listTransfers,
  visitSite,
} from "./bank.mjs";

const app = await startApp(
  { after },
  { env: tlsSkipReason ? {} : createTrustingBrowser() },
);

async function approveTransfer(t, routes, server) {
  const site = await startSite(t, routes, { server });
  const agent = await visitSite(t, app, site);
  const { run, card } = await clickAndHold(agent, {
    expect: RECEIVED,
    timeout: 5000,
  });
  await app.operator.approve(card);
  return { site, agent, run: await agent.waitForEnd(run) };
}

const buildXhr = (
  method,
  path,
  credentials = "",
) => `await new Promise((resolve) => {
  const xhr = new XMLHttpRequest(); xhr.open("${method}", "${path}", true, ${credentials}); xhr.onloadend = resolve; xhr.send('${TRANSFER}') })`;
const CREDENTIALS = `"clerk", "p@ss word"`;
const requireLogin = ({ headers }, response) =>
  headers.authorization === `Basic ${btoa("clerk:p@ss word")}`
    ? json({ ok: true })
    : void response
        .writeHead(401, { "www-authenticate": `Basic realm="bank"` })
        .end();

for (const [protocol, createServer] of Object.entries(protocols)) {
  const skip = protocol.includes("TLS") && tlsSkipReason;
  test(
    `over ${protocol}, an XHR with credentials is sent once and is authenticated`,
    { skip },
    async (t) => {
      const onclick = `${buildXhr("POST", "/api/transfers", CREDENTIALS)}; say("Received")`;
      const { site, run } = await approveTransfer(
        t,
        { "/": renderReviewPage(onclick), "POST /api/transfers": requireLogin },
        createServer(),
      );
      assert.deepEqual(
        [listTransfers(site).length, run.status],
        [1, "completed"],
      );
    },
  );

  if (!protocol.startsWith("HTTP/1.1")) continue;
  test(
    `over ${protocol}, a request is not sent again after a 421`,
    { skip },
    async (t) => {
      const { site } = await approveTransfer(
        t,
        {
          "/": renderReviewPage(createPostScript()),
          "POST /api/transfers": json({}, 421),
        },
        createServer(),
      );
      assert.equal(listTransfers(site).length, 1);
    },
  );
}

test("in plain HTTP, a request is not sent again with cached credentials after a 401", async (t) => {
  const { site } = await approveTransfer(t, {
    "/": renderReviewPage(
      buildXhr("POST", "/api/transfers"),
      buildXhr("GET", "/account/home", CREDENTIALS),
    ),
    "/account/home": requireLogin,
    "POST /api/transfers": requireLogin,
  });
  assert.equal(listTransfers(site).length, 1);
});

const TEXT_HEADERS = {
  "content-type": "text/plain",
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
};
const startStream = (text) => (_, response) =>
  void response.writeHead(200, TEXT_HEADERS).write(text);
const READ_CHUNK = `await (await ${createPostScript()}).body.getReader().read(); say("Received")`;

test("a text stream reaches the page before it ends", async (t) => {
  const { run } = await approveTransfer(t, {
    "/": renderReviewPage(READ_CHUNK),
    "POST /api/transfers": startStream("Booked\n"),
  });
  assert.equal(run.status, "completed");
});

const sendError = (_, response) =>
  void response.writeHead(200, TEXT_HEADERS).end("Error: declined");
const errorRoutes = {
  "a stream that stays open": {
    "/": renderReviewPage(READ_CHUNK),
    "POST /api/transfers": startStream("Error: declined\n"),
  },
  "a body that the page never reads": {
    "/": renderReviewPage(`await ${createPostScript()}; say("Received")`),
    "POST /api/transfers": sendError,
  },
  "a body that the page navigates away from": {
    "/": renderReviewPage(`await ${createPostScript()}; location = "/done"`),
    "/done": "Received",
    "POST /api/transfers": sendError,
  },
  "a body that a worker never reads": {
    "/": renderReviewPage(
      `new Worker("/worker.js").onmessage = () => say("Received")`,
    ),
    "/worker.js": serveScript(
      `${createPostScript()}.then(() => postMessage(1))`,
    ),
    "POST /api/transfers": sendError,
  },
};

for (const [kind, routes] of Object.entries(errorRoutes)) {
  test(`an error is recognised in ${kind}`, async (t) => {
    const { agent, run } = await approveTransfer(t, routes);
    assert.equal(run.status, "outcome_unknown");
    assert.equal(
      (await agent.listOutcomes())[0].requests[0].answer.errorShaped,
      true,
    );
  });
}

test("the gate receives the whole body of a request with a file from disk", async (t) => {
  const directory = createTempDirectory();
  await app.operator.updatePolicy({
    uploadFolders: [directory],
  });
  const path = join(directory, "invoice.txt");
  writeFileSync(path, "Invoice 7");
  const form = `<form><input type="file" name="invoice"><input type="hidden" name="amount" value="250.00"></form>`;
  const onclick = `fetch("/api/transfers", { method: "POST", body: new FormData(document.forms[0]) })`;
  const site = await startSite(t, { "/": form + renderReviewPage(onclick) });
  const agent = await visitSite(t, app, site);
  await agent.runOrThrow({
    upload: { selector: "input[type=file]", files: [path] },
  });
  const { card } = await clickAndHold(agent);
  assert.equal(card.requests[0].incomplete, false);
  await app.operator.approve(card);
  assert.match(
    (await site.waitForRequest("POST /api/transfers")).body,
    /Invoice 7/,
  );
});
