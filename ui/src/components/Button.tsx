import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "secondary" | "primary" | "ghost" | "danger";
  size?: "medium" | "large";
  icon?: LucideIcon;
}

export function Button({
  variant = "secondary",
  size = "medium",
  icon: Icon,
  className,
  children,
  ...buttonProps
}: ButtonProps) {
  return (
    <button
      type="button"
      className={clsx("button", variant, size, className)}
      {...buttonProps}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}
