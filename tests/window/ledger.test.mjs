import { after, test } from "node:test";
import { openBank, runAndApprove } from "../broker/bank.mjs";
import { startWindow } from "./window.mjs";

const app = await startWindow({ after });

const renderForm = (heading, action) =>
  `<h1>${heading}</h1><form method="post" action="${action}"><p>Total 42.00 EUR</p><button id="go">Pay now</button></form>`;

test("the ledger says which payment may be counted twice", async (t) => {
  const { agent } = await openBank(t, app, {
    "/": renderForm("Basket", "/orders"),
    "POST /orders": renderForm("Last step", "/capture"),
    "POST /capture": "<h1>Thank you</h1>",
  });
  for (const text of ["Last step", "Thank you"])
    await runAndApprove(agent, { click: "#go", expect: { text } });
  await app.click("Ledger");
  await app.waitForText(
    "€84.00",
    "€42.00 may be counted twice",
    "Possible duplicate",
  );
  await app.assertAccessible();
});
