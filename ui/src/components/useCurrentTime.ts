import { useEffect, useState } from "react";

/** `Date.now()`, updated every `intervalMs`. */
export function useCurrentTime(intervalMs = 1000) {
  const [currentTime, setCurrentTime] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setCurrentTime(Date.now()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return currentTime;
}
