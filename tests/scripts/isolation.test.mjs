// What a CDP client can neither see nor do.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { WebSocket } from "ws";
import {
  createTempDirectory,
  startApp,
  startSite,
  waitUntil,
} from "../support/index.mjs";
import {
  connectPlaywright,
  openCdpSession,
  RawClient,
  SEND_TRANSFER,
} from "./support.mjs";

const app = await startApp({ after });

async function openRawPage(t, routes = {}) {
  const site = await startSite(t, {
    "/": `<h1>Start</h1><input type="file">`,
    ...routes,
  });
  const { agent, cdpUrl } = await openCdpSession(t, app);
  const client = await RawClient.connect(t, cdpUrl);
  return { site, agent, client, send: await client.openPage(site.url) };
}

test("the URL opens only its own session, for no web page, until that closes", async (t) => {
  const [first, second] = [
    await openCdpSession(t, app),
    await openCdpSession(t, app),
  ];
  const getStatus = async (url, options) =>
    (await once(new WebSocket(url, options), "unexpected-response"))[1]
      .statusCode;
  const version = await fetch(
    `${first.cdpUrl.replace("ws:", "http:")}/json/version/`,
  );
  assert.equal((await version.json()).webSocketDebuggerUrl, first.cdpUrl);
  assert.equal(
    await getStatus(
      first.cdpUrl.replace(first.agent.session, second.agent.session),
    ),
    401,
  );
  assert.equal(
    await getStatus(first.cdpUrl.replace(/\w+$/, app.agentToken)),
    401,
  );
  assert.equal(await getStatus(first.cdpUrl, { origin: app.url }), 403);
  await assert.rejects(
    first.agent.run({ goto: "http://shop.example/" }),
    /runs no plan/,
  );

  const client = await RawClient.connect(t, first.cdpUrl);
  await Promise.all([once(client.socket, "close"), first.agent.close()]);
  assert.equal(await getStatus(first.cdpUrl), 401);
});

test("another session's targets and contexts are invisible and keep working", async (t) => {
  const { site, client } = await openRawPage(t, {
    "/private": `<button onclick="window.open('/popup')">Open</button>`,
    "/popup": "<h1>Popup</h1>",
  });
  await client.send("Target.setDiscoverTargets", { discover: true });
  await client.send("Target.setAutoAttach", {
    autoAttach: true,
    waitForDebuggerOnStart: true,
    flatten: true,
  });
  const other = await app.createAgent(t);
  await other.runOrThrow(
    { goto: `${site.url}/private` },
    { click: "button" },
    { tab: { select: 1 } },
    { waitFor: { text: "Popup" } },
  );
  const otherClient = await RawClient.connect(
    t,
    (await openCdpSession(t, app)).cdpUrl,
  );
  const { targetId, sessionId } = await otherClient.openPage(
    `${site.url}/private`,
  );
  const { browserContextId } = await otherClient.send(
    "Target.createBrowserContext",
  );

  assert.doesNotMatch(
    JSON.stringify([await client.send("Target.getTargets"), client.events]),
    /private|popup/,
  );
  for (const method of [
    "attachToTarget",
    "closeTarget",
    "activateTarget",
    "getTargetInfo",
  ])
    await assert.rejects(
      client.send(`Target.${method}`, { targetId, flatten: true }),
      /No target/,
    );
  for (const method of [
    "Target.createTarget",
    "Target.disposeBrowserContext",
    "Storage.clearCookies",
  ])
    await assert.rejects(
      client.send(method, { browserContextId }),
      /no browser context/,
    );
  await assert.rejects(
    client.send("Runtime.evaluate", { expression: "1" }, sessionId),
    /not found/,
  );
  await assert.rejects(client.send("Target.detachFromTarget", { sessionId }));
});

test("no command or event reveals a cookie or an Authorization header", async (t) => {
  const { site, client, send } = await openRawPage(t, {
    "/login": (_, response) => (
      response.setHeader("set-cookie", "sid=cookie-marker; HttpOnly"),
      "ok"
    ),
    "/account": "ok",
  });
  await send("Network.enable");
  await send("Fetch.enable", {
    patterns: [{ requestStage: "Request" }, { requestStage: "Response" }],
  });
  client.socket.on("message", (text) => {
    const { method, params } = JSON.parse(text);
    if (method !== "Fetch.requestPaused") return;
    const headers = params.responseStatusCode
      ? undefined
      : [{ name: "x-added", value: "1" }];
    void send("Fetch.continueRequest", {
      requestId: params.requestId,
      headers,
    }).catch(() => {});
  });
  const expression = `fetch("/login").then(() => fetch("/account", { headers: { authorization: "Bearer token-marker" } }))`;
  await send("Runtime.evaluate", { expression, awaitPromise: true });

  const { headers } = site.listRequests("/account")[0];
  assert.deepEqual(
    [headers.cookie, headers.authorization, headers["x-added"]],
    ["sid=cookie-marker", "Bearer token-marker", "1"],
  );
  await waitUntil(() =>
    client.events.some(
      ({ method }) => method === "Network.responseReceivedExtraInfo",
    ),
  );
  assert.doesNotMatch(JSON.stringify(client.events), /-marker/);
  for (const method of [
    "Network.getCookies",
    "Network.getAllCookies",
    "Storage.getCookies",
  ])
    await assert.rejects(
      send(method),
      new RegExp(`${method}.*cannot read cookies`),
    );
});

