// Each interrupt, with a similar page that must not interrupt. A plan clicks #go and then #on, and the server records the second click.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  html,
  json,
  redirect,
  startApp,
  startSite,
} from "../support/index.mjs";

const app = await startApp({ after });
const other = await startSite(
  { after },
  { "/": () => ON, "/went-on": "On", "/hit": json({}, 500) },
  { host: "localhost" },
);

const ON = `<a id="on" href="/went-on">On</a>`;
const LOGIN = `<form><input id="user"><input id="word" type="password"><button type="button">Sign in</button></form>`;
const renderScriptPage = (script, before = "") =>
  `${before}<button id="go" onclick='${script}'>Show</button><div id="out"></div>${ON}`;
const renderRevealPage = (markup, before) =>
  renderScriptPage("out.innerHTML = later.innerHTML", before) +
  `<template id="later">${markup}</template>`;
const renderFetchPage = (url) =>
  renderScriptPage(
    `fetch("${url}").then((it) => it.text()).catch(String).then(() => (out.textContent = "Asked"))`,
  );
const createRedirectRoutes = (to, page = ON) => ({
  "/": `<a id="go" href="/hop">Show</a>`,
  "/hop": redirect(to),
  [to]: page,
});
const ASKED = { go: { expect: { text: "Asked" } } };

async function runScenario(t, routes, { go = {}, next = [], wake } = {}) {
  const site = await startSite(t, {
    "/went-on": "On",
    ...(typeof routes === "string" ? { "/": routes } : routes),
  });
  const steps = [
    { goto: site.url },
    { click: "#go", ...go },
    ...next,
    { click: "#on" },
  ];
  const run = await app.api.post("/v1/run", { steps, wake });
  return { run, wentOn: run.url.endsWith("/went-on") };
}

function testInterrupt(name, kind, expectedText, routes, options) {
  test(`${name} wakes the agent`, async (t) => {
    const { run, wentOn: resumedRun } = await runScenario(t, routes, options);
    assert.deepEqual(
      [run.status, run.wake?.kind, resumedRun],
      ["failed", kind, false],
      run.reason,
    );
    assert.match(run.reason, expectedText);
    assert.ok(
      run.screenshots.length === 1 &&
        run.wake.excerpt &&
        run.wake.responses.length &&
        run.next,
    );
  });
}

function testNoInterrupt(name, routes, options) {
  test(`${name} wakes nobody`, async (t) => {
    const { run, wentOn: resumedRun } = await runScenario(t, routes, options);
    assert.deepEqual(
      [run.status, run.wake, resumedRun],
      ["completed", undefined, true],
      run.reason,
    );
  });
}

testInterrupt(
  "a redirect to a danger path",
  "navigation",
  /matches \/error/,
  createRedirectRoutes("/shop/error.html"),
);
testNoInterrupt(
  "a redirect to a path that only starts alike",
  createRedirectRoutes("/errors-we-learnt-from"),
);
testNoInterrupt(
  "a navigation that met the step's expectation",
  createRedirectRoutes("/blocked"),
  {
    go: { expect: { route: "/blocked" } },
  },
);
testInterrupt(
  "a danger path that shows the expected text",
  "navigation",
  /matches \/error/,
  createRedirectRoutes("/error", `Your orders could wait ${ON}`),
  { go: { expect: { text: "Your orders" } } },
);
testNoInterrupt(
  "an ordinary path that shows the expected text",
  createRedirectRoutes("/orders", `Your orders ${ON}`),
  { go: { expect: { text: "Your orders" } } },
);
testInterrupt(
  "a redirect to the plan's own danger path",
  "navigation",
  /\/sorry/,
  createRedirectRoutes("/sorry"),
  {
    wake: { dangerPaths: ["/sorry"] },
  },
);
testInterrupt(
  "a redirect to another origin",
  "navigation",
  /another site/,
  createRedirectRoutes(other.url),
);
testNoInterrupt(
  "another origin that the step expected",
  createRedirectRoutes(other.url),
  {
    go: { expect: { url: `${other.url}/` } },
  },
);
testNoInterrupt(
  "a wake-up that the plan turned off",
  createRedirectRoutes("/error"),
  {
    wake: { off: ["navigation"] },
  },
);

