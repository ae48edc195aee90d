import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A new, empty folder that is removed when the test run ends. */
export function scratchFolder(label = "test"): string {
  return mkdtempSync(join(process.env.TFSMITH_TEST_SCRATCH ?? tmpdir(), `${label}-`));
}
