import { defineConfig } from "vite";

export default defineConfig({
  logLevel: "error",
  // The content security policy allows no data: URLs, so nothing is inlined.
  build: {
    assetsInlineLimit: 0,
    modulePreload: false,
    reportCompressedSize: false,
    target: ["safari16", "chrome111"],
  },
});
