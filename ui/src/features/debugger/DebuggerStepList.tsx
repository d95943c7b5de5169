import { useEffect, useRef, type KeyboardEvent } from "react";
import { useRunsQuery, type RunSummary, type Trace } from "../../api";
import {
  findCurrentItem,
  keepCurrentItemVisible,
  moveFocusOnArrowKey,
} from "../../components/focus";
import { ScrollArea } from "../../components/ScrollArea";
import { openDebugger, type DebuggerTarget } from "../navigation/store";
import { RunRow } from "./RunRow";
import { StepRow } from "./StepRow";

/** The list includes the session's runs that start up to this long after the inspected run. */
const LATER_RUNS_WINDOW_MS = 10 * 60_000;
const MAX_SESSION_RUNS = 200;

function selectRowOnArrowKey(event: KeyboardEvent) {
  moveFocusOnArrowKey(event)?.click();
}

/** The steps of the inspected run, between the other runs of its session, since an MCP agent makes one run per step. */
export function DebuggerStepList({
  trace,
  currentStepIndex,
}: {
  trace: Trace;
  currentStepIndex: number;
}) {
  const { run } = trace;
  const listRef = useRef<HTMLDivElement>(null);
  const shouldFocusRowRef = useRef(false);
  const { data: newestFirstRuns = [] } = useRunsQuery({
    session: run.session,
    to: run.startedAt + LATER_RUNS_WINDOW_MS,
    limit: MAX_SESSION_RUNS,
  });
  const sessionRuns = newestFirstRuns.toReversed();
  const runIndex = sessionRuns.findIndex(({ id }) => id === run.id);
  const earlierRuns = runIndex >= 0 ? sessionRuns.slice(0, runIndex) : [];
  const laterRuns = runIndex >= 0 ? sessionRuns.slice(runIndex + 1) : [];
  const otherRunCount = earlierRuns.length + laterRuns.length;

  useEffect(() => keepCurrentItemVisible(listRef.current), []);
  useEffect(() => {
    const currentRow = findCurrentItem(listRef.current!);
    currentRow?.scrollIntoView({ block: "nearest" });
    if (shouldFocusRowRef.current) currentRow?.focus();
    shouldFocusRowRef.current = false;
  }, [run.id, currentStepIndex, otherRunCount]);

  const selectRow = (target: DebuggerTarget) => {
    shouldFocusRowRef.current = true;
    openDebugger(target);
  };
  const renderRunRow = (otherRun: RunSummary) => (
    <RunRow
      key={otherRun.id}
      run={otherRun}
      onClick={() => selectRow({ run: otherRun.id })}
    />
  );

  return (
    <ScrollArea
      ref={listRef}
      label="Steps"
      className="debugger-steps"
      onKeyDown={selectRowOnArrowKey}
    >
      {earlierRuns.map(renderRunRow)}
      {run.steps.map((_step, stepIndex) => (
        <StepRow
          key={stepIndex}
          run={run}
          stepIndex={stepIndex}
          resolvedOutcome={trace.resolved}
          isCurrent={stepIndex === currentStepIndex}
          onClick={() => selectRow({ run: run.id, index: stepIndex })}
        />
      ))}
      {laterRuns.map(renderRunRow)}
    </ScrollArea>
  );
}
