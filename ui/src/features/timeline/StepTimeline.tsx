import type { UseQueryResult } from "@tanstack/react-query";
import { ListOrderedIcon, MessageSquareQuoteIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Timeline } from "../../api";
import { EmptyState } from "../../components/EmptyState";
import { QueryBoundary } from "../../components/QueryBoundary";
import { ScrollArea } from "../../components/ScrollArea";
import { RunSteps } from "./RunSteps";
import { useStickToBottom } from "./useStickToBottom";
import "./timeline.css";

function renderRuns({
  runs,
  latest: latestStep,
  refusals: refusedSteps,
  resolved: resolvedOutcomes,
}: Timeline) {
  if (runs.length === 0)
    return <EmptyState icon={ListOrderedIcon} title="No steps yet" />;
  const stepDetails = latestStep ? [latestStep, ...refusedSteps] : refusedSteps;
  return (
    <ol>
      {runs.map((run) => (
        <RunSteps
          key={run.id}
          run={run}
          staleness={
            stepDetails.find(
              ({ id }) => id.run === run.id && id.index === run.failedStep,
            )?.stale
          }
          resolvedOutcome={resolvedOutcomes.find(
            (outcome) => outcome.id === run.outcome,
          )}
        />
      ))}
    </ol>
  );
}

/** The steps of the session in the live view. */
export function StepTimeline({
  timelineQuery,
  notices,
}: {
  timelineQuery: UseQueryResult<Timeline>;
  notices: ReactNode;
}) {
  const { containerRef, handleScroll } = useStickToBottom();
  const agentNote = timelineQuery.data?.latest?.step?.note;
  return (
    <section className="step-timeline" aria-label="Steps">
      {notices}
      {agentNote && (
        <p className="agent-note row">
          <MessageSquareQuoteIcon className="muted" />
          <bdi>
            <span className="muted">The agent says: </span>
            {agentNote}
          </bdi>
        </p>
      )}
      <ScrollArea
        ref={containerRef}
        label="The steps so far"
        className="grow step-list"
        onScroll={handleScroll}
      >
        <QueryBoundary query={timelineQuery}>{renderRuns}</QueryBoundary>
      </ScrollArea>
    </section>
  );
}
