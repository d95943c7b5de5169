/** The local date `dayOffset` days after `timestamp`, as `YYYY-MM-DD`. */
export function formatIsoDate(timestamp: number, dayOffset = 0) {
  const date = new Date(timestamp);
  const utcMidnight = Date.UTC(
    date.getFullYear(),
    date.getMonth(),
    date.getDate() + dayOffset,
  );
  return new Date(utcMidnight).toISOString().slice(0, "YYYY-MM-DD".length);
}

/** The timestamps of local midnight at the start (inclusive) and the end (exclusive) of `isoDate`. */
export function getDayRange(isoDate: string) {
  const startTime = new Date(`${isoDate}T00:00`).getTime();
  const endTime = new Date(`${formatIsoDate(startTime, 1)}T00:00`).getTime();
  return { startTime, endTime };
}
