// A supplier invoice paid in Tryton: one plan, approved at once, beside the same steps as Playwright MCP's calls.
// Each payment has a new browser, which signs in before the clock starts.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import {
  createTempDirectory,
  findFreePort,
  waitUntil,
  withTimeout,
} from "../../tests/support/index.mjs";
import { openBareTab } from "../bare.mjs";
import { measureInterleaved, time } from "../measure.mjs";
import { holdpoint, playwright } from "../systems.mjs";

/** bench/tryton/install sets it when it creates the database. */
const PASSWORD = "benchmark-password";
/** Signing in does nothing until Tryton shows this field. */
const DATABASE = "input[name=database]";
const USER_NAME = "input[name=login]";
const LOGIN = ".login-dialog button[type=submit]";
const PASSWORD_FIELD = "input[type=password]";
const SEND_PASSWORD = ".ask-dialog .btn-primary";
const MENU_TEXT = "Financial";
const PAY = "button[name=pay]";
const WIZARD_TITLE = "Pay Invoice";
const PAYMENT_METHOD = ".wizard-dialog select[name=payment_method]";
/** Tryton resets the wizard's fields until it enables this button. */
const CONFIRM = ".wizard-dialog .btn-primary:enabled";
/** The invoice's only line has this price, and is the last part of its form to load. */
const UNIT_PRICE = "18.4";

/** The same as Playwright MCP is given. */
const STEP_TIMEOUT_MS = 30_000;

async function startTryton(scope, invoiceCount) {
  const getInstalledPath = (path) => join(process.env.BENCH_TRYTON, path);
  const directory = createTempDirectory();
  const databasePath = join(directory, "bench.sqlite");
  const configPath = join(directory, "trytond.conf");
  const address = `127.0.0.1:${await findFreePort()}`;
  copyFileSync(getInstalledPath("bench.sqlite"), databasePath);
  writeFileSync(
    configPath,
    `[database]\npath = ${directory}\n[web]\nlisten = ${address}\nroot = ${getInstalledPath("package")}\n`,
  );
  execFileSync(getInstalledPath("venv/bin/python"), [
    "-Wignore",
    join(import.meta.dirname, "../tryton/seed.py"),
    configPath,
    `${invoiceCount}`,
  ]);
  const server = spawn(
    getInstalledPath("venv/bin/trytond"),
    ["--config", configPath, "--database", "bench"],
    { stdio: "ignore" },
  );
  scope.after(() => server.kill());
  const url = `http://${address}`;
  await waitUntil(() => fetch(url).catch(() => false), "Tryton to start");
  const countPayments = (invoiceId) => {
    using database = new DatabaseSync(databasePath, { timeout: 10_000 });
    return database
      .prepare(
        'SELECT * FROM "account_invoice-account_move_line" WHERE invoice = ?',
      )
      .all(invoiceId).length;
  };
  return { url, countPayments };
}

async function signIn({ app, call, visit, click, type, awaitText }, url) {
  await visit(url);
  await awaitText("Login");
  await click(DATABASE);
  await type(USER_NAME, "admin");
  // The server asks for the password with an error, which would end Holdpoint's step with a wake-up.
  const wake = { off: ["failed_request", "challenge"] };
  await (app
    ? call("browser_run_plan", { steps: [{ click: LOGIN }], wake })
    : click(LOGIN));
  await awaitText("Password");
  await type(PASSWORD_FIELD, PASSWORD);
  await click(SEND_PASSWORD);
  await awaitText(MENU_TEXT);
}

