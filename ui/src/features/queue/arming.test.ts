import { act, renderHook } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { advanceTime, setUpRendering } from "../../../test-support/rendering";
import { useToastStore } from "../toast/store";
import { acceptPress, getPressTime, useArmedAt } from "./arming";

setUpRendering();

function renderArming() {
  return renderHook((epoch) => useArmedAt(epoch, 800), {
    initialProps: "first",
  });
}

test("an item is armed only after the delay", async () => {
  const { result } = renderArming();
  await advanceTime(790);
  expect(result.current).toBeUndefined();
  await advanceTime(60);
  expect(result.current).toBeGreaterThanOrEqual(800);
});

test("a new epoch disarms the item at once and restarts the delay", async () => {
  const { result, rerender } = renderArming();
  await advanceTime(900);
  rerender("second");
  expect(result.current).toBeUndefined();
  await advanceTime(900);
  expect(result.current).toBeGreaterThanOrEqual(1700);
});

test("a visibility change disarms the item", async () => {
  const { result } = renderArming();
  await advanceTime(900);
  act(() => void document.dispatchEvent(new Event("visibilitychange")));
  expect(result.current).toBeUndefined();
});

test("time during which the main thread is blocked does not arm the item", () => {
  const frameCallbacks = [];
  vi.spyOn(globalThis, "requestAnimationFrame").mockImplementation((callback) =>
    frameCallbacks.push(callback),
  );
  const { result } = renderArming();
  for (const frameTime of [0, 5000, 10_000])
    act(() => frameCallbacks.shift()(frameTime));
  expect(result.current).toBeUndefined();
});

test.each([
  {
    timeStamp: 98_000,
    expected: 98_000,
    description: "a recent timestamp is used",
  },
  {
    timeStamp: 200_000,
    expected: 100_000,
    description: "a future timestamp becomes the current time",
  },
  {
    timeStamp: 5,
    expected: 100_000,
    description: "a timestamp from another clock becomes the current time",
  },
])("getPressTime: $description", ({ timeStamp, expected }) => {
  vi.spyOn(performance, "now").mockReturnValue(100_000);
  expect(getPressTime({ timeStamp })).toBe(expected);
});

test("a press is accepted from the arming time, and an earlier one is reported", () => {
  expect(acceptPress(1000, 1000)).toBe(true);
  expect(useToastStore.getState().message).toBeNull();
  expect(acceptPress(999, 1000)).toBe(false);
  expect(acceptPress(1000, undefined)).toBe(false);
  expect(useToastStore.getState().message.text).toMatch(/was ignored/);
});
