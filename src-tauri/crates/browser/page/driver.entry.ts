// The driver's script. It runs in an isolated world of each frame, where the page can neither read nor change it.
import { patchAccessibilityProperties } from "./aria/labels";
import { registerPointerListener } from "./aria/roles";
import type { DriverMethods, NodeMethods } from "./bindings";
import {
  installRegionReportListeners,
  stopExpiredRegionReports,
} from "./capture/region-reports";
import { invalidateCaches } from "./dom/cache";
import { observeMutations } from "./dom/mutations";
import { receiveNodes } from "./dom/node-transfer";
import { listEmptyHosts, registerShadowRoot } from "./dom/shadow-roots";
import { driverMethods } from "./driver-methods";
import { ActionabilityError } from "./errors";
import { trackEdits } from "./forms/edit-history";
import { trackOpener } from "./input-context/opener";
import { trackFieldHistory } from "./forms/field-signals";
import { getMarkedFields } from "./forms/value-markers";
import { watchScriptedInputs } from "./input/client-input";
import { installGuardListeners } from "./input/guard";
import { resolveHandle } from "./input/handles";
import { serializeJson } from "./json";

/** A CDP binding, which exists only in the session of a CDP client. */
declare function holdpointReportScriptedInput(context: string): void;

/** A reply with marked values has a second line: their fields, by id. */
function serializeReply(reply: unknown): string {
  const json = serializeJson(reply);
  const fields = getMarkedFields(json);
  return fields ? `${json}\n${serializeJson(fields)}` : json;
}

/** Returns the reply as JSON text, which CDP transfers several times faster than an object. */
async function callMethod(
  method: keyof DriverMethods,
  ...parameters: unknown[]
): Promise<string> {
  observeMutations();
  stopExpiredRegionReports();
  invalidateCaches();
  try {
    const result: unknown = await Reflect.apply(
      driverMethods[method],
      undefined,
      parameters,
    );
    return serializeReply({ Ok: result ?? null });
  } catch (error) {
    if (error instanceof ActionabilityError)
      return serializeReply({ Err: error });
    throw error;
  }
}

patchAccessibilityProperties();
receiveNodes("holdpoint-roots", registerShadowRoot);
receiveNodes("holdpoint-listeners", registerPointerListener);
// The guard's listeners must precede all others.
installGuardListeners();
trackFieldHistory();
trackEdits();
trackOpener();
installRegionReportListeners();
watchScriptedInputs(
  () => "holdpointReportScriptedInput" in globalThis,
  (context) => holdpointReportScriptedInput(serializeReply(context)),
);

const nodeMethods: NodeMethods = { getElement: resolveHandle, listEmptyHosts };
Object.assign(globalThis, { holdpoint: { call: callMethod, ...nodeMethods } });
