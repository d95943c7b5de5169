import type { Run } from "../../api";
import { DescriptionList } from "../../components/DescriptionList";
import { Section } from "../../components/Section";
import { ScreenshotFigure } from "../screenshots/ScreenshotFigure";

/** What was reported to the agent when `run` ended. */
export function RunResult({ run }: { run: Run }) {
  const {
    next: nextStepHint,
    notices = [],
    leftovers: storageInventory,
    screenshots,
    wake: interrupt,
  } = run;
  if (!nextStepHint && notices.length === 0 && screenshots.length === 0)
    return null;
  return (
    <Section title="How the run ended">
      <DescriptionList
        items={[
          { term: "Told to the agent", value: nextStepHint },
          { term: "The page said", value: interrupt?.excerpt },
          { term: "Also", value: notices.join("\n") },
          { term: "Cookies left", value: storageInventory?.cookies.join(", ") },
          { term: "Storage left", value: storageInventory?.storage.join(", ") },
        ]}
      />
      <div className="columns">
        {screenshots.map((screenshot, index) => (
          <ScreenshotFigure
            key={index}
            source={screenshot.picture}
            label={screenshot.name}
          />
        ))}
      </div>
    </Section>
  );
}
