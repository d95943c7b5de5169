// How transactions, mandates, redaction, PDFs and the CDP endpoint grow with their jobs.
import assert from "node:assert/strict";
import { html, startSite } from "../../tests/support/index.mjs";
import { buildPdf, servePdf } from "../../tests/support/pdf.mjs";
import {
  createPlanRunners,
  createScriptRunner,
  measureGrowth,
  openCdpPage,
} from "../interfaces.mjs";
import { counter } from "../markup.mjs";
import { range, time } from "../measure.mjs";
import { holdpoint } from "../systems.mjs";

const PAYEE = "Birch Joinery";

/** It never repeats, so that no submit is a duplicate. */
let lastId = 1000;

const renderReportList = ({ query }) => `<main><table>${range(
  Number(query.get("rows")),
)
  .map(
    () =>
      `<tr><td><input type="checkbox" value="${++lastId}" checked><td>Report ${lastId}`,
  )
  .join("")}</table><button id="go">Delete selected</button></main><script>
  go.onclick = async () => {
    for (const { value } of document.querySelectorAll(":checked")) await fetch("/reports/" + value, { method: "DELETE" });
    document.body.append("Removed");
  }</script>`;

const renderPaymentForm =
  () => `<h1>New transfer</h1><form method="post" action="/transfers">
  <label>Payee <input name="payee" value="${PAYEE}"></label><label>Amount <input name="amount" value="12.50"></label>
  <label>Currency <input name="currency" value="EUR"></label><label>Reference <input name="reference" value="INV-${++lastId}"></label>
  <button>Send money</button></form>`;

