import type { Rect } from "../../api";
import type { Tone } from "../../components/tone";
import "./screenshots.css";

export interface Highlight {
  bounds: Rect;
  tone: Tone;
}

const PADDING_PX = 3;

/** An SVG outline around an element of the page. */
export function HighlightRect({ bounds, tone }: Highlight) {
  // An element of an unloaded document has empty bounds.
  if (bounds.width === 0) return null;
  return (
    <rect
      className="highlight"
      data-tone={tone}
      x={bounds.x - PADDING_PX}
      y={bounds.y - PADDING_PX}
      width={bounds.width + 2 * PADDING_PX}
      height={bounds.height + 2 * PADDING_PX}
      rx={4}
    />
  );
}
