// A bank, and the people who approve its transfers.
import { Operator, startSite } from "../support/index.mjs";

export const TRANSFERS = "POST /transfers";

const TRANSFER_PAGE = `<title>Bank</title><h1>New transfer</h1>
  <form method="post" action="/transfers">
    <label>Payee <input name="payee" value="Aspen Timber"></label>
    <label>Amount <input name="amount"></label>
    <label>Currency <input name="currency"></label>
    <button>Send money</button>
  </form>`;

export function startBank(t, routes) {
  return startSite(t, {
    "/": TRANSFER_PAGE,
    [TRANSFERS]: "<h1>Transfer sent</h1>",
    ...routes,
  });
}

/** Returns the run, which awaits approval. */
export function requestTransfer(
  agent,
  bank,
  { amount, currency = "EUR", timeout },
) {
  return agent.run(
    { goto: bank.url },
    { fill: { selector: "[name=amount]", value: amount } },
    { fill: { selector: "[name=currency]", value: currency } },
    { click: "button", expect: { text: "Transfer sent" }, timeout },
  );
}

/** Returns a client with the new approver's token, and their `id`. */
export async function addApprover(app, name, role = "approver") {
  const { id, token } = await app.operator.post("/v1/approvers", {
    name,
    role,
  });
  return Object.assign(new Operator(app, token), { id });
}

export async function setThreshold(app, currency, aboveAmount) {
  await app.operator.updatePolicy({
    secondApproval: [{ currency, aboveAmount }],
  });
}