const renderSecrets = ({ query }) =>
  `<h1>Log</h1><pre>${range(Number(query.get("lines")))
    .map(
      (index) =>
        `Card 4242 4242 4242 4242, https://shop.test/receipt?token=k${index}Zq81mXw04TrB7vLc2`,
    )
    .join("\n")}</pre>`;

const buildStatement = (pageCount) =>
  buildPdf(
    ...range(pageCount).map((page) =>
      range(40).flatMap((line) => [
        [50, 760 - 18 * line, `Invoice ${page}-${line}, ${PAYEE}`],
        [400, 760 - 18 * line, `${line}.50`],
      ]),
    ),
  );

/** Times `run` on `steps`, and approves its one card at once. */
const timeWithApproval = (app, run, steps) =>
  time(() =>
    Promise.all([
      run(steps),
      app.operator.waitForCard().then((card) => app.operator.approve(card)),
    ]),
  );

function defineBulkAction({ app, site, size }) {
  site.routes["/reports"] = renderReportList;
  return {
    usualSize: size(10, 2),
    describe: (count) => `One transaction that deletes ${count} rows`,
    async sample(run, count) {
      const writeCount = site.writes.length;
      await run([{ goto: `${site.url}/reports?rows=${count}` }]);
      const duration = await timeWithApproval(app, run, [
        { click: "#go", expect: { text: "Removed" }, timeout: 60_000 },
      ]);
      assert.equal(site.writes.length - writeCount, count);
      return duration;
    },
  };
}

async function defineSpendingLimit({ app, site }) {
  site.routes["/transfer"] = renderPaymentForm;
  site.routes["POST /transfers"] = html("<h1>Transfer sent</h1>");
  await app.operator.post("/v1/mandates", {
    site: site.url,
    payees: [PAYEE],
    currency: "EUR",
    maxAmount: "20.00",
    totalAmount: "1000000.00",
    expiresAt: Date.now() + 3_600_000,
  });
  const payment = [
    { goto: `${site.url}/transfer` },
    { click: "button", expect: { text: "Transfer sent" } },
  ];
  return {
    usualSize: 1,
    describe: (count) => `${count} payments under a spending limit`,
    async sample(run, count) {
      const writeCount = site.writes.length;
      const duration = await time(() =>
        run(range(count).flatMap(() => payment)),
      );
      assert.equal(site.writes.length - writeCount, count);
      return duration;
    },
  };
}

export const buildBatchStep = (site, lineCount) => ({
  batch: {
    site: site.url,
    payments: range(lineCount).map((index) => ({
      payee: `Supplier ${index}`,
      amount: `${10 + (index % 20)}.50`,
      currency: "EUR",
      reference: `INV-${++lastId}`,
    })),
  },
});

const defineBatch = ({ app, site, size }) => ({
  usualSize: size(100, 2),
  describe: (count) => `Proposing and approving a batch of ${count} payments`,
  sample: (run, count) =>
    timeWithApproval(app, run, [buildBatchStep(site, count)]),
});

function defineRedaction({ site, size }) {
  site.routes["/log"] = renderSecrets;
  return {
    usualSize: size(200, 2),
    describe: (count) => `Reading ${count} lines with two secrets each`,
    async sample(run, count) {
      await run([{ goto: `${site.url}/log?lines=${count}` }]);
      return time(async () => {
        const text = await run([{ read: { name: "log", selector: "pre" } }]);
        assert.match(text, /receipt\?token=••••/);
        assert.doesNotMatch(text, /4242 4242/);
      });
    },
  };
}

function defineCoveredScreenshot({ site, size }) {
  site.routes["/log"] = renderSecrets;
  return {
    usualSize: size(200, 2),
    describe: (count) => `A screenshot of a page with ${count} card numbers`,
    async sample(run, count) {
      await run([{ goto: `${site.url}/log?lines=${count}` }]);
      return time(() => run([{ screenshot: "log" }]));
    },
  };
}

const definePdf = ({ site, size }) => ({
  usualSize: size(10, 1),
  describe: (count) => `Downloading and reading a PDF of ${count} pages`,
  async sample(run, count) {
    // A download leaves the tab on its page, which would otherwise be the previous job's.
    site.routes["/"] = counter;
    await run([{ goto: site.url }]);
    const name = `statement-${++lastId}.pdf`;
    site.routes[`/${name}`] = servePdf(buildStatement(count));
    return time(async () => {
      const text = await run([
        { goto: `${site.url}/${name}` },
        { read: { name: "text", download: name } },
      ]);
      assert.match(text, /Invoice 0-1,/);
    });
  },
});

function defineScriptInputs({ site, size }) {
  site.routes["/counter"] = counter;
  return {
    usualSize: size(3, 1),
    describe: (count) => `${count} fills and clicks`,
    async sample(page, count) {
      await page.goto(`${site.url}/counter`);
      return time(async () => {
        for (const index of range(count)) {
          await page.fill("#name", `Name ${index}`);
          await page.click("#more");
        }
        assert.equal(await page.textContent("#shown"), `Count ${count}`);
      });
    },
  };
}

const defineScriptResult = ({ size }) => ({
  usualSize: size(500, 2),
  describe: (count) => `A script's result of ${count} kB`,
  sample: (page, count) =>
    time(async () => {
      const text = await page.evaluate(
        (length) => "Rug, wool.".repeat(length),
        count * 100,
      );
      assert.equal(text.length, count * 1000);
    }),
});

export async function* measureFeatures({ scope, rounds, size }) {
  const system = await holdpoint.start(scope);
  const { app } = system;
  const page = await openCdpPage(scope, app);
  const planRunners = await createPlanRunners(scope, system);
  const allRunners = { ...planRunners, CDP: createScriptRunner(page) };
  for (const [defineJob, runners] of [
    [defineBulkAction, allRunners],
    [defineSpendingLimit, allRunners],
    [defineBatch, planRunners],
    [defineRedaction, planRunners],
    [defineCoveredScreenshot, planRunners],
    [definePdf, planRunners],
    [defineScriptInputs, { CDP: page }],
    [defineScriptResult, { CDP: page }],
  ]) {
    const site = await startSite(scope);
    const job = await defineJob({ app, site, size });
    yield* measureGrowth({ app, rounds, runners, ...job });
  }
}
