import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import {
  createTempDirectory,
  redirect,
  startApp,
  startSite,
  waitUntil,
} from "../support/index.mjs";
import { createButtonTarget, openTestPage } from "./page.mjs";

const SHOW_STEP = { click: createButtonTarget("Show") };
const SHOW_BUTTON = `<button onclick="record('shown')">Show</button>`;
const EXTERNAL_URL = "x-holdpoint-test://join?token=7";
const JOIN_STEP = { click: "#join" };

/** Collects the notices of further runs until one matches `pattern`, since a notice can follow its step. */
async function waitForNotice(agent, run, pattern) {
  const notices = [...(run.notices ?? [])];
  await waitUntil(async () => {
    notices.push(...((await agent.run({ waitFor: "body" })).notices ?? []));
    return pattern.test(notices.join());
  }, `a notice like ${pattern}`);
}

const EXTERNAL_ROUTES = {
  "a link": `<a id="join" href="${EXTERNAL_URL}">Join</a>`,
  "a link to a new tab": `<a id="join" target="_blank" href="${EXTERNAL_URL}">Join</a>`,
  "a popup": `<button id="join" onclick="window.open('${EXTERNAL_URL}')">Join</button>`,
  "a redirect": `<a id="join" href="/first-hop">Join</a>`,
  "a redirect in a popup": `<a id="join" target="_blank" href="/first-hop">Join</a>`,
  "a new frame": `<button id="join" onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: '${EXTERNAL_URL}' }))">Join</button>`,
  "an empty frame": `<iframe></iframe><button id="join" onclick="frames[0].location = '${EXTERNAL_URL}'">Join</button>`,
  "a cross-site frame": `<button id="join" hidden onclick="frames[0].location = '${EXTERNAL_URL}'">Join</button><iframe src="ELSEWHERE/more" onload="query('#join').hidden = false"></iframe>`,
  "a redirect in a frame": `<iframe name="launcher"></iframe><a id="join" target="launcher" href="/first-hop">Join</a>`,
  "a cross-site frame's link to the top": `<iframe src="ELSEWHERE/top-link"></iframe>`,
};

for (const [route, markup] of Object.entries(EXTERNAL_ROUTES)) {
  test(`another application is not opened by ${route}`, async (t) => {
    const page = await openTestPage(t, markup + SHOW_BUTTON, {
      "/first-hop": redirect("/second-hop"),
      "/second-hop": redirect(EXTERNAL_URL, 307),
      "/top-link": `<a id="join" target="_top" href="${EXTERNAL_URL}">Join</a>`,
    });
    const run = await page.agent.runOrThrow(JOIN_STEP);
    await waitForNotice(
      page.agent,
      run,
      /"x-holdpoint-test:" link\. It was not opened/,
    );
    await page.agent.runOrThrow(SHOW_STEP);
    await page.assertRecorded("shown");
  });
}

test("a submit that redirects to another application is sent once and leaves its page usable", async (t) => {
  const page = await openTestPage(
    t,
    `<form method="post" action="/payments"><button id="join">Pay $5.00</button></form>${SHOW_BUTTON}`,
    { "POST /payments": redirect(EXTERNAL_URL, 307) },
  );
  const run = await page.agent.run({
    ...JOIN_STEP,
    expect: { text: "Paid" },
    timeout: 3000,
  });
  await page.agent.operator.approve(await page.agent.waitForCard());
  const ended = await page.agent.waitForEnd(run);
  assert.equal(ended.status, "outcome_unknown");
  await waitForNotice(page.agent, ended, /It was not opened/);
  const [outcome] = await page.agent.listOutcomes();
  await page.agent.operator.settle(outcome, "happened");
  await page.agent.runOrThrow(SHOW_STEP);
  await page.assertRecorded("shown");
  assert.equal(page.site.writes.length, 1);
});

test("a cross-site frame's script that sends the top frame to another application is reported", async (t) => {
  const page = await openTestPage(
    t,
    `<iframe src="ELSEWHERE/widget"></iframe>`,
    {
      "/widget": `<button id="join" onclick="top.location = '${EXTERNAL_URL}'">Join</button>`,
    },
  );
  await waitForNotice(
    page.agent,
    await page.agent.run(JOIN_STEP),
    /continue in a new tab/,
  );
});

test("frames of the browser's own schemes still load", async (t) => {
  const page = await openTestPage(
    t,
    `<iframe src="data:text/html,From data"></iframe><iframe srcdoc="From srcdoc"></iframe>
    <object data="ELSEWHERE/object"></object><iframe id="blob"></iframe>
    <script>query("#blob").src = URL.createObjectURL(new Blob(["From blob"], { type: "text/html" }))</script>`,
    { "/object": "<script>record('object')</script>" },
  );
  for (const source of ["data", "srcdoc", "blob"])
    await page.agent.runOrThrow({ waitFor: { text: `From ${source}` } });
  await page.assertRecorded("object");
});

// Chromium opens a mail client with no prompt. On Linux it does so through these commands.
test(
  "a mail link that no script can cancel starts no mail client",
  { skip: process.platform !== "linux" },
  async (t) => {
    const directory = createTempDirectory();
    const markerPath = join(directory, "started");
    for (const name of ["xdg-email", "xdg-open"])
      writeFileSync(
        join(directory, name),
        `#!/bin/sh\ntouch '${markerPath}'\n`,
        { mode: 0o755 },
      );
    const app = await startApp(t, {
      env: { PATH: directory + delimiter + process.env.PATH },
    });
    const site = await startSite(t, {
      "/widget": `<button id="join" onclick="top.location = 'mailto:sales@example.test'">Contact</button>`,
    });
    site.routes["/"] =
      `<iframe src="http://localhost:${site.port}/widget"></iframe>`;
    const agent = await app.createAgent(t);
    await agent.runOrThrow({ goto: site.url });
    await waitForNotice(
      agent,
      await agent.run(JOIN_STEP),
      /"mailto:" link\. It was not opened/,
    );
    // The tab shows the browser's error page, so the navigation never reached a protocol handler.
    await waitUntil(
      async () => (await agent.observe()).url.startsWith("mailto:"),
      "the error page",
    );
    assert.equal(existsSync(markerPath), false);
  },
);

test("a passkey request is declined and reported", async (t) => {
  const page = await openTestPage(
    t,
    `<button id="key" onclick="navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } }).catch((error) => record(error.name))">Passkey</button>
    <button onclick="record('shown')">Show</button>`,
  );
  const { notices } = await page.agent.runOrThrow({ click: "#key" }, SHOW_STEP);
  assert.match(notices.join(), /asked for a passkey/);
  await page.assertRecorded("NotAllowedError", "shown");
});
