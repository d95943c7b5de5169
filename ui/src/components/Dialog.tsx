import { clsx } from "clsx";
import { XIcon } from "lucide-react";
import {
  useEffect,
  useId,
  useRef,
  type ReactNode,
  type SyntheticEvent,
} from "react";
import { IconButton } from "./IconButton";

export interface DialogProps {
  title: string;
  isWide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

export function isAnyDialogOpen() {
  return document.querySelector("dialog[open]") !== null;
}

/** A modal dialog that is open while it is mounted, and restores the focus when it unmounts. */
export function Dialog({ title, isWide, onClose, children }: DialogProps) {
  const dialogRef = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useEffect(() => {
    const dialog = dialogRef.current!;
    const previouslyFocused = document.activeElement;
    dialog.showModal();
    const initialFocusTarget =
      dialog.querySelector<HTMLElement>(
        "input, textarea, [aria-current=true]",
      ) ?? dialog;
    initialFocusTarget.focus();
    return () => {
      if (previouslyFocused instanceof HTMLElement) previouslyFocused.focus();
    };
  }, []);

  const handleClose = (event: SyntheticEvent) => {
    // React also propagates the `close` event of a nested dialog.
    if (event.target === dialogRef.current) onClose();
  };

  return (
    <dialog
      ref={dialogRef}
      tabIndex={-1}
      className={clsx({ wide: isWide })}
      aria-labelledby={titleId}
      onClose={handleClose}
    >
      <div className="stack">
        <div className="row">
          <h2 id={titleId} className="grow">
            <bdi>{title}</bdi>
          </h2>
          <IconButton icon={XIcon} label="Close" onClick={onClose} />
        </div>
        {children}
      </div>
    </dialog>
  );
}
