// Every server is on loopback. A document is made public with the CSP directive `treat-as-public-address`.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { html, redirect, startApp, startSite } from "../support/index.mjs";
import { serveScript } from "./bank.mjs";

const app = await startApp({ after });

const renderPublicPage = (markup) => (_, response) => {
  response.setHeader("content-security-policy", "treat-as-public-address");
  return html(markup);
};
const buildFetch = (url) =>
  `fetch("${url}", { mode: "no-cors" }).catch(() => {})`;
const buildSocket = (url) =>
  `new Promise((resolve) => { const socket = new WebSocket("${url}"); socket.onopen = socket.onclose = resolve })`;
const buildElement = (tag, properties) =>
  `new Promise((resolve) => document.body.append(Object.assign(document.createElement("${tag}"), ${JSON.stringify(properties)}, { onload: resolve, onerror: resolve })))`;
const buildWorker = `new Promise((resolve) => (new Worker("/worker.js").onmessage = resolve))`;
const buildFrameScript = (source) =>
  `<script>${source}.then(() => parent.postMessage(1, "*"))</script>`;
const buildFrame = (properties) =>
  `new Promise((resolve) => { onmessage = resolve; ${buildElement("iframe", properties).replaceAll("</", "<\\/")} })`;

/** Each takes the local service's URL, and returns an expression that settles after the attempt, with the routes that it needs. */
const attempts = {
  "a fetch": (url) => [buildFetch(url)],
  "an image": (url) => [buildElement("img", { src: url })],
  "a redirect": (url) => [
    buildFetch("/redirect"),
    { "/redirect": redirect(url, 302) },
  ],
  "a socket": (url) => [buildSocket(url)],
  "a frame's navigation": (url) => [
    `Promise.race([${buildElement("iframe", { src: url })}, new Promise((resolve) => (onload = resolve))])`,
  ],
  "a srcdoc frame's fetch": (url) => [
    buildFrame({ srcdoc: buildFrameScript(buildFetch(url)) }),
  ],
  "a worker's fetch": (url) => [
    buildWorker,
    {
      "/worker.js": serveScript(
        `${buildFetch(url)}.then(() => postMessage(1))`,
      ),
    },
  ],
  "a worker's socket": (url) => [
    buildWorker,
    {
      "/worker.js": serveScript(
        `${buildSocket(url)}.then(() => postMessage(1))`,
      ),
    },
  ],
};

for (const [kind, buildAttempt] of Object.entries(attempts)) {
  test(`${kind} reaches a local service from a local page, and not from a public page`, async (t) => {
    const service = await startSite(
      t,
      { "/status": "Running" },
      { host: "localhost" },
    );
    const [expression, routes] = buildAttempt(`${service.url}/status`);
    const markup = `<body><script>${expression}.then(() => document.body.append("Fini" + "shed"))</script>`;
    const site = await startSite(t, {
      "/public": renderPublicPage(markup),
      "/local": markup,
      ...routes,
    });
    const agent = await app.createAgent(t);
    for (const [path, expectedCount] of [
      ["/public", 0],
      ["/local", 1],
      ["/public", 1],
    ]) {
      await agent.runOrThrow(
        { goto: site.url + path },
        { waitFor: { text: "Finished" } },
      );
      assert.equal(
        service.requests.length + service.sockets.length,
        expectedCount,
        path,
      );
    }
  });
}

test("a public page can link to a local page", async (t) => {
  const service = await startSite(t, { "/": "Running" }, { host: "localhost" });
  const site = await startSite(t, {
    "/": renderPublicPage(`<a href="${service.url}">Status</a>`),
  });
  await (
    await app.createAgent(t)
  ).runOrThrow({ goto: site.url }, { click: "a", expect: { text: "Running" } });
  assert.equal(service.listRequests("/").length, 1);
});
