export {
  App,
  binary,
  spawnHoldpoint,
  startApp,
  createTempDirectory,
} from "./app.mjs";
export { Agent, Operator, findRef } from "./clients.mjs";
export { findFreePort } from "./port.mjs";
export { html, json, redirect, startSite } from "./site.mjs";
export { TEST_TIMEOUT_MS, waitUntil, withTimeout } from "./wait.mjs";
