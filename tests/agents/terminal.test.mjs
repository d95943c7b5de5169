import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import {
  binary,
  startApp,
  startSite,
  createTempDirectory,
} from "../support/index.mjs";

const app = await startApp({ after });
const PAGE_TEXT = "marker\u001b]0;title\u0007\u007f\u009b2J\u202e\u2066end";
const CONTROL_CHARACTER = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

async function writePlan(t) {
  const site = await startSite(t, {
    "/": `<input><script>document.querySelector("input").value = ${JSON.stringify(PAGE_TEXT)}</script>`,
  });
  const path = join(createTempDirectory(), "plan.json");
  const read = { name: "text", selector: "input", as: "value" };
  writeFileSync(
    path,
    JSON.stringify([
      { goto: site.url },
      { read },
      { check: [{ textVisible: PAGE_TEXT }], timeout: 200 },
    ]),
  );
  return path;
}

test("piped output has no control character, and JSON keeps its values", async (t) => {
  const { stdout } = await app.runCli(["run", await writePlan(t)]);
  assert.doesNotMatch(stdout, CONTROL_CHARACTER);
  const { id, values } = JSON.parse(stdout);
  assert.equal(values.text, PAGE_TEXT);
  for (const format of ["html", "jsonl", "plan"]) {
    const exported = await app.runCli(["export", id, "--format", format]);
    assert.equal(exported.status, 0);
    assert.doesNotMatch(exported.stdout, CONTROL_CHARACTER, format);
    if (format === "jsonl")
      assert.equal(
        JSON.parse(exported.stdout.split("\n")[0]).run.values.text,
        PAGE_TEXT,
      );
  }
  assert.doesNotMatch((await app.runCli(["runs"])).stdout, CONTROL_CHARACTER);
  const { stderr } = await app.runCli(["run", "-"], {
    input: JSON.stringify([{ [PAGE_TEXT]: 1 }]),
  });
  assert.match(stderr, /marker/);
  assert.doesNotMatch(stderr, CONTROL_CHARACTER);
});

// The options of `script`, which provides the terminal, differ on other systems.
test(
  "output on a terminal has no control character",
  { skip: process.platform !== "linux" },
  async (t) => {
    const env = {
      ...process.env,
      ...app.clientEnv,
      BINARY: binary,
      PLAN: await writePlan(t),
    };
    const command = '"$BINARY" run "$PLAN"; "$BINARY" runs';
    const { stdout } = await promisify(execFile)(
      "script",
      ["-qc", command, "/dev/null"],
      { env },
    );
    assert.match(stdout, /^text: "marker/m);
    assert.doesNotMatch(stdout.replaceAll("\r\n", "\n"), CONTROL_CHARACTER);
  },
);
