// @vitest-environment node
import { expect, test, vi } from "vitest";
import { platform } from "../../platform";
import { createInputQueue } from "./inputQueue";

test("input is sent in order, and only consecutive pending moves are coalesced", async () => {
  const invokeCommand = vi
    .spyOn(platform, "invokeCommand")
    .mockResolvedValue(null);
  const inputQueue = createInputQueue(
    { session: "session-1", tab: "tab-1" },
    () => {},
  );
  for (const [x, motion] of [
    "move",
    "move",
    "move",
    "down",
    "move",
    "up",
  ].entries()) {
    inputQueue.sendInput({ kind: "pointer", motion, x });
  }
  await inputQueue.readSelection();
  const sentInputs = invokeCommand.mock.calls
    .filter(([name]) => name === "dispatch_input")
    .map(([, { input }]) => `${input.motion} ${input.x}`);
  expect(sentInputs).toEqual(["move 0", "move 2", "down 3", "move 4", "up 5"]);
});