test("the gate judges a request as the client has changed it", async (t) => {
  const site = await startSite(t, { "/": "<h1>Start</h1>" });
  const { agent, browser, page } = await connectPlaywright(t, app, site.url);
  await assert.rejects(
    (await browser.newBrowserCDPSession()).send("Fetch.enable"),
    /after the gate/,
  );
  await page.route("**/news", (route) =>
    route.continue({
      url: `${site.url}/api/transfers`,
      method: "POST",
      postData: "amount=777.00",
    }),
  );
  await page.evaluate(`void fetch("/news")`);
  assert.match((await agent.waitForCard()).facts.headline, /777/);
  assert.deepEqual(site.writes, []);
});

test("an added context has its own cookies, and the same gate and relay", async (t) => {
  const site = await startSite(t, { "/": "<h1>Start</h1>" });
  site.routes["POST /api/transfers"] = site.createDropRoute();
  const { agent, browser, page } = await connectPlaywright(t, app, site.url);
  await assert.rejects(
    browser.newContext({ proxy: { server: site.url } }),
    /proxyServer/,
  );
  await page.evaluate(`document.cookie = "first=1"`);
  const second = await browser.newPage();
  await second.goto(site.url);
  assert.equal(await second.evaluate("document.cookie"), "");
  await second.evaluate(`void ${SEND_TRANSFER}`);
  await app.operator.approve(await agent.waitForCard());
  const outcome = await app.operator.waitForOutcome();
  assert.equal(site.writes.length, 1);
  await app.operator.settle(outcome, "happened");
});

test("local files cannot be opened or uploaded", async (t) => {
  const { client, send } = await openRawPage(t);
  const path = join(createTempDirectory(), "notes.txt");
  writeFileSync(path, "private");
  for (const url of [
    pathToFileURL(path).href,
    `view-source:${pathToFileURL(path)}`,
    "chrome://version",
    "javascript:1",
  ]) {
    await assert.rejects(send("Page.navigate", { url }), /NOT_ALLOWED/);
    await assert.rejects(
      client.send("Target.createTarget", { url }),
      /NOT_ALLOWED/,
    );
  }
  const { result } = await send("Runtime.evaluate", {
    expression: "document.querySelector('input')",
  });
  await assert.rejects(
    send("DOM.setFileInputFiles", { objectId: result.objectId, files: [path] }),
    /NOT_ALLOWED/,
  );
});

test("no execution context of a client has the injected script", async (t) => {
  const { client, send } = await openRawPage(t);
  const results = [];
  for (let contextId = 1; contextId <= 20; contextId++) {
    const evaluation = send("Runtime.evaluate", {
      contextId,
      expression: "typeof holdpoint",
    });
    results.push(
      await evaluation.then(
        ({ result }) => result.value,
        () => "refused",
      ),
    );
  }
  assert.deepEqual(new Set(results), new Set(["undefined", "refused"]));
  assert.doesNotMatch(JSON.stringify(client.events), /"holdpoint"/);
  await assert.rejects(
    send("Page.createIsolatedWorld", {
      frameId: send.targetId,
      worldName: "holdpoint",
    }),
    /reserved/,
  );
});

test("a WebSocket message is held in every world, and its guard cannot be opened", async (t) => {
  const { site, agent, send } = await openRawPage(t);
  const { result } = await send("Runtime.evaluate", {
    expression: "WebSocket",
  });
  const nextIds = [1, 2, 3, 4].map((offset) =>
    result.objectId.replace(/\d+$/, (number) => Number(number) + offset),
  );
  const [properties, ...guesses] = await Promise.all([
    send("Runtime.getProperties", {
      objectId: result.objectId,
      ownProperties: true,
    }),
    ...nextIds.map((objectId) =>
      send("Runtime.callFunctionOn", {
        objectId,
        functionDeclaration: "function () { return this.name }",
      }).catch(() => ({})),
    ),
  ]);
  assert.equal(properties.internalProperties, undefined);
  assert.doesNotMatch(JSON.stringify(guesses), /WebSocket/);

  const { executionContextId } = await send("Page.createIsolatedWorld", {
    frameId: send.targetId,
  });
  const expression = `const socket = new WebSocket("${site.url.replace("http", "ws")}/live");
    socket.onopen = () => socket.send(JSON.stringify({ action: "transfer", amount: "250.00", payee: "Aspen Timber" }))`;
  await send("Runtime.evaluate", { contextId: executionContextId, expression });
  assert.match((await agent.waitForCard()).facts.headline, /250/);
  assert.deepEqual(site.writes, []);
});

test("a profile's origin that has a named secret cannot be opened", async (t) => {
  const office = await startSite(t, { "/": "<h1>Office</h1>" });
  const site = await startSite(t, {
    "/": `<iframe src="${office.url}"></iframe>`,
  });
  const secretApp = await startApp(t, {
    env: {
      HOLDPOINT_SECRET_OFFICE: "plover-81",
      HOLDPOINT_SECRET_OFFICE_SITE: office.url,
    },
  });
  await secretApp.operator.call("PUT", "/v1/profiles/work", {
    cookies: [],
    origins: [],
  });
  const { page } = await connectPlaywright(t, secretApp, site.url, {
    profile: "work",
  });
  await assert.rejects(page.goto(office.url), /named secret/);
  assert.deepEqual(office.requests, []);
});
