// Chromium with no Holdpoint, for the figures that it is compared with and for their floors.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createTempDirectory } from "../tests/support/index.mjs";
import { chromium } from "./systems.mjs";

const MAX_MESSAGE_BYTES = 1 << 20;

/** A longer message than `MAX_MESSAGE_BYTES` is a paused upload, of which only the id is read. */
function readMessages(pipe, handleMessage) {
  let [parts, byteCount] = [[], 0];
  function appendPart(part) {
    if (byteCount <= MAX_MESSAGE_BYTES) parts.push(part);
    byteCount += part.length;
  }
  function finishMessage() {
    const text = Buffer.concat(parts).toString();
    const isTruncated = byteCount > MAX_MESSAGE_BYTES;
    [parts, byteCount] = [[], 0];
    handleMessage(
      JSON.parse(
        isTruncated ? `${text.slice(0, text.indexOf(',"request":'))}}}` : text,
      ),
    );
  }
  pipe.on("data", (chunk) => {
    for (
      let end;
      (end = chunk.indexOf(0)) >= 0;
      chunk = chunk.subarray(end + 1)
    ) {
      appendPart(chunk.subarray(0, end));
      finishMessage();
    }
    appendPart(chunk);
  });
}

/** `send` gives a command's result, and `events` emits the protocol's events by name. */
export function startBare(scope, url) {
  // The pipe also keeps a headless browser open.
  const flags = [
    "--headless",
    "--window-size=1280,720",
    `--user-data-dir=${createTempDirectory()}`,
    "--remote-debugging-pipe",
  ];
  const browser = spawn(chromium, [...flags, url], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  scope.after(() => browser.kill() && once(browser, "exit"));
  const [commands, replies] = browser.stdio
    .slice(3)
    .map((pipe) => pipe.on("error", () => {}));
  const events = new EventEmitter();
  let last = 0;
  readMessages(replies, ({ id, method, params, result }) =>
    events.emit(method ?? `reply ${id}`, params ?? result),
  );
  function send(method, params, sessionId) {
    commands.write(
      `${JSON.stringify({ id: ++last, method, params, sessionId })}\0`,
    );
    return new Promise((done) => events.once(`reply ${last}`, done));
  }
  return { send, events };
}

/** A tab that is worked by the fewest protocol calls that would do, with nothing checked or waited for. */
export async function openBareTab(scope) {
  const { send, events } = startBare(scope, "about:blank");
  const { targetId } = await send("Target.createTarget", {
    url: "about:blank",
  });
  const { sessionId } = await send("Target.attachToTarget", {
    targetId,
    flatten: true,
  });
  const call = (method, params) => send(method, params, sessionId);
  const evaluateExpression = async (expression) =>
    (
      await call("Runtime.evaluate", {
        expression,
        returnByValue: true,
        awaitPromise: true,
      })
    ).result.value;
  const waitForLoad = () => once(events, "Page.loadEventFired");
  await call("Page.enable");
  return {
    evaluateExpression,
    loaded: waitForLoad,
    visit: (url) =>
      Promise.all([waitForLoad(), call("Page.navigate", { url })]),
    async type(selector, text) {
      await evaluateExpression(`document.querySelector("${selector}").focus()`);
      await call("Input.insertText", { text });
    },
    async chooseFile(selector, path) {
      const { result } = await call("Runtime.evaluate", {
        expression: `document.querySelector("${selector}")`,
      });
      await call("DOM.setFileInputFiles", {
        objectId: result.objectId,
        files: [path],
      });
    },
    async click(selector) {
      const { x, y } = await evaluateExpression(
        `document.querySelector("${selector}").getBoundingClientRect().toJSON()`,
      );
      const dispatchMouseEvent = (type, button) =>
        call("Input.dispatchMouseEvent", {
          type,
          button,
          x: x + 5,
          y: y + 5,
          clickCount: 1,
        });
      await Promise.all([
        dispatchMouseEvent("mouseMoved", "none"),
        dispatchMouseEvent("mousePressed", "left"),
        dispatchMouseEvent("mouseReleased", "left"),
      ]);
    },
  };
}
