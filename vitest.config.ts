import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: [
      "ui/src/**/*.test.{ts,tsx}",
      "src-tauri/crates/browser/page/**/*.test.ts",
    ],
    environment: "jsdom",
    restoreMocks: true,
    // A time zone with daylight saving time, for the date tests.
    env: { TZ: "Europe/Berlin" },
  },
});
