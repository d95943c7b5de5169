import { useEffect, useRef, useState } from "react";
import type { SessionView } from "../../api";

/** The minimum time that the live view stays on one open session while several are active. */
const MIN_DISPLAY_MS = 1200;

function findLastActiveSession(sessions: SessionView[]) {
  return sessions
    .toSorted((first, second) => first.actedAt - second.actedAt)
    .at(-1);
}

/** The session that acted last. After that session closes, its last known state is returned until another one acts. */
export function useFollowedSession(sessions: SessionView[]) {
  const lastActiveSession = findLastActiveSession(sessions);
  const [followedSession, setFollowedSession] = useState(lastActiveSession);
  const lastSwitchTimeRef = useRef(0);

  const openFollowedSession = sessions.find(
    (session) => session.id === followedSession?.id,
  );
  if (openFollowedSession && openFollowedSession !== followedSession)
    setFollowedSession(openFollowedSession);

  useEffect(() => {
    if (
      !lastActiveSession ||
      lastActiveSession.id === followedSession?.id ||
      openFollowedSession?.state === "taken_over"
    )
      return;
    // A closed session stays displayed until another session acts, so that the operator can read its last step.
    const hasClosedAfterRun = followedSession?.run && !openFollowedSession;
    if (
      hasClosedAfterRun &&
      lastActiveSession.actedAt < followedSession.actedAt
    )
      return;

    const switchSession = () => {
      lastSwitchTimeRef.current = Date.now();
      setFollowedSession(lastActiveSession);
    };
    const delayMs = openFollowedSession
      ? Math.max(0, lastSwitchTimeRef.current + MIN_DISPLAY_MS - Date.now())
      : 0;
    const timer = setTimeout(switchSession, delayMs);
    return () => clearTimeout(timer);
  }, [lastActiveSession, followedSession, openFollowedSession]);

  return followedSession;
}
