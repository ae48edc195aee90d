import { type Command, InvalidArgumentError } from "commander";
import type { MockOptions } from "../../commands/mock.js";
import { addDirFlag, addFetchFlag } from "../flags.js";

export function mockCommand(program: Command): void {
  addFetchFlag(addDirFlag(program.command("mock").description("serve the mock API on loopback")))
    .option("--port <port>", "the port to listen on (default: any free one)", parsePort)
    .action(run);
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("It must be a number up to 65535.");
  return Number(text);
}

async function run(flags: MockOptions): Promise<void> {
  const { startMock } = await import("../../commands/mock.js");
  const { fetchPrompt } = await import("../fetching.js");
  const { plainProgress, print, printNote } = await import("../terminal.js");
  const options = { ...flags, confirmFetch: fetchPrompt(), progress: plainProgress };
  const { url, name, ended, stop } = await startMock(options);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, stop);
  await print(`${url}\n`);
  printNote(
    `Set ${name.toUpperCase()}_ENDPOINT to this address, and likewise any other server of the provider. Any credentials will do. Ctrl-C stops it, and its objects are lost.`,
  );
  await ended;
}
