// Payments that a rule lets through in one step are all in the ledger, however many they are.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startApp, startSite } from "../support/index.mjs";

const app = await startApp({ after });
const PAYMENT_COUNT = 12;

/** Sends the payments 1 to `PAYMENT_COUNT` in one step, and returns a function that queries their rows. */
async function sendBurst(t, agentName, amountProperty) {
  const site = await startSite(t, {
    "/": `<h1>Payroll</h1><button id="go">Continue</button><script>
      go.onclick = async () => {
        for (let n = 1; n <= ${PAYMENT_COUNT}; n++) await fetch(n < ${PAYMENT_COUNT} ? "/transfers" : "/express-transfers", {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify({ payee: "Supplier " + n, ${amountProperty}, currency: "EUR", reference: "PR-" + n }),
        });
        document.body.append("All sent");
      }</script>`,
  });
  await app.operator.setAllowRule(site.url, "/transfers", "/express-transfers");
  const agent = await app.createAgent(t, { agent: agentName });
  await agent.runOrThrow(
    { goto: site.url },
    { click: "#go", expect: { text: "All sent" }, timeout: 55_000 },
  );
  assert.equal(site.writes.length, PAYMENT_COUNT);
  return (filter = "") =>
    app.operator.get(`/v1/ledger?agent=${agentName}${filter}`);
}

test("each payment of a burst has a row, and counts once in the totals", async (t) => {
  const queryLedger = await sendBurst(t, "Payroll", `amount: n + ".50"`);
  const { rows, totals } = await queryLedger();
  assert.equal(
    new Set(rows.map((row) => row.receipt.card.id)).size,
    PAYMENT_COUNT,
  );
  assert.deepEqual(totals, [
    { currency: "EUR", confirmedAmount: "84.00", unconfirmedAmount: "0.00" },
  ]);
  const filtered = await queryLedger("&payee=Supplier+11");
  assert.equal(filtered.totals[0].confirmedAmount, "11.50");
  const [{ reference, outcome }] = filtered.rows;
  assert.equal(reference, "PR-11");
  assert.deepEqual(
    outcome.requests.map(({ write }) => write.payee),
    ["Supplier 11"],
  );
  assert.equal((await queryLedger("&rule=u1")).rows.length, PAYMENT_COUNT - 1);
});

test("a burst in minor units counts in major units", async (t) => {
  const queryLedger = await sendBurst(t, "Cents", "amount_cents: 1000 * n");
  const { rows, totals } = await queryLedger();
  assert.equal(rows.length, PAYMENT_COUNT);
  assert.deepEqual(totals, [
    { currency: "EUR", confirmedAmount: "780.00", unconfirmedAmount: "0.00" },
  ]);
});
