import { usePreferencesStore } from "./store";

/** Keeps the root element's `data-theme` equal to the preferred theme, or to the system's if none is preferred. */
export function startThemeSync() {
  const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");
  const applyTheme = () => {
    const preferredTheme = usePreferencesStore.getState().preferences?.theme;
    const systemTheme = darkSchemeQuery.matches ? "dark" : "light";
    document.documentElement.dataset.theme =
      preferredTheme && preferredTheme !== "system"
        ? preferredTheme
        : systemTheme;
  };
  applyTheme();
  darkSchemeQuery.addEventListener("change", applyTheme);
  usePreferencesStore.subscribe(applyTheme);
}
