import { CircleAlertIcon, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./tone";

interface AlertProps {
  tone: Tone;
  icon?: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}

export function Alert({
  tone,
  icon: Icon = CircleAlertIcon,
  action,
  children,
}: AlertProps) {
  return (
    <div className="alert" data-tone={tone}>
      <Icon />
      <bdi className="grow">{children}</bdi>
      {action}
    </div>
  );
}
