import { useState, type SubmitEvent } from "react";
import { api, type Dialog, type DialogKind, type TabAddress } from "../../api";
import { Button } from "../../components/Button";
import { focusOnMount } from "../../components/focus";
import { platform } from "../../platform";
import { runWithErrorToast } from "../toast/store";

const DIALOG_TITLES: Record<DialogKind, string> = {
  alert: "The page says",
  confirm: "The page asks",
  prompt: "The page asks",
  before_unload: "The page asks whether to leave it",
  file_chooser: "The page asks for a file",
};

interface PageDialogProps {
  dialog: Dialog;
  tabAddress: TabAddress;
  isTakenOver: boolean;
}

/** Replaces the browser's JavaScript dialogs and file chooser, which a screencast does not include. */
export function PageDialog({
  dialog: { kind, message },
  tabAddress,
  isTakenOver,
}: PageDialogProps) {
  const [promptText, setPromptText] = useState("");
  const isPrompt = kind === "prompt";
  const isFileChooser = kind === "file_chooser";

  const sendResponse = (accept: boolean) => {
    void runWithErrorToast(() =>
      api.dispatchInput(tabAddress, {
        kind: "dialog",
        accept,
        text: isPrompt ? promptText : null,
      }),
    );
  };
  const handleSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    if (isFileChooser)
      void runWithErrorToast(() => api.pickUploadFiles(tabAddress));
    else sendResponse(true);
  };

  return (
    <form
      className="page-dialog panel stack tight"
      aria-label={DIALOG_TITLES[kind]}
      onSubmit={handleSubmit}
    >
      <span className="label">{DIALOG_TITLES[kind]}</span>
      {message && !isFileChooser && <bdi>{message}</bdi>}
      {isTakenOver && isPrompt && (
        <input
          ref={focusOnMount}
          aria-label="Your response"
          value={promptText}
          onChange={(event) => setPromptText(event.target.value)}
        />
      )}
      {isTakenOver ? (
        <div className="row justify-end">
          {kind !== "alert" && (
            <Button
              ref={isPrompt ? null : focusOnMount}
              onClick={() => sendResponse(false)}
            >
              Cancel
            </Button>
          )}
          <Button
            variant="primary"
            type="submit"
            disabled={isFileChooser && !platform.capabilities.nativeDialogs}
          >
            {isFileChooser ? "Choose files…" : "OK"}
          </Button>
        </div>
      ) : (
        <span className="muted small">
          The agent responds, unless you take over.
        </span>
      )}
    </form>
  );
}
