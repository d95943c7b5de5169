import { useState, type KeyboardEvent } from "react";
import {
  useElementSnapshotsQuery,
  type TabAddress,
  type Rect,
} from "../../api";
import { DescriptionList } from "../../components/DescriptionList";
import { listFingerprintFields } from "./format";
import "./fingerprints.css";

const NO_SELECTION = -1;
const ARROW_KEY_OFFSETS: Record<string, number> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
};

/** The right edge of the details panel when it is on the left. The panel moves right if it would cover the element. */
const DETAILS_RIGHT_EDGE_PX = 290;

interface FingerprintOverlayProps {
  tabAddress: TabAddress;
  pageUrl: string;
  /** Displayed pixels per CSS pixel of the page. */
  scale: number;
  paintEvents: EventTarget;
}

function computeArea({ width, height }: Rect) {
  return width * height;
}

/** Outlines the page's controls with the agent's refs. Hovering or the arrow keys select one and show its fingerprint. */
export function FingerprintOverlay({
  tabAddress,
  pageUrl,
  scale,
  paintEvents,
}: FingerprintOverlayProps) {
  const { data: elements = [] } = useElementSnapshotsQuery(
    tabAddress,
    pageUrl,
    paintEvents,
  );
  const [selectedIndex, setSelectedIndex] = useState(NO_SELECTION);
  const selectedElement = elements[selectedIndex];

  const handleKeyDown = (event: KeyboardEvent) => {
    const offset = ARROW_KEY_OFFSETS[event.key];
    if (offset && elements.length > 0)
      setSelectedIndex(
        (selectedIndex + offset + elements.length) % elements.length,
      );
  };

  // Smaller boxes are rendered last, so that a nested control can be hovered.
  const boxes = elements
    .map(({ ref, bounds }, index) => ({ elementRef: ref, bounds, index }))
    .toSorted(
      (first, second) => computeArea(second.bounds) - computeArea(first.bounds),
    );

  return (
    <div
      className="fingerprint-overlay"
      role="group"
      aria-label="Fingerprints: the arrow keys read each"
      tabIndex={0}
      onKeyDown={handleKeyDown}
      onBlur={() => setSelectedIndex(NO_SELECTION)}
    >
      {boxes.map(({ elementRef, bounds, index }) => (
        <div
          key={index}
          className="fingerprint-box"
          data-selected={index === selectedIndex}
          style={{
            left: bounds.x * scale,
            top: bounds.y * scale,
            width: bounds.width * scale,
            height: bounds.height * scale,
          }}
          onPointerEnter={() => setSelectedIndex(index)}
          onPointerLeave={() => setSelectedIndex(NO_SELECTION)}
        >
          {elementRef && <span>{elementRef}</span>}
        </div>
      ))}
      <output>
        {selectedElement && (
          <div
            className="fingerprint-details panel small"
            data-side={
              selectedElement.bounds.x * scale > DETAILS_RIGHT_EDGE_PX
                ? "left"
                : "right"
            }
          >
            <DescriptionList
              items={[
                {
                  term: "Ref",
                  value:
                    selectedElement.ref ??
                    "None: the agent has not observed this page",
                },
                ...listFingerprintFields(selectedElement),
              ]}
            />
          </div>
        )}
      </output>
    </div>
  );
}
