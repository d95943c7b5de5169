import { api, type Overview } from "../../api";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { formatCount } from "../../components/format";
import { platform } from "../../platform";
import { runWithErrorToast } from "../toast/store";

export function QuitDialog({
  overview,
  onClose,
}: {
  overview: Overview;
  onClose: () => void;
}) {
  const { sessions, cards: approvals, outcomes } = overview;
  const minimizeWindow = () => {
    onClose();
    void runWithErrorToast(api.minimizeWindow);
  };
  return (
    <Dialog title="Work is still open" onClose={onClose}>
      <ul className="stack tight">
        {sessions.length > 0 && (
          <li>
            <strong>{formatCount(sessions.length, "session")}</strong> will be
            closed.
          </li>
        )}
        {approvals.length > 0 && (
          <li>
            <strong>{formatCount(approvals.length, "approval")}</strong> will be
            refused, with nothing sent.
          </li>
        )}
        {outcomes.length > 0 && (
          <li>
            <strong>{formatCount(outcomes.length, "unknown outcome")}</strong>{" "}
            will be here at the next launch, but can then only be settled, not
            verified.
          </li>
        )}
      </ul>
      <div className="row justify-end">
        <Button
          variant="danger"
          onClick={() => void runWithErrorToast(api.quitApp)}
        >
          Quit anyway
        </Button>
        {platform.capabilities.tray && (
          <Button variant="primary" onClick={minimizeWindow}>
            Keep running, minimised
          </Button>
        )}
      </div>
    </Dialog>
  );
}
