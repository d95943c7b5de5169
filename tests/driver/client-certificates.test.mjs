// Chromium shows its picker only to a user who has a certificate, so the app gets a home directory with one.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import https from "node:https";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import {
  createTempDirectory,
  startApp,
  startSite,
  waitUntil,
} from "../support/index.mjs";
import { createTrustingBrowser, getCertificate } from "../support/tls.mjs";

function createHomeWithCertificate() {
  const home = createTempDirectory();
  const database = join(home, ".pki/nssdb");
  const bundle = join(home, "identity.p12");
  const { keyPath, certificatePath } = getCertificate();
  mkdirSync(database, { recursive: true });
  for (const [command, ...args] of [
    [
      "openssl",
      "pkcs12",
      "-export",
      "-inkey",
      keyPath,
      "-in",
      certificatePath,
      "-out",
      bundle,
      "-passout",
      "pass:test",
    ],
    ["certutil", "-N", "-d", `sql:${database}`, "--empty-password"],
    ["pk12util", "-i", bundle, "-d", `sql:${database}`, "-W", "test"],
  ])
    execFileSync(command, args, { stdio: "ignore" });
  return home;
}

const startTlsSite = (t, routes, options) =>
  startSite(t, routes, {
    server: https.createServer({
      ...getCertificate(),
      rejectUnauthorized: false,
      ...options,
    }),
  });

/** Chromium 150 keeps a cancelled picker open. */
const MIN_VERSION_THAT_CLOSES_PICKER = 156;

/** The picker closes a moment after its request has failed. Where it cannot, the error says to use a new tab. */
async function waitUntilClickable(agent) {
  const { steps } = await agent.runOrThrow({ eval: "navigator.userAgent" });
  const version = Number(/Chrome\/(\d+)/.exec(steps[0].result)[1]);
  await waitUntil(async () => {
    const { reason } = await agent.run({ click: "button" });
    if (reason && version < MIN_VERSION_THAT_CLOSES_PICKER) {
      assert.match(reason, /continue in a new tab/);
      return true;
    }
    return (await agent.observe()).snapshot.includes("Shown");
  }, "a click to arrive");
}

const skip = process.platform !== "linux" && "it needs an NSS database";

describe("a site that asks for a client certificate", { skip }, () => {
  let app;
  before(async () => {
    const env = {
      ...createTrustingBrowser(),
      HOME: createHomeWithCertificate(),
    };
    app = await startApp({ after: () => {} }, { env });
  });
  after(() => app.stop());

  for (const maxVersion of ["TLSv1.2", "TLSv1.3"]) {
    test(`fails a navigation over ${maxVersion} with that reason`, async (t) => {
      const site = await startTlsSite(
        t,
        { "/": "Members" },
        { requestCert: true, maxVersion },
      );
      const start = await startSite(t, {
        "/": `<button onclick="this.textContent = 'Shown'">Show</button>`,
      });
      const agent = await app.createAgent(t);
      const run = await agent.run({ goto: start.url }, { goto: site.url });
      assert.equal(run.status, "failed");
      assert.match(run.reason, /client certificate/);
      assert.deepEqual(site.requests, []);
      await waitUntilClickable(agent);
    });
  }

  test("does not block the input of a page that fetches from it", async (t) => {
    const site = await startTlsSite(t, {}, { requestCert: true });
    const start = await startSite(t, {
      "/": `<button onclick="this.textContent = 'Shown'">Show</button>
      <script>fetch("${site.url}/rates").catch(() => document.body.append("No rates"))</script>`,
    });
    const agent = await app.createAgent(t);
    const { notices } = await agent.runOrThrow(
      { goto: start.url },
      { waitFor: { text: "No rates" }, timeout: 30_000 },
    );
    assert.match(notices.join(), /asked for a client certificate/);
    await waitUntilClickable(agent);
  });

  test("does not cost a submit of the same page its response", async (t) => {
    const server = https.createServer({
      ...getCertificate(),
      requestCert: true,
    });
    const site = await startSite(t, {}, { server });
    const { promise: responseSignal, resolve: sendResponse } =
      Promise.withResolvers();
    const shop = await startTlsSite(t, {
      "/": `<button onclick="pay()">Pay $5.00</button><script>
        async function pay() {
          const payment = fetch("/payments", { method: "POST" });
          await fetch("/started");
          new Image().src = "${site.url}/logo.png";
          await payment;
          document.body.append("Paid");
        }
      </script>`,
      "/started": () => shop.waitForRequest("POST /payments").then(() => ""),
      "POST /payments": () => responseSignal.then(() => "ok"),
    });
    let handshakeCount = 0;
    server.on("connection", () => handshakeCount++);
    const agent = await app.createAgent(t);
    const run = await agent.run(
      { goto: shop.url },
      { click: "button", expect: { text: "Paid" }, timeout: 60_000 },
    );
    await agent.operator.approve(await agent.waitForCard());
    await waitUntil(() => handshakeCount > 0, "the image's handshake");
    // A later picker closes only after the first one's timeout has passed.
    const otherAgent = await app.createAgent(t);
    assert.match(
      (await otherAgent.run({ goto: site.url })).reason,
      /client certificate/,
    );
    sendResponse();
    assert.equal((await agent.waitForEnd(run)).status, "completed");
  });
});
