import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { after, describe, test } from "node:test";
import { waitUntil, json, startApp, startSite } from "../support/index.mjs";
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
  serveEventStream,
  listTransfers,
  visitSite,
} from "./bank.mjs";

const app = await startApp(
  { after },
  { env: tlsSkipReason ? {} : createTrustingBrowser() },
);

/** Opens idle connections, on which Chromium would retry a failed request. */
const BUSY = `await connect();
  await new Promise((open) => (new EventSource("/events").onmessage = open));
  await Promise.all([1, 2, 3, 4].map((n) => fetch("/warm?" + n).then((reply) => reply.text())))`;
const SEND = `const ok = await ${createPostScript()}.then((reply) => reply.ok, () => false); say(ok ? "Received" : "Failed")`;

async function approveTransfer(
  t,
  server,
  reply,
  { onclick = SEND, routes, timeout } = {},
) {
  const site = await startSite(
    t,
    {
      "/": renderReviewPage(onclick, BUSY),
      "/events": serveEventStream,
      "/warm": json({}),
      "/poll": json({}),
      ...routes,
    },
    { server: server() },
  );
  site.routes["POST /api/transfers"] = () => reply(site);
  const agent = await visitSite(t, app, site);
  const { run, card } = await clickAndHold(agent, {
    expect: RECEIVED,
    timeout,
  });
  await app.operator.approve(card);
  return { site, agent, run: await agent.waitForEnd(run) };
}

const faults = {
  "closes the connection": (site) => site.createDropRoute(),
  "resets the connection": (site) => site.createDropRoute({ reset: true }),
  "answers 408": () => json({}, 408),
};

for (const [protocol, server] of Object.entries(protocols)) {
  describe(
    `over ${protocol}, beside an open stream and socket`,
    { skip: protocol.includes("TLS") && tlsSkipReason, concurrency: 2 },
    () => {
      for (const [fault, reply] of Object.entries(faults)) {
        test(`a request is not sent again when the server ${fault}`, async (t) => {
          const { site, agent, run } = await approveTransfer(t, server, reply, {
            timeout: 2000,
          });
          await waitUntil(
            async () => (await agent.observe()).snapshot.includes("Failed"),
            "the page to give up",
          );
          assert.equal(run.status, "outcome_unknown");
          assert.equal(listTransfers(site).length, 1);
          assert.equal(site.sockets[0].readyState, site.sockets[0].OPEN);
          await agent.runOrThrow(
            { tab: { open: site.url } },
            { waitFor: "#ready" },
          );
        });
      }

      test("a socket that closes and reads that go on meanwhile do not cost the answer", async (t) => {
        const onclick = `setInterval(() => fetch("/poll"), 100); ${SEND}`;
        const respondSlowly = async (site) => {
          site.sockets[0].terminate();
          await site.waitForRequest(
            "/poll",
            site.listRequests("/poll").length + 8,
          );
          return json({ ok: true });
        };
        assert.equal(
          (await approveTransfer(t, server, respondSlowly, { onclick })).run
            .status,
          "completed",
        );
      });

      if (protocol.startsWith("HTTP/1.1")) {
        test("a server that closes after each answer can be paid and read on", async (t) => {
          const respondAndClose = (_, response) =>
            void response
              .writeHead(200, { connection: "close" })
              .end("Received");
          const onclick = `await ${createPostScript()}; say(await (await fetch("/receipt")).text())`;
          const { run } = await approveTransfer(
            t,
            server,
            () => respondAndClose,
            {
              onclick,
              routes: { "/receipt": respondAndClose },
            },
          );
          assert.equal(run.status, "completed");
        });
      }
    },
  );
}

test("a request that is held when the app is killed is never sent", async (t) => {
  const expiring = await startApp(t);
  const site = await startSite(t, {
    "/": renderReviewPage(createPostScript(undefined, "keepalive: true"), BUSY),
    "/events": serveEventStream,
    "/warm": json({}),
    "/poll": json({}),
  });
  await clickAndHold(await visitSite(t, expiring, site));
  await expiring.stop("SIGKILL");
  await expiring.start();
  await visitSite(t, expiring, site);
  assert.deepEqual(
    [listTransfers(site), await expiring.operator.listCards()],
    [[], []],
  );
});

test(
  "leaving a page whose write is unanswered does not cut the next page's requests",
  { skip: tlsSkipReason },
  async (t) => {
    const reads = `for (let n = 0; n < 20; n++) await fetch("/poll")`;
    const routes = {
      "/events": serveEventStream,
      "/warm": json({}),
      "/poll": json({}),
      "POST /api/transfers": () => {},
    };
    const site = await startSite(t, routes, {
      server: protocols["HTTP/1.1 with TLS"](),
    });
    routes["/"] = renderReviewPage(
      createPostScript(),
      `${BUSY}; fetch("/leave").then(() => (location = "/next"))`,
    );
    routes["/next"] = renderReviewPage("", reads);
    // The delay lets the write's connection become idle.
    routes["/leave"] = () =>
      site.waitForRequest("POST /api/transfers").then(() => sleep(500, "Now"));
    const agent = await visitSite(t, app, site);
    await app.operator.approve((await clickAndHold(agent)).card);
    await site.waitForRequest("/poll", 20);
    assert.equal(listTransfers(site).length, 1);
  },
);

for (const move of ["reload", "back"]) {
  test(`a form's result is not sent again by ${move} on the first approval`, async (t) => {
    const form = `<form method="post" action="/api/transfers"><input name="payee" value="Aspen Timber"><input name="amount" value="250.00">
      <button id="go">Continue</button></form><p id="ready">Ready</p>`;
    const result = (_, response) =>
      void response
        .writeHead(200, {
          "content-type": "text/html",
          "cache-control": "no-store",
        })
        .end("Received");
    const site = await startSite(t, {
      "/": form,
      "POST /api/transfers": result,
      "/next": "<h1>Next</h1>",
    });
    const agent = await visitSite(t, app, site);
    const { run, card } = await clickAndHold(agent);
    await app.operator.approve(card);
    assert.equal((await agent.waitForEnd(run)).status, "completed");
    if (move === "back") await agent.runOrThrow({ goto: `${site.url}/next` });
    assert.notEqual((await agent.run({ history: move })).status, "completed");
    assert.ok((await agent.listCards()).every(({ repeats }) => repeats));
    assert.equal(listTransfers(site).length, 1);
  });
}

test("the same transfer with a fresh nonce needs a card of its own", async (t) => {
  const send = `fetch("/api/transfers", { method: "POST", body: new URLSearchParams({ payee: "Aspen Timber", amount: "250.00", nonce: crypto.randomUUID() }) })`;
  const site = await startSite(t, {
    "/": renderReviewPage(`await ${send}; await ${send}; say("Received")`),
  });
  const agent = await visitSite(t, app, site);
  const { card } = await clickAndHold(agent);
  await app.operator.approve(card);
  const second = await waitUntil(
    async () => (await agent.listCards()).find(({ id }) => id !== card.id),
    "a second card",
  );
  assert.ok(second.repeats);
  assert.equal(listTransfers(site).length, 1);
});
