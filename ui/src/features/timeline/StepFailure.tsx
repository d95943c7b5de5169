import { BugIcon } from "lucide-react";
import type { StaleElementReport } from "../../api";
import { Alert } from "../../components/Alert";
import { Button } from "../../components/Button";
import { ChangeList } from "../../components/ChangeList";
import { ElementCrops } from "./ElementCrops";

interface StepFailureProps {
  reason: string | null | undefined;
  /** Set if the step failed because its element changed after it was observed. */
  staleness: StaleElementReport | null | undefined;
  onInspect: () => void;
}

export function StepFailure({
  reason,
  staleness,
  onInspect,
}: StepFailureProps) {
  if (!staleness) {
    return (
      <p className="step-details muted small">
        <bdi>{reason}</bdi>
      </p>
    );
  }
  const hasNameChanged =
    staleness.observed.fingerprint.name !== staleness.current?.fingerprint.name;
  const inspectButton = (
    <Button icon={BugIcon} onClick={onInspect}>
      See why
    </Button>
  );
  return (
    <div className="step-details stack tight">
      <Alert tone="danger" action={inspectButton}>
        {staleness.summary}
      </Alert>
      <div className="stale-summary small">
        <ChangeList changes={staleness.changes} />
        {hasNameChanged && <ElementCrops staleness={staleness} />}
      </div>
    </div>
  );
}
