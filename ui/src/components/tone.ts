import type { LucideIcon } from "lucide-react";

/** A semantic colour. `styles/theme.css` defines each value of `data-tone`. */
export type Tone =
  "neutral" | "info" | "warning" | "success" | "danger" | "unknown";

export interface StatusStyle {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}
