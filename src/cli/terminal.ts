import { styleText } from "node:util";
import { printable } from "../report/text.js";

/** The shell's exit code for a command that Ctrl-C ended. */
export const INTERRUPTED = 130;

/** Whether Ctrl-C has ended a question. */
export const isPromptExit = (error: unknown): boolean => error instanceof Error && error.name === "ExitPromptError";

/** Results. It resolves once the text has left the process, or its reader has gone. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(printable(text), () => resolve()));
}

/** JSON.stringify leaves some control characters bare, and `print` would drop them. */
export function printJson(value: unknown): Promise<void> {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return print(`${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escaped)}\n`);
}

/** Progress and diagnostics. */
export function printNote(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export const plainProgress = { step: (text: string) => printNote(`${text}...`), note: printNote };

export function printError(message: string): void {
  process.stderr.write(`${paint("red", "error:")} ${printable(message)}\n`);
}

/** Colour, where standard error is a terminal that wants it. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return styleText(style, text, { stream: process.stderr });
}

/** Whether a person is watching. */
export function isWatched(): boolean {
  const { CI = "", TERM } = process.env;
  return Boolean(process.stderr.isTTY) && TERM !== "dumb" && ["", "0", "false"].includes(CI.toLowerCase());
}

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY) && isWatched();
}
