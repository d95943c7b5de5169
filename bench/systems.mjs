// Holdpoint and its peers behind one set of verbs, each over its own MCP server.
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  binary,
  startApp,
  createTempDirectory,
} from "../tests/support/index.mjs";
import { connectMcp } from "../tests/support/mcp.mjs";

const QUIET = [
  "no-first-run",
  "disable-background-networking",
  "disable-component-update",
  "disable-sync",
  "disable-quic",
];
const flags = [...QUIET, ...(process.getuid() === 0 ? ["no-sandbox"] : [])]
  .map((flag) => `--${flag}`)
  .join(" ");

/** The browser that Holdpoint uses, kept from calling home as Holdpoint keeps it. */
export const chromium = join(createTempDirectory(), "chromium");
writeFileSync(
  chromium,
  `#!/bin/sh\nexec "${process.env.HOLDPOINT_BROWSER ?? "chromium"}" ${flags} "$@"\n`,
  { mode: 0o755 },
);

/** Where the servers run, and so where Playwright MCP leaves the snapshots that its replies link to. */
export const workDir = createTempDirectory();

const getPeerPath = (name) =>
  join(process.env.BENCH_PEERS, "node_modules", name);

/** A function that calls a tool and gives the reply's text. A reply that reports an error throws. */
async function connect(scope, command, args, env = {}) {
  const client = await connectMcp(scope, {
    command,
    args,
    env,
    cwd: workDir,
    stderr: "ignore",
  });
  return async (name, input = {}) => {
    const { content, isError } = await client.callTool({
      name,
      arguments: input,
    });
    const text = content.map((part) => part.text ?? "").join("\n");
    if (isError) throw new Error(`${name} failed: ${text}`);
    return text;
  };
}

const createPlaywrightActions = (call) => ({
  call,
  visit: (url) => call("browser_navigate", { url }),
  observe: () => call("browser_snapshot"),
  click: (target) => call("browser_click", { target }),
  type: (target, text) => call("browser_type", { target, text }),
  choose: (target, value) =>
    call("browser_select_option", { target, values: [value] }),
  awaitText: (text) => call("browser_wait_for", { text }),
});

export const holdpoint = {
  name: "Holdpoint",
  async start(scope) {
    const app = await startApp(scope);
    return {
      app,
      ...createPlaywrightActions(
        await connect(scope, binary, ["mcp"], app.clientEnv),
      ),
    };
  },
};

export const playwright = {
  name: "Playwright MCP",
  async start(scope) {
    const args = [
      getPeerPath("@playwright/mcp/cli.js"),
      "--isolated",
      "--headless",
      `--executable-path=${chromium}`,
      // The default of 5 seconds is too short for a real application on a slow machine.
      "--timeout-action=30000",
    ];
    const call = await connect(scope, process.execPath, args);
    scope.after(() => call("browser_close"));
    return createPlaywrightActions(call);
  },
};

export const devtools = {
  name: "Chrome DevTools MCP",
  async start(scope) {
    const args = [
      "--isolated",
      "--headless",
      `--executablePath=${chromium}`,
      "--no-usage-statistics",
      "--no-performance-crux",
    ];
    const call = await connect(
      scope,
      getPeerPath(".bin/chrome-devtools-mcp"),
      args,
      {
        CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
      },
    );
    // This gives the first page its id.
    await call("list_pages");
    const fill = (uid, value) => call("fill", { pageId: 1, uid, value });
    return {
      visit: (url) => call("navigate_page", { pageId: 1, url }),
      observe: () => call("take_snapshot", { pageId: 1 }),
      click: (uid) => call("click", { pageId: 1, uid }),
      type: fill,
      choose: fill,
      awaitText: (text) => call("wait_for", { pageId: 1, text: [text] }),
    };
  },
};

export const agentBrowser = {
  name: "agent-browser",
  async start(scope) {
    const env = {
      AGENT_BROWSER_EXECUTABLE_PATH: chromium,
      AGENT_BROWSER_SESSION: randomBytes(4).toString("hex"),
    };
    const native = getPeerPath(
      `@agent-browser/cli-linux-${process.arch}-gnu/bin/agent-browser`,
    );
    const call = await connect(scope, native, ["mcp", "--tools", "core"], env);
    scope.after(() => call("agent_browser_close"));
    return {
      visit: (url) => call("agent_browser_open", { url }),
      observe: () => call("agent_browser_snapshot", { interactive: false }),
      click: (ref) => call("agent_browser_click", { selector: `@${ref}` }),
      type: (ref, text) =>
        call("agent_browser_fill", { selector: `@${ref}`, text }),
      choose: (ref, value) =>
        call("agent_browser_select", { selector: `@${ref}`, values: [value] }),
      awaitText: (text) => call("agent_browser_wait_for_text", { text }),
    };
  },
};

/** A control's ref in any of these systems' outlines. */
export function findControl(outline, role, name) {
  const line = outline
    .split("\n")
    .find((node) => node.includes(`${role} "${name}`));
  const found = /\b(?:ref|uid)=(\w+)/.exec(line);
  if (!found)
    throw new Error(`no ${role} "${name}" in:\n${outline.slice(0, 2000)}`);
  return found[1];
}
