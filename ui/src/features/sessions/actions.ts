import { api, type SessionCommand, type SessionId } from "../../api";
import { showInLiveView, type PinnedTarget } from "../navigation/store";
import { runWithErrorToast } from "../toast/store";

export function sendSessionCommand(
  sessionId: SessionId,
  command: SessionCommand,
) {
  void runWithErrorToast(() => api.controlSession(sessionId, command));
}

/** Shows `target` in the live view and gives the operator control of its session. */
export function takeOverSession(target: PinnedTarget) {
  showInLiveView(target);
  sendSessionCommand(target.session, "take_over");
}
