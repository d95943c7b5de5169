import { DiffIcon } from "lucide-react";
import { useState } from "react";
import type { StaleElementReport } from "../../api";
import { Button } from "../../components/Button";
import { formatDuration } from "../../components/format";
import type { Highlight } from "../screenshots/HighlightRect";
import { ScreenshotFigure } from "../screenshots/ScreenshotFigure";

/** The page when the agent observed it, beside the page at `inputTime`. */
export function ScreenshotComparison({
  staleness,
  inputTime,
}: {
  staleness: StaleElementReport;
  inputTime: number;
}) {
  const {
    observed,
    current,
    pictureThen: beforeId,
    pictureNow: afterId,
  } = staleness;
  const [showsPixelDiff, setShowsPixelDiff] = useState(true);
  const crop = { target: observed.bounds, minWidth: Infinity };
  const elapsedMs = Math.max(0, inputTime - staleness.observedAt);
  const afterHighlights: Highlight[] = [
    { bounds: observed.bounds, tone: "neutral" },
  ];
  if (current) afterHighlights.push({ bounds: current.bounds, tone: "danger" });
  return (
    <div className="stack tight">
      <div className="columns">
        <ScreenshotFigure
          source={beforeId}
          label="When observed"
          unavailableText={
            beforeId
              ? undefined
              : "The agent went on before a screenshot could be taken"
          }
          crop={crop}
          highlights={[{ bounds: observed.bounds, tone: "info" }]}
        />
        <ScreenshotFigure
          source={
            showsPixelDiff && beforeId && afterId
              ? { kind: "difference", before: beforeId, after: afterId }
              : afterId
          }
          label={`At the input, ${formatDuration(elapsedMs)} later`}
          crop={crop}
          highlights={afterHighlights}
        />
      </div>
      {beforeId && afterId && (
        <div className="row justify-end">
          <Button
            variant="ghost"
            icon={DiffIcon}
            aria-pressed={showsPixelDiff}
            onClick={() => setShowsPixelDiff(!showsPixelDiff)}
          >
            Highlight changed pixels
          </Button>
        </div>
      )}
    </div>
  );
}
