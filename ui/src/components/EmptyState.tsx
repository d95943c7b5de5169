import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./tone";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  tone?: Tone;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({
  icon: Icon,
  title,
  tone = "neutral",
  action,
  children,
}: EmptyStateProps) {
  return (
    <div className="empty-state" data-tone={tone}>
      <Icon />
      <strong>{title}</strong>
      {children && (
        <p className="muted">
          <bdi>{children}</bdi>
        </p>
      )}
      {action}
    </div>
  );
}
