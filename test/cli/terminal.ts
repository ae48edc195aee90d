import { stripVTControlCharacters } from "node:util";
import { spawn } from "@lydell/node-pty";
import { expect, onTestFinished, vi } from "vitest";
import { BIN } from "./harness.js";

export const [ENTER, DOWN, UP, ESC, CTRL_C] = ["\r", "\u001b[B", "\u001b[A", "\u001b", "\u0003"];

/** Runs tfsmith in a pseudo-terminal. */
export function terminal(cwd, line, env = {}) {
  const { CI, NO_COLOR, FORCE_COLOR, ...inherited } = process.env;
  const options = { cwd, cols: 80, rows: 24, name: "xterm-256color", env: { ...inherited, ...env } };
  const child = spawn(process.execPath, [BIN, ...line.split(" ")], options);
  let output = "";
  let seen = 0;
  let isRunning = true;
  child.onData((data) => {
    output += data;
  });
  const exit = new Promise((resolve) => child.onExit(({ exitCode }) => resolve(exitCode))).finally(() => {
    isRunning = false;
  });
  onTestFinished(() => void (isRunning && child.kill()));
  return {
    exit,
    output: () => output,
    /** Waits for a text that is new on the screen, then types. */
    async on(text, keys) {
      await vi.waitFor(() => expect(stripVTControlCharacters(output.slice(seen))).toMatch(text), { timeout: 60_000 });
      seen = output.length;
      child.write(keys);
    },
  };
}
