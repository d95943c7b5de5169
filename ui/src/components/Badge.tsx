import type { StatusStyle } from "./tone";

export function Badge({ label, tone, icon: Icon }: StatusStyle) {
  return (
    <span className="badge" data-tone={tone}>
      <Icon />
      {label}
    </span>
  );
}
