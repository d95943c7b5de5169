import { ArrowRightIcon } from "lucide-react";
import { useState } from "react";
import { api, type StaleElementReport } from "../../api";

/** Screenshots of a stale element when it was observed and at the input. Renders nothing unless both load. */
export function ElementCrops({ staleness }: { staleness: StaleElementReport }) {
  const {
    observed,
    current,
    pictureThen: observedScreenshotId,
    pictureNow: inputScreenshotId,
  } = staleness;
  const [hasLoadFailed, setHasLoadFailed] = useState(false);
  if (
    !observedScreenshotId ||
    !inputScreenshotId ||
    hasLoadFailed ||
    observed.bounds.width === 0
  )
    return null;
  return (
    <div className="element-crops row">
      <img
        src={api.getScreenshotUrl({
          kind: "crop",
          id: observedScreenshotId,
          around: observed.bounds,
        })}
        alt="The element when observed"
        onError={() => setHasLoadFailed(true)}
      />
      <ArrowRightIcon className="muted" />
      <img
        src={api.getScreenshotUrl({
          kind: "crop",
          id: inputScreenshotId,
          around: (current ?? observed).bounds,
        })}
        alt="The element at the input"
        onError={() => setHasLoadFailed(true)}
      />
    </div>
  );
}
