import type { ReactNode } from "react";

interface SettingsGroupProps {
  title: string;
  description?: string;
  isEmpty?: boolean;
  /** Displayed if `isEmpty`. */
  emptyText?: string;
  action?: ReactNode;
  children: ReactNode;
}

export function SettingsGroup({
  title,
  description,
  isEmpty,
  emptyText,
  action,
  children,
}: SettingsGroupProps) {
  return (
    <section className="stack tight">
      <div className="row">
        <div className="grow">
          <h2>{title}</h2>
          {description && <p className="muted">{description}</p>}
        </div>
        {action}
      </div>
      <ul className="panel list">
        {isEmpty && <li className="list-item muted">{emptyText}</li>}
        {children}
      </ul>
    </section>
  );
}
