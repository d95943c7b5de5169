const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const dateTimeFormat = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
});

/** Formats the time of day, with the date unless `timestamp` is today. */
export function formatTimestamp(timestamp: number) {
  const isToday =
    new Date(timestamp).toDateString() === new Date().toDateString();
  return isToday
    ? timeFormat.format(timestamp)
    : dateTimeFormat.format(timestamp);
}

export function formatDuration(durationMs: number) {
  if (durationMs < 1000) return `${Math.round(durationMs)} ms`;
  if (durationMs < 60_000) return `${(durationMs / 1000).toFixed(1)} s`;
  const minutes = Math.floor(durationMs / 60_000);
  const seconds = Math.floor((durationMs % 60_000) / 1000);
  return `${minutes} min ${seconds} s`;
}

/** Formats `remainingMs` as `m:ss`, rounded up and never negative. */
export function formatCountdown(remainingMs: number) {
  const seconds = Math.max(0, Math.ceil(remainingMs / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function formatCount(count: number, singularNoun: string) {
  return `${count} ${singularNoun}${count === 1 ? "" : "s"}`;
}

export function capitalizeText(text: string) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
