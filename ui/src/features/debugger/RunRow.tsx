import type { RunSummary } from "../../api";
import { StatusIcon } from "../../components/StatusIcon";
import { getRunStyle } from "../../components/statusStyles";
import { TruncatedText } from "../../components/TruncatedText";

export function RunRow({
  run,
  onClick,
}: {
  run: RunSummary;
  onClick: () => void;
}) {
  return (
    <button type="button" className="step-row row muted" onClick={onClick}>
      <span className="visually-hidden">Run: </span>
      <StatusIcon {...getRunStyle(run, run.resolved)} />
      <TruncatedText className="grow">{run.title}</TruncatedText>
      {run.steps > 1 && (
        <span className="step-count small">{run.steps} steps</span>
      )}
    </button>
  );
}
