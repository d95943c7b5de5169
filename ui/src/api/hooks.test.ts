import { onlineManager } from "@tanstack/react-query";
import { act, renderHook } from "@testing-library/react";
import { expect, onTestFinished, test, vi } from "vitest";
import { createOverview } from "../../test-support/fixtures";
import {
  advanceTime,
  createQueryWrapper,
  setUpRendering,
} from "../../test-support/rendering";
import { useOverviewStore } from "./overviewStore";
import { useExclusiveMutation } from "./useExclusiveMutation";
import { useLiveQuery } from "./useLiveQuery";

setUpRendering();

const publishOverview = () =>
  useOverviewStore.setState({ overview: createOverview() });

/** Renders a live query whose data is the number of fetches so far. */
function renderLiveQuery(fetchDurationMs) {
  let fetchCount = 0;
  const queryFn = () =>
    new Promise((resolve) =>
      setTimeout(resolve, fetchDurationMs, ++fetchCount),
    );
  const view = renderHook(
    () =>
      useLiveQuery({ queryKey: ["count"], queryFn, minIntervalMs: 100 }).data,
    {
      wrapper: createQueryWrapper(),
    },
  );
  return { ...view, getFetchCount: () => fetchCount };
}

test("a live query fetches once while the overview is unchanged", async () => {
  const { result } = renderLiveQuery(10);
  await advanceTime(5000);
  expect(result.current).toBe(1);
});

test("overview updates during a fetch cause one more fetch", async () => {
  const { result } = renderLiveQuery(10);
  await advanceTime(5);
  publishOverview();
  publishOverview();
  await advanceTime(5000);
  expect(result.current).toBe(2);
});

test("a slow fetch lengthens the interval", async () => {
  const { getFetchCount } = renderLiveQuery(200);
  publishOverview();
  await advanceTime(790);
  expect(getFetchCount()).toBe(1);
  await advanceTime(20);
  expect(getFetchCount()).toBe(2);
});

test("an exclusive mutation runs once for two calls in one tick, also while the browser is offline", async () => {
  onlineManager.setOnline(false);
  onTestFinished(() => onlineManager.setOnline(true));
  const mutationFn = vi
    .fn()
    .mockRejectedValue({ reason: "The plan is empty." });
  const { result } = renderHook(() => useExclusiveMutation(mutationFn), {
    wrapper: createQueryWrapper(),
  });
  act(() => {
    result.current.mutate();
    result.current.mutate();
  });
  await advanceTime(60_000);
  expect(mutationFn).toHaveBeenCalledOnce();
  expect(result.current.errorMessage).toBe("The plan is empty.");
});
