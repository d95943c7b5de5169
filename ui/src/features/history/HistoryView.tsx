import {
  ChevronLeftIcon,
  ChevronRightIcon,
  HistoryIcon,
  SearchXIcon,
} from "lucide-react";
import { useState } from "react";
import { useRunsQuery, type RunId, type RunSummary } from "../../api";
import { Button } from "../../components/Button";
import { getDayRange } from "../../components/dates";
import { EmptyState } from "../../components/EmptyState";
import { QueryBoundary } from "../../components/QueryBoundary";
import { ScrollArea } from "../../components/ScrollArea";
import {
  EMPTY_FILTER,
  HistoryFilterBar,
  isFilterActive,
  type HistoryFilter,
} from "./HistoryFilterBar";
import { RunListItem } from "./RunListItem";
import "./history.css";

const PAGE_SIZE = 50;

export function HistoryView() {
  const [filter, setFilter] = useState(EMPTY_FILTER);
  // The id of the last run on each earlier page.
  const [pageCursors, setPageCursors] = useState<RunId[]>([]);
  const dayRange = filter.isoDate ? getDayRange(filter.isoDate) : undefined;
  const runsQuery = useRunsQuery({
    site: filter.origin.trim() || null,
    status: filter.status || null,
    from: dayRange?.startTime ?? null,
    to: dayRange?.endTime ?? null,
    before: pageCursors.at(-1),
    // The extra run shows whether there is an older page.
    limit: PAGE_SIZE + 1,
  });

  const handleFilterChange = (nextFilter: HistoryFilter) => {
    setFilter(nextFilter);
    setPageCursors([]);
  };

  const renderRuns = (runs: RunSummary[]) => {
    if (runs.length === 0 && isFilterActive(filter)) {
      return (
        <EmptyState icon={SearchXIcon} title="No run matches">
          Try part of the site’s name, or another day.
        </EmptyState>
      );
    }
    if (runs.length === 0) {
      return (
        <EmptyState icon={HistoryIcon} title="No runs yet">
          Every step that an agent takes is kept here, across restarts.
        </EmptyState>
      );
    }
    const pageRuns = runs.slice(0, PAGE_SIZE);
    const hasNewerPage = pageCursors.length > 0;
    const hasOlderPage = runs.length > PAGE_SIZE;
    return (
      <>
        <ul className="panel list">
          {pageRuns.map((run) => (
            <RunListItem key={run.id} run={run} />
          ))}
        </ul>
        {(hasNewerPage || hasOlderPage) && (
          <div className="row justify-end">
            <Button
              icon={ChevronLeftIcon}
              disabled={!hasNewerPage}
              onClick={() => setPageCursors(pageCursors.slice(0, -1))}
            >
              Newer
            </Button>
            <Button
              icon={ChevronRightIcon}
              disabled={!hasOlderPage}
              onClick={() =>
                setPageCursors([...pageCursors, pageRuns.at(-1)!.id])
              }
            >
              Older
            </Button>
          </div>
        )}
      </>
    );
  };

  return (
    <ScrollArea key={pageCursors.length} label="History" className="page">
      <div className="stack">
        <h1>History</h1>
        <HistoryFilterBar filter={filter} onChange={handleFilterChange} />
        <QueryBoundary query={runsQuery}>{renderRuns}</QueryBoundary>
      </div>
    </ScrollArea>
  );
}
