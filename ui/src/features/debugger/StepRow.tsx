import { clsx } from "clsx";
import type { Outcome, Run } from "../../api";
import { formatDuration } from "../../components/format";
import { StatusIcon } from "../../components/StatusIcon";
import { getStepStyle } from "../../components/statusStyles";
import { TruncatedText } from "../../components/TruncatedText";
import "./debugger.css";

interface StepRowProps {
  run: Run;
  stepIndex: number;
  resolvedOutcome: Outcome | null | undefined;
  isCurrent?: boolean;
  onClick: () => void;
}

export function StepRow({
  run,
  stepIndex,
  resolvedOutcome,
  isCurrent,
  onClick,
}: StepRowProps) {
  const { title, durationMs, done, phase } = run.steps[stepIndex]!;
  const statusStyle = getStepStyle(run, stepIndex, resolvedOutcome);
  const showsStatusLabel =
    run.failedStep === stepIndex || (!done && statusStyle.tone !== "neutral");
  return (
    <button
      type="button"
      className="step-row row"
      aria-current={isCurrent}
      onClick={onClick}
    >
      <span className="visually-hidden">Step: </span>
      <StatusIcon {...statusStyle} />
      <TruncatedText
        className={clsx("grow", { muted: phase === "not_started" })}
      >
        {title}
      </TruncatedText>
      {showsStatusLabel && (
        <span
          className="step-status small tone-color"
          data-tone={statusStyle.tone}
        >
          {statusStyle.label}
        </span>
      )}
      {typeof durationMs === "number" && (
        <time className="muted small">{formatDuration(durationMs)}</time>
      )}
    </button>
  );
}
