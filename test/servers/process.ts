import { closeSync, openSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { execa, type Options } from "execa";
import type { ApiClient } from "../support/api-client.js";

export interface RealServer {
  /** The provider's endpoint. */
  url: string;
  /** The spec that the server serves, saved as a file. */
  spec: string;
  /** Calls a path below `url` as the administrator. */
  api: ApiClient;
  /** The server's log file. */
  log: string;
  stop(): Promise<void>;
}

interface Launch {
  command: string;
  args: string[];
  options: Options;
  log: string;
  isReady(): Promise<boolean>;
  /** How long it may take to start. */
  seconds?: number;
}

/** Starts a server, waits until it answers, and returns the function that stops it. */
export async function launch({
  command,
  args,
  options,
  log,
  isReady,
  seconds = 120,
}: Launch): Promise<() => Promise<void>> {
  const output = openSync(log, "a");
  const server = execa(command, args, { ...options, reject: false, stdio: ["ignore", output, output] } as Options);
  closeSync(output);
  let running = true;
  const ended = server.then(() => {
    running = false;
  });
  const stop = async () => {
    // Its data is thrown away, so there is nothing to shut down gracefully.
    server.kill("SIGKILL");
    await ended;
  };

  const deadline = Date.now() + seconds * 1000;
  while (!(await isReady().catch(() => false))) {
    if (!running || Date.now() > deadline) {
      await stop();
      throw new Error(`${command} did not become ready:\n${readFileSync(log, "utf8").slice(-3000)}`);
    }
    await sleep(100);
  }
  return stop;
}
