import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { goBuild } from "../build/go.js";
import { ExitCode, TfsmithError } from "../shared/errors.js";
import { EXE } from "../tools/path.js";
import type { ToolOptions } from "./options.js";
import { requireGenerated } from "./project.js";
import { requireTools } from "./tools.js";

export interface MockOptions extends ToolOptions {
  /** The project's folder. By default, the current one. */
  dir?: string;
  /** By default, any that is free. */
  port?: number;
}

export interface RunningMock {
  url: string;
  /** The provider's name. */
  name: string;
  /** Settles when the server has ended. */
  ended: Promise<void>;
  stop(): Promise<void>;
}

/** Builds the project's mock API, and serves it on loopback. */
export async function startMock({ dir: given, port = 0, ...options }: MockOptions = {}): Promise<RunningMock> {
  const { dir, config } = requireGenerated(given);
  await requireTools(options);
  options.progress?.step("Building the mock");
  // "go run" would leave the server behind when it is stopped.
  const folder = mkdtempSync(join(tmpdir(), "tfsmith-mock-"));
  const binary = join(folder, `mock${EXE}`);
  const remove = () => rmSync(folder, { recursive: true, force: true });
  await goBuild(dir, binary, ["./internal/mock/serve"]).catch((error) => {
    remove();
    throw error;
  });

  const server = execa(binary, [`-port=${port}`], { cwd: dir, stdin: "ignore", reject: false });
  const ended = server.then(remove);
  const said = await Promise.race([once(server.stdout, "data"), ended]);
  if (!said) throw new TfsmithError(`The mock did not start: ${(await server).stderr}`, ExitCode.failed);
  const stop = () => {
    server.kill();
    return ended;
  };
  return { url: String(said[0]).trim(), name: config.provider.name, ended, stop };
}
