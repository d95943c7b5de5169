// A cold start, a form in 14 calls and an observation, each beside the best peer.
import assert from "node:assert/strict";
import { json, startSite } from "../../tests/support/index.mjs";
import { openBareTab } from "../bare.mjs";
import { renderCatalogue } from "../markup.mjs";
import { measureInterleaved, time } from "../measure.mjs";
import {
  agentBrowser,
  findControl,
  devtools,
  holdpoint,
  playwright,
} from "../systems.mjs";

export const TRIP = {
  From: "Cork",
  To: "Oslo",
  Leaving: "3 May",
  Returning: "9 May",
  Adults: "2",
  Children: "1",
};
const inputs = Object.keys(TRIP).map(
  (name) => `<div><label>${name} <input name="${name}"></label></div>`,
);
export const TRIP_ROUTES = {
  "/": `<h1>Plan a trip</h1><form action="/results">${inputs.join("")}
    <label>Cabin <select name="Cabin"><option>Economy</option><option>Business</option></select></label>
    <label><input type="checkbox" name="Direct" value="yes"> Direct flights</label><button>Search</button></form>`,
  "/results": `<h1>One flight found</h1><p id="seats"></p>
    <button onclick="fetch('/seats').then((r) => r.json()).then((n) => seats.textContent = n + ' seats left')">Show seats</button>`,
  "/seats": json(12),
};

async function searchFlights(agent, site) {
  site.requests.length = 0;
  await agent.visit(site.url);
  const form = await agent.observe();
  for (const [name, value] of Object.entries(TRIP))
    await agent.type(findControl(form, "textbox", name), value);
  await agent.choose(findControl(form, "combobox", "Cabin"), "Business");
  await agent.click(findControl(form, "checkbox", "Direct flights"));
  await agent.click(findControl(form, "button", "Search"));
  await agent.awaitText("One flight found");
  await agent.click(findControl(await agent.observe(), "button", "Show seats"));
  await agent.awaitText("12 seats left");
  assert.deepEqual(Object.fromEntries(site.listRequests("/results")[0].query), {
    ...TRIP,
    Cabin: "Business",
    Direct: "yes",
  });
}

/** The floor: the same form with no server in between, no outline and no check. */
async function searchBare(tab, site) {
  await tab.visit(site.url);
  await tab.evaluateExpression("document.body.innerText");
  for (const [name, value] of Object.entries(TRIP))
    await tab.type(`[name=${name}]`, value);
  await tab.evaluateExpression(
    `document.querySelector("select").value = "Business"`,
  );
  await tab.click("[name=Direct]");
  await Promise.all([tab.loaded(), tab.click("button")]);
  await tab.evaluateExpression("document.body.innerText");
  await tab.click("button");
  await tab.evaluateExpression(
    "new Promise((done) => seats.textContent ? done() : new MutationObserver(() => done()).observe(seats, { childList: true }))",
  );
}

export async function* measurePeers({ scope, rounds, size }) {
  const count = size(200, 5);
  const site = await startSite(scope, {
    ...TRIP_ROUTES,
    "/rugs": renderCatalogue(count),
  });
  const systems = [holdpoint, agentBrowser, playwright, devtools];
  const [ours, ...theirs] = await measureInterleaved(
    rounds,
    systems,
    async (system, turn) => {
      let agent, outline;
      const start = await time(async () => {
        agent = await system.start(turn);
        await agent.visit(site.url);
        findControl(await agent.observe(), "button", "Search");
      });
      await searchFlights(agent, site);
      const form = await time(() => searchFlights(agent, site));
      // Some systems already read the page for their reply to the navigation.
      const load = await time(() => agent.visit(`${site.url}/rugs`));
      const observe = await time(async () => (outline = await agent.observe()));
      for (const text of [`pattern ${count}`, `${count}.50`])
        assert.ok(outline.includes(text), `${system.name} left out ${text}`);
      return {
        start,
        form,
        observe,
        loadAndObserve: load + observe,
        characters: outline.length,
      };
    },
  );

  const [floor] = await measureInterleaved(
    rounds,
    [openBareTab],
    async (open, turn) => {
      let tab;
      const start = await time(async () => {
        tab = await open(turn);
        await tab.visit(site.url);
        await tab.evaluateExpression("document.body.innerText");
      });
      await searchBare(tab, site);
      return { start, form: await time(() => searchBare(tab, site)) };
    },
  );

  const compareWithPeers = (key) => {
    const all = theirs.map((figures, index) => ({
      description: systems[index + 1].name,
      value: figures[key],
    }));
    return {
      value: ours[key],
      base: all.reduce((best, next) => (next.value < best.value ? next : best)),
    };
  };
  yield {
    description: "A 14-call form over MCP",
    unit: "ms",
    times: 0.4,
    ...compareWithPeers("form"),
  };
  yield {
    description: "That form, beside its floor",
    unit: "ms",
    value: ours.form,
    base: { description: "bare protocol calls", value: floor.form },
  };
  yield {
    description: `Observing ${count} products`,
    unit: "ms",
    times: 0.25,
    ...compareWithPeers("observe"),
  };
  yield {
    description: "Loading that page and observing it",
    unit: "ms",
    ...compareWithPeers("loadAndObserve"),
  };
  yield {
    description: "That observation's size",
    unit: "characters",
    times: 0.6,
    ...compareWithPeers("characters"),
  };
  yield {
    description: "Cold start to the first observation",
    unit: "ms",
    times: 0.5,
    ...compareWithPeers("start"),
  };
  yield {
    description: "That start, beside its floor",
    unit: "ms",
    value: ours.start,
    base: { description: "Chromium alone", value: floor.start },
  };
}
