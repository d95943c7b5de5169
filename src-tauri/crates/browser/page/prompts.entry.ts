// Keeps the browser's own prompts from opening. It runs in the driver's isolated world of each frame.
import {
  blockExternalFrames,
  cancelExternalNavigations,
  reportPasskeyRequests,
} from "./dom/browser-prompts";

cancelExternalNavigations();
blockExternalFrames();
reportPasskeyRequests();
