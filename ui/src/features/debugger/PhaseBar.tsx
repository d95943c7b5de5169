import type { StepDetail, StepRecord } from "../../api";
import { formatDuration } from "../../components/format";
import { Timestamp } from "../../components/Timestamp";
import type { Tone } from "../../components/tone";

interface PhaseSegment {
  label: string;
  tone: Tone;
  startTime: number;
  /** `undefined` for verification, which is instantaneous, and for a phase that has not ended. */
  durationMs?: number;
}

/** The phases that a step reached, in chronological order. */
function computePhaseSegments(
  stepStartTime: number,
  stepDurationMs: number | null | undefined,
  detail: StepDetail,
) {
  const segments: PhaseSegment[] = [
    { label: "Prepared", tone: "neutral", startTime: stepStartTime },
  ];
  if (detail.awaitingAt)
    segments.push({
      label: "Waiting for you",
      tone: "warning",
      startTime: detail.awaitingAt,
    });
  if (detail.dispatchedAt)
    segments.push({
      label: "Dispatched",
      tone: "info",
      startTime: detail.dispatchedAt,
    });
  if (detail.verifiedAt)
    segments.push({
      label: "Verified",
      tone: "success",
      startTime: detail.verifiedAt,
    });
  segments.sort((first, second) => first.startTime - second.startTime);

  const stepEndTime =
    stepDurationMs == null ? undefined : stepStartTime + stepDurationMs;
  for (const [index, segment] of segments.entries()) {
    const isVerification = segment.tone === "success";
    const endTime =
      segments[index + 1]?.startTime ??
      (isVerification ? undefined : stepEndTime);
    if (endTime !== undefined)
      segment.durationMs = Math.max(0, endTime - segment.startTime);
  }
  return segments;
}

/** A bar with one segment per phase of a step, sized by the phase's duration. */
export function PhaseBar({
  record,
  detail,
}: {
  record: StepRecord;
  detail: StepDetail;
}) {
  if (!record.startedAt) return null;
  return (
    <ol className="phase-bar small" aria-label="Phases">
      {computePhaseSegments(record.startedAt, record.durationMs, detail).map(
        ({ label, tone, startTime, durationMs }) => (
          <li
            key={label}
            data-tone={tone}
            style={{ flexGrow: (durationMs ?? 0) + 1 }}
          >
            {label}
            {durationMs === undefined ? (
              <Timestamp value={startTime} />
            ) : (
              <time className="muted">{formatDuration(durationMs)}</time>
            )}
          </li>
        ),
      )}
    </ol>
  );
}
