import { ChevronRightIcon } from "lucide-react";
import type { ReactNode } from "react";

export function Disclosure({
  title,
  defaultOpen,
  children,
}: {
  title: string;
  defaultOpen?: boolean;
  children: ReactNode;
}) {
  return (
    <details open={defaultOpen}>
      <summary>
        <ChevronRightIcon />
        {title}
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}
