import { HourglassIcon } from "lucide-react";

export function LoadingIndicator() {
  return (
    <output className="empty-state loading muted" data-tone="neutral">
      <HourglassIcon />
      Loading…
    </output>
  );
}
