import type { LucideIcon } from "lucide-react";
import { Button, type ButtonProps } from "./Button";

interface IconButtonProps extends Omit<ButtonProps, "className" | "children"> {
  /** The accessible name and the tooltip. */
  label: string;
  icon: LucideIcon;
}

export function IconButton({
  label,
  variant = "ghost",
  ...buttonProps
}: IconButtonProps) {
  return (
    <Button
      variant={variant}
      className="icon-only"
      aria-label={label}
      title={label}
      {...buttonProps}
    />
  );
}