testInterrupt(
  "a login form",
  "challenge",
  /login form/,
  renderRevealPage(LOGIN),
);
testNoInterrupt(
  "a login page that the plan goes on to use",
  createRedirectRoutes("/login", LOGIN + ON),
  {
    next: [{ fill: { selector: "#user", value: "ines" } }],
  },
);
testNoInterrupt(
  "a login page that is drawn late, and that the plan goes on to use",
  createRedirectRoutes(
    "/login",
    `${ON}<script>setTimeout(() => document.body.insertAdjacentHTML("beforeend", '<input name="password" type="password">'), 800)</script>`,
  ),
  { next: [{ fill: { selector: "[name=password]", value: "wren-5512" } }] },
);
const TWO_STEP_LOGIN = {
  ...createRedirectRoutes(
    "/login",
    `<form action="/login/challenge"><input name="email" type="email"><button id="next">Next</button></form>${ON}`,
  ),
  "/login/challenge": `<form><input id="word" type="password"><button type="button">Sign in</button></form>${ON}`,
};
testNoInterrupt("a two-step login", TWO_STEP_LOGIN, {
  next: [
    { fill: { selector: "[name=email]", value: "payables@aspen.example" } },
    { click: "#next" },
  ],
});
testInterrupt(
  "a two-step login that the plan does not use",
  "navigation",
  /matches \/login/,
  TWO_STEP_LOGIN,
);
testNoInterrupt("the login page after signing out", {
  ...createRedirectRoutes("/login", LOGIN + ON),
  "/": `<a id="go" href="/hop">Log out</a>`,
});
testNoInterrupt(
  "a login box in the header",
  createRedirectRoutes("/shop", `<header>${LOGIN}</header>${ON}`),
);
testInterrupt(
  "a CAPTCHA",
  "challenge",
  /CAPTCHA/,
  renderRevealPage(
    `<div class="h-captcha" style="height: 70px">I am human</div>`,
  ),
);
testNoInterrupt(
  "an invisible CAPTCHA's badge",
  renderRevealPage(
    `<div class="grecaptcha-badge">Protected by reCAPTCHA</div>`,
  ),
);

testInterrupt(
  "an element that does not come",
  "missing_element",
  /#total/,
  renderRevealPage("Soon"),
  {
    next: [{ waitFor: "#total", timeout: 300 }],
  },
);
testNoInterrupt(
  "an element that comes late",
  renderScriptPage(
    `setTimeout(() => (out.innerHTML = "<b id=total>4</b>"), 400)`,
  ),
  {
    next: [{ waitFor: "#total" }],
  },
);

testInterrupt(
  "a new alert that reports an error",
  "error_banner",
  /went wrong/,
  renderRevealPage(`<p role="alert">Something went wrong</p>`),
);
testInterrupt(
  "a new banner styled as an error",
  "error_banner",
  /stock/,
  renderRevealPage(`<div class="alert alert-danger">Out of stock</div>`),
);
testNoInterrupt(
  "a success message with the alert role",
  renderRevealPage(`<p role="alert">Saved with no errors</p>`),
);
testNoInterrupt(
  "a section of dangerous settings",
  renderRevealPage(
    `<h4 class="error header">Danger zone</h4><div class="alert alert-danger">This is final. <button class="btn-danger">Remove</button></div>`,
  ),
);
testNoInterrupt(
  "a red button",
  renderRevealPage(`<button class="btn btn-danger">Remove</button>`),
);

testInterrupt(
  "an API call that answers 500",
  "failed_request",
  /rows answered 500/,
  { "/": renderFetchPage("/rows"), "/rows": json({}, 500) },
  ASKED,
);
testInterrupt(
  "a 200 with an error in its body",
  "failed_request",
  /quota/,
  { "/": renderFetchPage("/rows"), "/rows": json({ error: "quota" }) },
  ASKED,
);
testInterrupt(
  "a page's first API call, failing before the next click",
  "failed_request",
  /rows answered 502/,
  {
    "/": renderScriptPage("", `<script>fetch("/rows")</script>`),
    "/rows": json({}, 502),
  },
);
testInterrupt(
  "an error in a body that the page never reads",
  "failed_request",
  /quota/,
  {
    "/": renderScriptPage(`fetch("/rows")`),
    "/rows": json({ error: "quota" }),
  },
);
testNoInterrupt(
  "a 200 whose error is null",
  { "/": renderFetchPage("/rows"), "/rows": json({ error: null, rows: [] }) },
  ASKED,
);
testNoInterrupt(
  "a failed HEAD probe",
  {
    "/": renderScriptPage(
      `fetch("/rows", { method: "HEAD" }).then(() => (out.textContent = "Asked"))`,
    ),
    "HEAD /rows": json({}, 404),
  },
  ASKED,
);
testNoInterrupt(
  "an optional endpoint's error",
  {
    "/": renderFetchPage("/api/feature-flags"),
    "/api/feature-flags": json({}, 503),
  },
  ASKED,
);
testNoInterrupt("a broken image", renderRevealPage(`<img src="/missing.png">`));
testNoInterrupt(
  "another site's failed tracker",
  renderFetchPage(`${other.url}/hit`),
  ASKED,
);
testNoInterrupt(
  "the site's own failed tracker",
  { "/": renderFetchPage("/analytics/v2"), "/analytics/v2": json({}, 503) },
  ASKED,
);
testNoInterrupt(
  "a page that learns that nobody is signed in",
  { "/": renderFetchPage("/api/me"), "/api/me": json({}, 401) },
  ASKED,
);

