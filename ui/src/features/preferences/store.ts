import { create } from "zustand";
import { api, type Preferences } from "../../api";
import { runWithErrorToast } from "../toast/store";

interface PreferencesState {
  /** `null` until `loadPreferences` resolves. The backend owns the defaults. */
  preferences: Preferences | null;
}

export const usePreferencesStore = create<PreferencesState>(() => ({
  preferences: null,
}));

function requirePreferences({ preferences }: PreferencesState) {
  if (!preferences)
    throw new Error(
      "The preferences were read before loadPreferences() resolved.",
    );
  return preferences;
}

export async function loadPreferences() {
  usePreferencesStore.setState({ preferences: await api.getPreferences() });
}

export function usePreferences() {
  return usePreferencesStore(requirePreferences);
}

/** Applies `changes` immediately, and saves them in the background. */
export function updatePreferences(changes: Partial<Preferences>) {
  const preferences = {
    ...requirePreferences(usePreferencesStore.getState()),
    ...changes,
  };
  usePreferencesStore.setState({ preferences });
  void runWithErrorToast(() => api.setPreferences(preferences));
}
