import { useShallow } from "zustand/react/shallow";
import { useOverviewStore, type RunId } from "../../api";
import { BackgroundRequestAlerts } from "./BackgroundRequestAlerts";

/** The held background requests that may have stalled step `stepIndex` of run `runId`. */
export function StalledStepAlerts({
  runId,
  stepIndex,
}: {
  runId: RunId;
  stepIndex: number;
}) {
  const groups = useOverviewStore(
    useShallow(({ overview }) =>
      (overview?.quiet ?? []).filter(
        ({ stalled }) => stalled?.run === runId && stalled.index === stepIndex,
      ),
    ),
  );
  if (groups.length === 0) return null;
  return (
    <div className="step-details stack tight small">
      <BackgroundRequestAlerts groups={groups} />
    </div>
  );
}
