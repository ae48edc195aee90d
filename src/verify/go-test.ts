import { execa } from "execa";
import { ExitCode, TfsmithError } from "../shared/errors.js";

export interface Finished {
  test: string;
  action: "pass" | "fail" | "skip";
  seconds: number;
  output: string;
}

/** Runs tests of the provider's package, and yields each as it ends. */
export async function* goTest(
  dir: string,
  args: readonly string[],
  env: Record<string, string | undefined>,
): AsyncGenerator<Finished> {
  const command = ["test", "-json", "-count=1", "-vet=off", "-timeout=0", ...args, "./internal/provider"];
  const running = execa("go", command, { cwd: dir, env, stdin: "ignore", reject: false, buffer: { stdout: false } });
  const outputs = new Map<string, string>();
  let general = "";
  for await (const line of running) {
    const { Test: test, Action: action, Output: text = "", Elapsed: seconds = 0 } = eventOf(line);
    if (!test) general += text;
    else if (action === "pass" || action === "fail" || action === "skip") {
      yield { test, action, seconds, output: outputs.get(test) ?? "" };
      outputs.delete(test);
    } else outputs.set(test, (outputs.get(test) ?? "") + text);
  }
  const { failed, stderr } = await running;
  // A test that never ended was cut short by a panic, which its own output or another's holds.
  if (failed && (outputs.size > 0 || /\[(build|setup) failed\]/.test(general) || general === "")) {
    const said = [general, ...outputs.values(), stderr].join("").replace(/^(=== |go: downloading).*\n/gm, "");
    throw new TfsmithError(`"go test" stopped in ${dir}:\n${said.slice(0, 8000)}`, ExitCode.failed);
  }
}

function eventOf(line: string): { Test?: string; Action?: string; Output?: string; Elapsed?: number } {
  return line.startsWith("{") ? JSON.parse(line) : { Output: `${line}\n` };
}
