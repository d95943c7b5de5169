import type { StepDetail } from "../../api";
import { Alert } from "../../components/Alert";
import { DescriptionList } from "../../components/DescriptionList";
import { Section } from "../../components/Section";
import {
  formatElementContext,
  formatElementName,
  listFingerprintFields,
} from "../fingerprints/format";
import { RequestLog } from "../requests/RequestLog";
import type { Highlight } from "../screenshots/HighlightRect";
import { ScreenshotFigure } from "../screenshots/ScreenshotFigure";
import { formatTarget } from "./format";
import { StepIntent } from "./StepIntent";

/** What the journal recorded for a step: screenshots, elements, requests and console messages. */
export function StepEvidence({ detail }: { detail: StepDetail }) {
  const {
    hit: targetElement,
    lookAlikes: similarElements,
    aimPicture: inputScreenshotId,
    picture: finalScreenshotId,
    writes: requestRecords,
  } = detail;
  const highlights: Highlight[] = similarElements.map(({ bounds }) => ({
    bounds,
    tone: "neutral",
  }));
  if (targetElement)
    highlights.push({ bounds: targetElement.bounds, tone: "info" });
  return (
    <>
      {!detail.stale && (inputScreenshotId || finalScreenshotId) && (
        <div className="columns">
          {inputScreenshotId && (
            <ScreenshotFigure
              source={inputScreenshotId}
              label="At the input"
              highlights={highlights}
              unavailableText="The page had already moved on"
            />
          )}
          {finalScreenshotId && (
            <ScreenshotFigure
              source={finalScreenshotId}
              label="After the step"
            />
          )}
        </div>
      )}
      <StepIntent detail={detail} />
      {detail.observed && (
        <Section title="What the agent had observed">
          <pre>{detail.observed}</pre>
        </Section>
      )}
      {targetElement && (
        <Section
          title={
            detail.dispatchedAt
              ? "The element that was hit"
              : "The element that it aimed at"
          }
        >
          <DescriptionList
            items={[
              { term: "Ref", value: targetElement.ref },
              ...listFingerprintFields(targetElement),
              {
                term: "Selector",
                value: detail.selector && (
                  <code>{formatTarget(detail.selector)}</code>
                ),
              },
            ]}
          />
        </Section>
      )}
      {similarElements.length > 0 && (
        <Section title="Look-alikes">
          <DescriptionList
            items={similarElements.map((element) => ({
              term: formatElementName(element),
              value: formatElementContext(element) || "No text nearby",
            }))}
          />
        </Section>
      )}
      {requestRecords.length > 0 && (
        <Section title="Requests">
          <RequestLog records={requestRecords} />
        </Section>
      )}
      {detail.console.length > 0 && (
        <Section title="Console">
          {detail.console.map(({ level, text }, index) => (
            <Alert key={index} tone={level === "error" ? "danger" : "neutral"}>
              <code>{text}</code>
            </Alert>
          ))}
        </Section>
      )}
    </>
  );
}
