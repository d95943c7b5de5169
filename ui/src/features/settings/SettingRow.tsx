import type { ReactNode } from "react";

export function SettingRow({
  label,
  description,
  children,
}: {
  label: string;
  description?: string;
  children: ReactNode;
}) {
  return (
    <li>
      <label className="list-item">
        <span className="grow">
          {label}
          {description && (
            <span className="muted small setting-description">
              {description}
            </span>
          )}
        </span>
        {children}
      </label>
    </li>
  );
}