async function payWithPlan(scope, clientUrl, invoiceUrl) {
  const agent = await holdpoint.start(scope);
  await signIn(agent, clientUrl);
  const { app, call } = agent;
  const steps = [
    { goto: invoiceUrl },
    { waitFor: { text: UNIT_PRICE } },
    { click: PAY, expect: { selector: CONFIRM } },
    { select: { selector: PAYMENT_METHOD, value: "Wire" } },
    { click: CONFIRM, expect: { textGone: WIZARD_TITLE } },
  ].map((step) => ({ ...step, timeout: STEP_TIMEOUT_MS }));
  let hasReplied = false;
  const approveCards = async () => {
    for (const card of await app.operator.listCards())
      await app.operator.approve(card);
    return hasReplied;
  };
  const [ms] = await Promise.all([
    time(async () =>
      assert.match(await call("browser_run_plan", { steps }), /completed/),
    ).finally(() => (hasReplied = true)),
    waitUntil(approveCards, "the plan to end"),
  ]);
  return ms;
}

async function payWithCalls(scope, clientUrl, invoiceUrl) {
  const agent = await playwright.start(scope);
  await signIn(agent, clientUrl);
  return time(async () => {
    await agent.visit(invoiceUrl);
    await agent.awaitText(UNIT_PRICE);
    await agent.click(PAY);
    await agent.awaitText("Payment Method");
    await agent.choose(PAYMENT_METHOD, "Wire");
    await agent.click(CONFIRM);
    await agent.call("browser_wait_for", { textGone: WIZARD_TITLE });
  });
}

/** The floor, which is Tryton's own time: a script in the page takes each step as soon as it can. */
async function payWithScript(scope, clientUrl, invoiceUrl) {
  const tab = await openBareTab(scope);
  const runScript = (body) =>
    withTimeout(
      tab.evaluateExpression(`(async () => {
        async function poll(getResult) {
          while (!getResult()) await new Promise((resolve) => setTimeout(resolve, 10));
          return getResult();
        }
        const find = (selector) => poll(() => [...document.querySelectorAll(selector)].find((match) => match.checkVisibility()));
        const hasText = (text) => document.body.innerText.includes(text);
        ${body}
      })()`),
      "the script in Tryton's page",
    );
  await tab.visit(clientUrl);
  await runScript(`
    await find("${DATABASE}");
    (await find("${USER_NAME}")).value = "admin";
    (await find("${LOGIN}:enabled")).click();
    (await find("${PASSWORD_FIELD}")).value = "${PASSWORD}";
    (await find("${SEND_PASSWORD}")).click();
    await poll(() => hasText("${MENU_TEXT}"));`);
  return time(() =>
    runScript(`
      location = "${invoiceUrl}";
      await poll(() => hasText("${UNIT_PRICE}"));
      (await find("${PAY}:enabled")).click();
      await find("${CONFIRM}");
      const list = await find("${PAYMENT_METHOD}");
      (await poll(() => [...list.options].find((option) => option.text === "Wire"))).selected = true;
      list.dispatchEvent(new Event("change"));
      (await find("${CONFIRM}")).click();
      await poll(() => !hasText("${WIZARD_TITLE}"));`),
  );
}

export async function* measureTrytonPayment({ scope, rounds }) {
  const payers = [payWithPlan, payWithCalls, payWithScript];
  const tryton = await startTryton(scope, payers.length * rounds + 1);
  const clientUrl = `${tryton.url}/#bench`;
  let invoiceId = 0;
  const measurePayment = async (payInvoice, turn) => {
    const invoiceUrl = `${clientUrl}/model/account.invoice/${++invoiceId}`;
    const ms = await payInvoice(turn, clientUrl, invoiceUrl);
    assert.equal(tryton.countPayments(invoiceId), 1);
    return { ms };
  };
  // Tryton fills its caches on first use.
  await measureInterleaved(1, [payWithScript], measurePayment);
  const [ours, theirs, floor] = await measureInterleaved(
    rounds,
    payers,
    measurePayment,
  );
  yield {
    description: "An invoice paid in Tryton, approved at once",
    times: 0.4,
    unit: "ms",
    value: ours.ms,
    base: { description: playwright.name, value: theirs.ms },
  };
  yield {
    description: "That payment, beside its floor",
    unit: "ms",
    value: ours.ms,
    base: { description: "a script in the page", value: floor.ms },
  };
}
