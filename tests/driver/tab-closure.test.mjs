import assert from "node:assert/strict";
import { test } from "node:test";
import { startApp, startSite } from "../support/index.mjs";

// Each round gives the next step another chance to overtake the tab's removal.
const ROUND_COUNT = 8;

test("the step after closing the selected tab runs in the remaining tab", async (t) => {
  const site = await startSite(t, { "/": "<h1>Home</h1>", "/next": "Next" });
  const agent = await (await startApp(t)).createAgent(t);
  await agent.runOrThrow({ goto: site.url });
  for (let round = 0; round < ROUND_COUNT; round++) {
    await agent.runOrThrow(
      { tab: { open: "about:blank" } },
      { tab: { close: 1 } },
      { goto: `${site.url}/next` },
    );
  }
  assert.equal(site.listRequests("/next").length, ROUND_COUNT);
});
