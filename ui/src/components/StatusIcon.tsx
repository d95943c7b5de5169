import type { StatusStyle } from "./tone";

export function StatusIcon({ label, tone, icon: Icon }: StatusStyle) {
  return (
    <Icon
      className="tone-color"
      data-tone={tone}
      aria-label={label}
      role="img"
    />
  );
}
