// Runs the named figures, or all, and prints each beside its goal. scripts/bench sets the stage for it.
import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import {
  measureApproval,
  measureConcurrentSessions,
} from "./figures/approvals.mjs";
import { measureCheckout } from "./figures/checkout.mjs";
import {
  measureIdleCpu,
  measureJournal,
  measureSoak,
} from "./figures/endurance.mjs";
import { measureFeatures } from "./figures/features.mjs";
import { measureLedger } from "./figures/ledger.mjs";
import { measurePageLoad, measureTransfer } from "./figures/network.mjs";
import { measureLargePages } from "./figures/pages.mjs";
import { measurePeers } from "./figures/peers.mjs";
import { measureScripts } from "./figures/scripts.mjs";
import { measureSteps } from "./figures/steps.mjs";
import { measureTrytonPayment } from "./figures/tryton.mjs";
import { Scope } from "./measure.mjs";

const FIGURES = {
  peers: measurePeers,
  checkout: measureCheckout,
  tryton: measureTrytonPayment,
  scripts: measureScripts,
  load: measurePageLoad,
  pages: measureLargePages,
  steps: measureSteps,
  sessions: measureConcurrentSessions,
  approve: measureApproval,
  soak: measureSoak,
  idle: measureIdleCpu,
  journal: measureJournal,
  transfer: measureTransfer,
  features: measureFeatures,
  ledger: measureLedger,
};

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string" },
    tiny: { type: "boolean" },
    help: { type: "boolean" },
  },
});
const rounds = Number(options.rounds ?? (options.tiny ? 1 : 5));
if (
  options.help ||
  !Number.isInteger(rounds) ||
  rounds < 1 ||
  positionals.some((name) => !Object.hasOwn(FIGURES, name))
) {
  console.log(`Usage: scripts/bench [--rounds N] [--tiny] [${Object.keys(FIGURES).join(" | ")}]...
Times are medians of N rounds, 5 by default. --tiny only shows that the benchmark runs: its figures mean nothing.
It exits 0 when every goal is met.`);
  process.exit(options.help ? 0 : 2);
}

const formatNumber = (value) =>
  value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** A row may have a `base` to compare with, and goals: `times` that base at most, or `under` a fixed value. Either will do.
 * With no base, it may list `others`: the same work done in other ways. */
function printFigure({
  description,
  value,
  unit,
  base,
  others = {},
  times,
  under,
}) {
  const listed = Object.entries(others).map(
    ([method, figure]) => `${method}: ${formatNumber(figure)} ${unit}`,
  );
  const goals = [
    times && `at most ${times}x`,
    under && `under ${under} ${unit}`,
  ].filter(Boolean);
  const met = value <= times * base?.value || value < under;
  const beside = base
    ? [
        `${base.description}: ${formatNumber(base.value)} ${unit}`,
        `${(value / base.value).toFixed(2)}x`,
      ]
    : [listed.join(", "), ""];
  printRow(
    description,
    `${formatNumber(value)} ${unit}`,
    ...beside,
    goals.join(", or "),
    goals.length ? (met ? "met" : "MISSED") : "",
  );
  if (goals.length && !met) process.exitCode = 1;
}

const machine = `${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${machine}; medians of ${rounds}${options.tiny ? "; TINY sizes" : ""}\n`,
);
printRow("Work", "Holdpoint", "Beside", "Ratio", "Goal", "Result");
printRow(...Array(6).fill("---"));
for (const name of positionals.length ? positionals : Object.keys(FIGURES)) {
  const size = (real, tiny) => (options.tiny ? tiny : real);
  const startedAt = performance.now();
  try {
    await Scope.run(async (scope) => {
      for await (const row of FIGURES[name]({ scope, rounds, size }))
        printFigure(row);
    });
  } catch (error) {
    printRow(name, "", "", "", "", "FAILED");
    console.error(error);
    process.exitCode = 1;
  }
  console.error(
    `${name} took ${Math.round((performance.now() - startedAt) / 1000)} s`,
  );
}
