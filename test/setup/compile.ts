// Before any test: dist/ is current, Go is on PATH, and there is a scratch folder that the run's end removes.
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile } from "../../scripts/setup/checkout.js";

export default async function setup() {
  compile();
  const { putOnPath } = await import("../../scripts/setup/tools.js");
  await putOnPath("go");
  process.env.CHECKPOINT_DISABLE = "1";
  // So that a Go that the CLI starts shares its compiled packages with every other in the run.
  Object.assign(process.env, { CGO_ENABLED: "0", GOFLAGS: "-trimpath" });

  const scratch = mkdtempSync(join(tmpdir(), "tfsmith-test-"));
  // Under root, Gitea runs as another user, who has to reach its folder.
  chmodSync(scratch, 0o711);
  process.env.TFSMITH_TEST_SCRATCH = scratch;
  return () => {
    if (process.env.TFSMITH_TEST_KEEP) console.error(`Kept ${scratch}`);
    else rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  };
}
