import type { Trace } from "../../api";
import { Alert } from "../../components/Alert";
import { Badge } from "../../components/Badge";
import { formatTimestamp } from "../../components/format";
import { getStepStyle } from "../../components/statusStyles";
import { StalledStepAlerts } from "../requests/StalledStepAlerts";
import { PhaseBar } from "./PhaseBar";
import { RunResult } from "./RunResult";
import { StaleElementReport } from "./StaleElementReport";
import { StepEvidence } from "./StepEvidence";

export function StepInspector({
  trace,
  stepIndex,
}: {
  trace: Trace;
  stepIndex: number;
}) {
  const { run } = trace;
  const record = run.steps[stepIndex]!;
  const detail = trace.steps.find(({ id }) => id.index === stepIndex);
  const statusStyle = getStepStyle(run, stepIndex, trace.resolved);
  const resolvedOutcome =
    (run.failedStep ?? 0) === stepIndex ? trace.resolved : null;
  const hasFailed = run.failedStep === stepIndex && !record.done;
  const isLastStep = stepIndex === run.steps.length - 1;
  const reason =
    detail?.stale?.summary ?? (hasFailed ? run.reason : detail?.reason);
  const endTime =
    (record.startedAt ?? run.startedAt) + (record.durationMs ?? 0);
  return (
    <div className="stack loose">
      <div className="stack">
        <div className="row wrap">
          <h2 className="grow">
            <bdi>{record.title}</bdi>
          </h2>
          <Badge {...statusStyle} />
        </div>
        {reason && (
          <Alert tone={resolvedOutcome ? "neutral" : statusStyle.tone}>
            {reason}
          </Alert>
        )}
        {resolvedOutcome && (
          <Alert tone={statusStyle.tone} icon={statusStyle.icon}>
            <strong>
              {statusStyle.label}
              {resolvedOutcome.endedAt &&
                `, ${formatTimestamp(resolvedOutcome.endedAt)}`}
              .
            </strong>{" "}
            {resolvedOutcome.reason}
          </Alert>
        )}
        <StalledStepAlerts runId={run.id} stepIndex={stepIndex} />
        {detail && <PhaseBar record={record} detail={detail} />}
        {record.phase === "not_started" && !record.code && (
          <p className="muted">The run has not reached this step.</p>
        )}
      </div>
      {detail?.stale && (
        <StaleElementReport staleness={detail.stale} inputTime={endTime} />
      )}
      {detail && <StepEvidence detail={detail} />}
      {(hasFailed || isLastStep) && <RunResult run={run} />}
    </div>
  );
}
