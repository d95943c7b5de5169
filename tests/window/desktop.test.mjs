// Integration with the desktop: the window manager, keychain, clipboard, tray and notifications.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { after, test } from "node:test";
import {
  waitUntil,
  startApp,
  startSite,
  createTempDirectory,
} from "../support/index.mjs";
import { getPositionStyle, SEND, renderTransferPage } from "./pages.mjs";
import { readClipboard, KEY, startWindow, xdotool } from "./window.mjs";

// A private session bus isolates these tests from the user's keychain.
const home = createTempDirectory();
const env = {
  ...process.env,
  HOME: home,
  XDG_DATA_HOME: home,
  XDG_RUNTIME_DIR: home,
};
const bus = startProcess({ after }, "dbus-daemon", [
  "--print-address",
  `--config-file=${resolve(import.meta.dirname, "../../scripts/bus.conf")}`,
]);
env.DBUS_SESSION_BUS_ADDRESS = (await waitUntil(() => bus.said)).trim();

function startProcess(scope, command, args = [], input = "") {
  const child = spawn(command, args, {
    env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  child.said = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => (child.said += chunk));
  child.stdin.on("error", () => {}).end(input);
  process.on("exit", () => child.kill());
  const exited = once(child, "exit");
  scope.after(() => (child.kill(), exited));
  return child;
}

async function startKeyring(t) {
  startProcess(
    t,
    "gnome-keyring-daemon",
    ["--foreground", "--unlock", "--components=secrets"],
    "a password",
  );
  await waitUntil(
    () => listBusNames().includes("org.freedesktop.secrets"),
    "the keychain",
  );
}

const callDbus = (...args) =>
  spawnSync("dbus-send", ["--print-reply", ...args], { env, encoding: "utf8" })
    .stdout;
const listBusNames = () =>
  callDbus(
    "--dest=org.freedesktop.DBus",
    "/",
    "org.freedesktop.DBus.ListNames",
  );
const findWindows = (name) =>
  spawnSync("xdotool", ["search", "--onlyvisible", "--name", name], {
    encoding: "utf8",
  }).stdout.trim();

startProcess({ after }, "openbox");
await waitUntil(
  () => spawnSync("xdotool", ["get_desktop"]).status === 0,
  "the window manager",
);
const app = await startWindow(
  { after },
  {
    env: {
      DBUS_SESSION_BUS_ADDRESS: env.DBUS_SESSION_BUS_ADDRESS,
      XDG_RUNTIME_DIR: home,
    },
  },
);

/** Calls a D-Bus method of the tray item on every bus name. Only the item's owner replies. */
function callTray(path, ...args) {
  const item = `/org/ayatana/NotificationItem/tray_icon_tray_app_tray${path}`;
  const owners = listBusNames().match(/:\d+\.\d+/g);
  return owners
    .map((name) =>
      callDbus("--reply-timeout=1000", `--dest=${name}`, item, ...args),
    )
    .join("");
}

function getTrayIcon() {
  const properties = callTray(
    "",
    "org.freedesktop.DBus.Properties.GetAll",
    "string:org.kde.StatusNotifierItem",
  );
  const [directory, name] = ["IconThemePath", "IconName"].map(
    (key) =>
      new RegExp(`"${key}"\\s+variant\\s+string "(.*)"`).exec(properties)?.[1],
  );
  const file = name && resolve(directory, `${name.replace(/\.png$/, "")}.png`);
  // The previous icon's file is deleted when the next icon is set.
  return file && readFile(file).catch(() => {});
}

async function chooseInTray(label) {
  const getMenuLayout = () =>
    callTray(
      "/Menu",
      "com.canonical.dbusmenu.GetLayout",
      "int32:0",
      "int32:1",
      "array:string:label",
    );
  const [, id] = await waitUntil(() =>
    new RegExp(`int32 (\\d+)[^"]*"label"[^"]*"${label}"`).exec(
      getMenuLayout()
        .split("struct")
        .find((item) => item.includes(label)) ?? "",
    ),
  );
  callTray(
    "/Menu",
    "com.canonical.dbusmenu.Event",
    `int32:${id}`,
    "string:clicked",
    "variant:int32:0",
    "uint32:0",
  );
}

function raiseWindow() {
  xdotool(
    "search",
    "--onlyvisible",
    "--name",
    "Holdpoint$",
    "windowactivate",
    "--sync",
  );
}

/** A WebDriver click that closes the window never returns, so this sends an X key event. */
async function closeWithButton(button) {
  await app.tabTo(button);
  raiseWindow();
  xdotool("key", "Return");
}

test("a secret is stored in the keychain, filled on its own site alone, and forgotten", async (t) => {
  const login = `<form method="post" action="/session"><input name="user" value="me"><input name="password" type="password"><button>Sign in</button></form>`;
  const [own, other] = [
    await startSite(t, { "/": login, "POST /session": "Welcome" }),
    await startSite(t, { "/": login }),
  ];
  const storeSecret = async () => {
    await app.click("Settings");
    await app.click("Secrets");
    await app.click("New secret");
    await app.fill("Name", "bank");
    await app.fill("Site", own.url);
    await app.fill("Value", "heron7saddle");
    await app.click("Save");
  };
  await storeSecret();
  await app.waitForText("No keychain was found", "HOLDPOINT_SECRET_BANK");
  await app.stop();

  await startKeyring(t);
  await app.start();
  await storeSecret();
  await waitUntil(() => app.find("Forget bank"));

  const agent = await app.createAgent(t);
  const fill = { fill: { selector: "[type=password]", secret: "bank" } };
  assert.equal(
    (await agent.run({ goto: other.url }, fill)).code,
    "NOT_ALLOWED",
  );
  const run = await agent.runOrThrow({ goto: own.url }, fill, {
    click: "button",
  });
  assert.match(
    (await own.waitForRequest("POST /session")).body,
    /password=heron7saddle/,
  );
  assert.doesNotMatch(JSON.stringify(run), /heron7saddle/);

  await app.click("Forget bank");
  await app.click("Forget");
  await app.waitForText("No secrets yet");
  assert.equal((await agent.run({ goto: own.url }, fill)).code, "NOT_ALLOWED");
});

test("a profile keeps its keyring when the app starts without the desktop's variables", async (t) => {
  await startKeyring(t);
  const site = await startSite(t, { "/": "Account" });
  const server = await startApp(t, {
    env: {
      DBUS_SESSION_BUS_ADDRESS: env.DBUS_SESSION_BUS_ADDRESS,
      XDG_CURRENT_DESKTOP: "GNOME",
    },
  });
  await server.operator.call("PUT", "/v1/profiles/work", {
    cookies: [{ name: "sid", value: "7", domain: "127.0.0.1", path: "/" }],
  });
  await server.stop();

  server.env = {
    DBUS_SESSION_BUS_ADDRESS: undefined,
    XDG_CURRENT_DESKTOP: undefined,
  };
  await server.start();
  const agent = await server.createAgent(null, { profile: "work" });
  await agent.runOrThrow({ goto: site.url });
  assert.equal(site.listRequests("/")[0].headers.cookie, "sid=7");
});

test("the configuration is copied to the clipboard, and text is pasted into a page and cut from it", async (t) => {
  await app.click("Settings");
  await app.click("Agents");
  await app.click("Copy");
  await app.waitForText("Copied");
  assert.match(readClipboard(), /mcp add holdpoint/);

  const site = await startSite(t, {
    "/": `<form action="/search"><input name="q" ${getPositionStyle(100)}></form>`,
  });
  startProcess(t, "xclip", ["-selection", "clipboard", "-quiet"], "שלום 山田");
  await app.openSession(site.url);
  await app.pointAtPage(200, 120);
  await app.press(KEY.control, "v");
  await app.type("!");
  await app.press(KEY.control, "a");
  await app.press(KEY.control, "x");
  await waitUntil(() => readClipboard() === "שלום 山田!", "the cut text");
  await app.press(KEY.control, "c");
  await app.press(KEY.control, "v");
  await app.press(KEY.enter);
  assert.equal(
    (await site.waitForRequest("/search")).query.get("q"),
    "שלום 山田!",
  );
  await app.click("Close the session");
});

test("with the setting on, the browser has a window of its own, and the gate still holds", async (t) => {
  const site = await startSite(t, {
    "/": renderTransferPage("Cypress Tannery", "14.00"),
  });
  await app.click("Settings");
  await app.click("Show the browser’s own window");
  await waitUntil(
    async () =>
      app.execute((box) => box.checked, await app.find("Show the browser")),
    "the setting",
  );
  const agent = await app.createAgent(t);
  const run = await agent.run({ goto: site.url }, SEND);
  await waitUntil(() => findWindows("^Bank - "), "the browser's window");
  assert.deepEqual([run.status, site.writes], ["awaiting_approval", []]);
  await app.click("Show the browser’s own window");
  await app.click("Live");
  await app.click("Approve");
  assert.equal((await agent.waitForEnd(run)).status, "completed");
  await agent.close();
  await waitUntil(() => !findWindows("^Bank - "), "the browser's window to go");
});

test("closing with work open asks first, a card then calls from the tray and by a notification, and quitting refuses it", async (t) => {
  const site = await startSite(t, {
    "/": renderTransferPage("Alder & Co", "5.00"),
  });
  const agent = await app.createAgent(t);
  const quiet = await waitUntil(getTrayIcon, "the tray icon");
  raiseWindow();
  xdotool("key", "alt+F4");
  await app.waitForText("Work is still open", "1 session");
  await closeWithButton("Keep running");
  await waitUntil(
    () => !findWindows("Holdpoint$"),
    "the window to be minimised",
  );

  const monitor = startProcess(t, "dbus-monitor", [
    "interface=org.freedesktop.Notifications",
  ]);
  await waitUntil(() => monitor.said, "the monitor");
  await agent.run({ goto: site.url }, SEND);
  await waitUntil(
    () => /Approval needed[^]*Alder &amp; Co/.test(monitor.said),
    "the notification",
  );
  await waitUntil(
    async () => (await getTrayIcon())?.equals(quiet) === false,
    "the tray's badge",
  );

  await chooseInTray("Quit");
  await waitUntil(() => findWindows("Holdpoint$"), "the window to come back");
  await app.waitForText("1 approval will be refused");
  await closeWithButton("Quit anyway");
  await app.waitForEnd();
  assert.deepEqual(site.writes, []);
});
