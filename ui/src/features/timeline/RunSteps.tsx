import { replaceEqualDeep } from "@tanstack/react-query";
import { memo } from "react";
import type { Outcome, Run, StaleElementReport } from "../../api";
import { StepRow } from "../debugger/StepRow";
import { openDebugger } from "../navigation/store";
import { StalledStepAlerts } from "../requests/StalledStepAlerts";
import { StepFailure } from "./StepFailure";

const UPCOMING_STEP_COUNT = 2;

/** The debugger lists the earlier steps. */
const MAX_VISIBLE_STEPS = 60;

interface RunStepsProps {
  run: Run;
  /** Set if the failed step was refused as stale. */
  staleness: StaleElementReport | null | undefined;
  resolvedOutcome: Outcome | undefined;
}

/** The indexes of the last started steps of `run`, and of its next steps unless it has ended. */
function listVisibleStepIndexes(run: Run) {
  const startedCount =
    run.steps.findLastIndex(
      (step) => step.phase !== "not_started" || step.code,
    ) + 1;
  const endIndex = run.endedAt
    ? Math.max(startedCount, 1)
    : startedCount + UPCOMING_STEP_COUNT;
  const startIndex = Math.max(0, endIndex - MAX_VISIBLE_STEPS);
  return [...run.steps.keys()].slice(startIndex, endIndex);
}

function RunStepList({ run, staleness, resolvedOutcome }: RunStepsProps) {
  return listVisibleStepIndexes(run).map((stepIndex) => {
    const inspectStep = () => openDebugger({ run: run.id, index: stepIndex });
    const hasFailed =
      run.failedStep === stepIndex &&
      run.status !== "completed" &&
      !resolvedOutcome;
    return (
      <li key={stepIndex}>
        <StepRow
          run={run}
          stepIndex={stepIndex}
          resolvedOutcome={resolvedOutcome}
          onClick={inspectStep}
        />
        {hasFailed && (
          <StepFailure
            reason={run.reason}
            staleness={staleness}
            onInspect={inspectStep}
          />
        )}
        <StalledStepAlerts runId={run.id} stepIndex={stepIndex} />
      </li>
    );
  });
}

/** Each fetch of the timeline returns new objects. Rendering all its runs again would compete with the agent's next step. */
export const RunSteps = memo(
  RunStepList,
  (previous, next) => replaceEqualDeep(previous, next) === previous,
);
