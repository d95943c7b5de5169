// Each `page/NAME.entry.ts` becomes `$OUT_DIR/NAME.js`, a script with no top-level variables.
import { readdirSync } from "node:fs";
import { join } from "node:path";

const ENTRY_SUFFIX = ".entry.ts";
const SOURCE_DIRECTORY = join(import.meta.dirname, "page");

export default readdirSync(SOURCE_DIRECTORY)
  .filter((file) => file.endsWith(ENTRY_SUFFIX))
  .map((file) => ({
    input: join(SOURCE_DIRECTORY, file),
    output: {
      file: join(process.env.OUT_DIR, file.replace(ENTRY_SUFFIX, ".js")),
      format: "iife",
      minify: true,
    },
  }));
