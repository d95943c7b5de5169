import type { TabAddress } from "../../api";
import { useCurrentTime } from "../../components/useCurrentTime";
import { ScreenshotFigure } from "./ScreenshotFigure";

const REFRESH_INTERVAL_MS = 5000;

/** A periodically refreshed screenshot of an open tab. */
export function LiveScreenshotFigure({
  tabAddress,
  label,
}: {
  tabAddress: TabAddress;
  label: string;
}) {
  const currentTime = useCurrentTime(REFRESH_INTERVAL_MS);
  return (
    <ScreenshotFigure
      source={{ kind: "now", place: tabAddress, at: currentTime }}
      label={label}
      unavailableText="It cannot be shown now"
    />
  );
}
