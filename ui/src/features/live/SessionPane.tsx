import { useEffect, useRef } from "react";
import {
  useNextTargetBoundsQuery,
  useTimelineQuery,
  type Overview,
  type SessionView,
  type TabId,
} from "../../api";
import { setPinnedTarget, setVisibleSessionId } from "../navigation/store";
import { getSelectedTab } from "../sessions/selectors";
import { StepTimeline } from "../timeline/StepTimeline";
import { Viewport } from "../viewport/Viewport";
import { SessionNotices } from "./SessionNotices";
import { SessionToolbar } from "./SessionToolbar";

interface SessionPaneProps {
  overview: Overview;
  session: SessionView;
  pinnedTabId: TabId | undefined;
  isClosed: boolean;
  isHidden: boolean;
}

/** Pins a tab that opens during a take-over, such as a sign-in popup, as a browser would activate it. */
function usePinNewTabs({ id: sessionId, tabs, state }: SessionView) {
  const previousTabsRef = useRef(tabs);
  useEffect(() => {
    const newTab = tabs.findLast(
      (tab) =>
        !previousTabsRef.current.some(
          (previousTab) => previousTab.id === tab.id,
        ),
    );
    previousTabsRef.current = tabs;
    if (newTab && state === "taken_over")
      setPinnedTarget({ session: sessionId, tab: newTab.id });
  }, [sessionId, tabs, state]);
}

export function SessionPane({
  overview,
  session,
  pinnedTabId,
  isClosed,
  isHidden,
}: SessionPaneProps) {
  const sessionId = session.id;
  useEffect(() => {
    setVisibleSessionId(isHidden ? null : sessionId);
    return () => setVisibleSessionId(null);
  }, [sessionId, isHidden]);
  usePinNewTabs(session);

  const tab =
    session.tabs.find(({ id }) => id === pinnedTabId) ??
    getSelectedTab(session);
  const isAgentTab = !isClosed && tab?.selected;
  const timelineQuery = useTimelineQuery(sessionId);
  const nextTargetQuery = useNextTargetBoundsQuery(
    isAgentTab && session.state === "paused"
      ? { session: sessionId, tab: tab.id }
      : null,
  );

  const latestStep = timelineQuery.isSuccess ? timelineQuery.data.latest : null;
  const isStepRunning =
    isAgentTab &&
    latestStep &&
    !latestStep.record.done &&
    !latestStep.record.code;
  const approval = overview.cards.find((card) => card.session === sessionId);
  const nextTargetBounds = nextTargetQuery.isSuccess
    ? nextTargetQuery.data
    : null;
  const targetBounds = isStepRunning
    ? (approval?.outline ?? latestStep.hit?.bounds)
    : nextTargetBounds;

  const backgroundRequestGroups = overview.quiet.filter(
    (group) => group.session === sessionId && !group.stalled,
  );
  return (
    <div className="session-pane">
      <SessionToolbar session={session} tab={tab} isClosed={isClosed} />
      <Viewport
        session={session}
        tab={tab}
        isClosed={isClosed}
        isStreaming={!isClosed && !isHidden}
        targetBounds={targetBounds}
      />
      <StepTimeline
        timelineQuery={timelineQuery}
        notices={
          !isClosed && (
            <SessionNotices
              session={session}
              backgroundRequestGroups={backgroundRequestGroups}
            />
          )
        }
      />
    </div>
  );
}
