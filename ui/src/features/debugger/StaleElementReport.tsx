import type { StaleElementReport } from "../../api";
import { ChangeList } from "../../components/ChangeList";
import { DescriptionList } from "../../components/DescriptionList";
import { QuotedLines } from "../../components/QuotedLines";
import { Section } from "../../components/Section";
import {
  formatElementContext,
  formatElementName,
  listFingerprintFields,
} from "../fingerprints/format";
import { ScreenshotComparison } from "./ScreenshotComparison";

/** The fingerprint fields that are equal in the observed and the current element, and are not among the reported changes. */
function listUnchangedFields({
  observed,
  current,
  changes,
}: StaleElementReport) {
  if (!current) return [];
  const currentFields = listFingerprintFields(current);
  const changedTerms = new Set(
    changes.map((change) => change.field.toLowerCase()),
  );
  return listFingerprintFields(observed).filter(
    ({ term, value }, index) =>
      value === currentFields[index]!.value &&
      !changedTerms.has(term.toLowerCase()),
  );
}

/** Explains why an input was refused with `STALE_ELEMENT`. */
export function StaleElementReport({
  staleness,
  inputTime,
}: {
  staleness: StaleElementReport;
  inputTime: number;
}) {
  const {
    observed,
    current,
    blindHit: elementAtOldPosition,
    meanwhile: pageEvents,
  } = staleness;
  const unchangedItems = listUnchangedFields(staleness).map(
    ({ term, value }) => ({
      term,
      value: value && <span className="muted">{value} (the same)</span>,
    }),
  );
  return (
    <>
      <ScreenshotComparison staleness={staleness} inputTime={inputTime} />
      <Section title="The fingerprint, field by field">
        <ChangeList changes={staleness.changes} />
        <DescriptionList items={unchangedItems} />
        {!current && (
          <p className="muted">
            {formatElementName(observed)} is no longer on the page.
          </p>
        )}
      </Section>
      <Section title="A blind click would have hit">
        {elementAtOldPosition ? (
          <DescriptionList
            items={[
              {
                term: "Element",
                value: formatElementName(elementAtOldPosition),
              },
              {
                term: "Context",
                value: formatElementContext(elementAtOldPosition),
              },
            ]}
          />
        ) : (
          <p className="muted">No control is at that place now.</p>
        )}
      </Section>
      <Section title="What happened in between">
        <QuotedLines
          lines={
            pageEvents.length > 0
              ? pageEvents
              : [
                  "No navigation or request was seen. The page changed by itself.",
                ]
          }
        />
      </Section>
    </>
  );
}
