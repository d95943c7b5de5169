import type { Overview } from "../../api";
import { closeDialog, useNavigationStore } from "../navigation/store";
import { OpenSessionDialog } from "../sessions/OpenSessionDialog";
import { RunPlanDialog } from "../sessions/RunPlanDialog";
import { StopEverythingDialog } from "../sessions/StopEverythingDialog";
import { QuitDialog } from "./QuitDialog";

/** Renders the application-level dialog that is open, if any. */
export function ActiveDialog({ overview }: { overview: Overview }) {
  const activeDialog = useNavigationStore((state) => state.activeDialog);
  switch (activeDialog) {
    case "openSession":
      return <OpenSessionDialog onClose={closeDialog} />;
    case "runPlan":
      return (
        <RunPlanDialog sessions={overview.sessions} onClose={closeDialog} />
      );
    case "stopEverything":
      return <StopEverythingDialog onClose={closeDialog} />;
    case "confirmQuit":
      return <QuitDialog overview={overview} onClose={closeDialog} />;
    case null:
      return null;
  }
}
