import { formatTimestamp } from "./format";

export function Timestamp({ value }: { value: number }) {
  return (
    <time className="muted small" dateTime={new Date(value).toISOString()}>
      {formatTimestamp(value)}
    </time>
  );
}