const SPINNER = `<div role="progressbar" aria-label="Loading" style="height: 20px"></div>`;
testInterrupt(
  "a spinner that never ends",
  "spinner",
  /spinner/,
  renderRevealPage(SPINNER),
  {
    go: { timeout: 2000 },
  },
);
testNoInterrupt(
  "a spinner that ends",
  renderRevealPage(
    `${SPINNER}<img src="/missing.png" onerror="setTimeout(() => (out.innerHTML = ''), 600)">`,
  ),
);
testNoInterrupt(
  "a confirmation that is styled as a danger",
  renderRevealPage(
    `<div role="alertdialog" class="danger">Are you sure? This cannot be undone. <button>Back</button><button>Go on</button></div>`,
  ),
);
testNoInterrupt(
  "a button that is busy until its dialog is answered",
  renderRevealPage(
    `<button class="is-loading">Remove</button><div role="dialog">Choose a depot</div>`,
  ),
);
testNoInterrupt(
  "a progress bar that shows a value",
  renderRevealPage(SPINNER.replace("<div", `<div aria-valuenow="40"`)),
);

test("a transition far slower than usual wakes the agent, and its usual pace does not", async (t) => {
  let delay = 0;
  const site = await startSite(t, {
    "/report": () => sleep(delay, html("Report")),
  });
  const agent = await app.createAgent(t);
  const visitReport = () => agent.run({ goto: `${site.url}/report` });
  const usual = [await visitReport(), await visitReport(), await visitReport()];
  assert.deepEqual(
    new Set(usual.map((run) => run.status)),
    new Set(["completed"]),
  );
  const median = usual
    .map((run) => run.steps[0].durationMs)
    .toSorted((a, b) => a - b)[1];
  delay = Math.max(median * 4, median + 2000) + 100;
  assert.equal((await visitReport()).wake?.kind, "slow_transition");
});

test("the excerpt is the part of the page that the wake-up is about", async (t) => {
  const rows = Array.from(
    { length: 300 },
    (_, row) => `<p>Row ${row}</p>`,
  ).join("");
  const { run } = await runScenario(
    t,
    renderRevealPage(`<p class="error-message">No such coupon</p>`, rows),
  );
  assert.ok(
    run.wake.excerpt.includes("No such coupon") &&
      !run.wake.excerpt.includes("Row 0"),
    run.wake.excerpt,
  );
});

test("an error that was on the page before the run wakes nobody", async (t) => {
  const [site, agent] = [
    await startSite(t, {
      "/": renderRevealPage("Shown", `<p role="alert">Sync failed</p>`),
    }),
    await app.createAgent(t),
  ];
  assert.equal(
    (await agent.run({ goto: site.url })).wake?.kind,
    "error_banner",
  );
  await agent.runOrThrow({ click: "#go" });
});

test("a check of the same thing before the next input reports it instead", async (t) => {
  for (const [routes, check, options] of [
    [createRedirectRoutes("/error"), { urlExcludes: "/error" }],
    [
      renderRevealPage(`<p role="alert">Something went wrong</p>`),
      { selectorMissing: "[role=alert]" },
    ],
    [
      { "/": renderFetchPage("/rows"), "/rows": json({}, 500) },
      { noHttpErrors: "/rows" },
      ASKED,
    ],
  ]) {
    const { run } = await runScenario(t, routes, {
      ...options,
      next: [{ check: [check] }],
    });
    assert.deepEqual(
      [run.code, run.failedStep, run.wake],
      ["CHECK_FAILED", 2, undefined],
      run.reason,
    );
  }
});

test("a check of something else does not keep the agent asleep", async (t) => {
  const { run } = await runScenario(t, createRedirectRoutes("/error"), {
    next: [{ check: [{ urlExcludes: "/login" }] }],
  });
  assert.equal(run.wake?.kind, "navigation");
});

test("the step before a wake-up counts as done, and resuming does not repeat it", async (t) => {
  const [site, agent] = [
    await startSite(t, { "/went-on": "On", ...createRedirectRoutes("/error") }),
    await app.createAgent(t),
  ];
  const run = await agent.run(
    { goto: site.url },
    { click: "#go" },
    { click: "#on" },
  );
  assert.deepEqual(
    [run.code, run.failedStep, run.steps.map((step) => step.done)],
    ["WAKE_UP", 1, [true, true, false]],
  );
  assert.equal(
    (await app.api.post(`/v1/runs/${run.id}/resume`)).status,
    "completed",
  );
  assert.deepEqual(
    [site.listRequests("/hop").length, site.listRequests("/went-on").length],
    [1, 1],
  );
});
