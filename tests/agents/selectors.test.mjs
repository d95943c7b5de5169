// Playwright's selector forms, in each place that takes a target.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startApp, startSite } from "../support/index.mjs";
import { SELECTOR_CASES, SELECTOR_PAGE } from "./selector-cases.mjs";

const app = await startApp({ after });

async function openPage(t) {
  const site = await startSite(t, { "/": SELECTOR_PAGE, "/clicked": "" });
  const agent = await app.createAgent(t);
  await agent.runOrThrow({ goto: site.url });
  return { site, agent };
}

test("each selector form finds its element", async (t) => {
  const { agent } = await openPage(t);
  for (const [selector, expectedId] of SELECTOR_CASES) {
    const run = await agent.runOrThrow({
      eval: "(element) => element.id",
      on: selector,
    });
    assert.equal(run.steps[0].result, expectedId, selector);
  }
});

test("an ambiguous or invalid selector clicks nothing", async (t) => {
  const { agent, site } = await openPage(t);
  for (const [selector, code] of [
    ["text=Show", "AMBIGUOUS_TARGET"],
    ["getByRole('button', { name: 'show' })", "AMBIGUOUS_TARGET"],
    [
      "li:has-text('Ines') button, li:has-text('Omar') button",
      "AMBIGUOUS_TARGET",
    ],
    ["getByRole('button', { nmae: 'Show details' })", "INVALID_PLAN"],
    ["getByText('Show details').click()", "INVALID_PLAN"],
    ["getByText(fetch('/clicked'))", "INVALID_PLAN"],
    ["li >> nth=first", "INVALID_PLAN"],
    ["button:has-text(Show)", "INVALID_PLAN"],
  ]) {
    assert.equal((await agent.run({ click: selector })).code, code, selector);
  }
  assert.deepEqual(site.listRequests("/clicked"), []);
});

test("a selector works as an input's target and as an expectation", async (t) => {
  const { agent, site } = await openPage(t);
  await agent.runOrThrow({
    click: "li:has-text('omar') >> text=Show",
    expect: { selector: "text=clicked omar" },
  });
  assert.equal(site.listRequests("/clicked").length, 1);
});
