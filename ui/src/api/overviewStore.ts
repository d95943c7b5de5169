import { create } from "zustand";
import type { Overview } from "../bindings";

/** The backend's latest overview, or `null` before the first update. The backend pushes it after every state change. */
export const useOverviewStore = create<{ overview: Overview | null }>(() => ({
  overview: null,
}));
