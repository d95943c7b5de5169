import assert from "node:assert/strict";
import { test } from "node:test";
import { openTestPage } from "../driver/page.mjs";

const renderList = (handler) =>
  `<dialog open><div id="list" style="cursor: pointer" onclick="${handler}">
  <div>Refund reason is required</div><input role="combobox" style="width: 1em"></div><p id="options"></p></dialog>`;

test("a custom list opens with no card, whatever its placeholder says", async (t) => {
  const { agent } = await openTestPage(
    t,
    renderList("options.textContent = 'Damaged'"),
  );
  await agent.runOrThrow({ click: "#list" }, { waitFor: { text: "Damaged" } });
});

test("a write by such a list is held on the wire", async (t) => {
  const { agent, site } = await openTestPage(
    t,
    renderList("fetch('/orders/2/refund', { method: 'POST' })"),
  );
  await agent.run({ click: "#list" });
  assert.equal((await agent.waitForCard()).stage, "on_the_wire");
  assert.deepEqual(site.writes, []);
});
