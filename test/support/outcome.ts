import { type Json, parseJson } from "./json.js";

export interface Run {
  exitCode: number;
  stdout: string;
  stderr: string;
  /** Both streams, interleaved. */
  output: string;
}

export interface Diagnostic {
  summary: string;
  detail: string;
  /** The summary and the detail together. */
  text: string;
  address?: string;
  /** The line of the configuration that it points at. */
  code?: string;
}

/** What a command that ran with -json said. */
export interface Outcome extends Run {
  /** What was planned for each resource that changes: create, update, replace, delete, import, move or remove. */
  actions: Record<string, string>;
  /** What the refresh found changed outside Terraform: update or delete. */
  drift: Record<string, string>;
  warnings: Diagnostic[];
  errors: Diagnostic[];
  messages: Json[];
}

export function readOutcome(run: Run): Outcome {
  const messages = run.stdout
    .split("\n")
    .filter((line) => line.startsWith('{"'))
    .map(parseJson);
  const changes = (type: string) =>
    Object.fromEntries(
      messages
        .filter((message) => message.type === type && !["noop", "read"].includes(message.change.action))
        .map(({ change }) => [change.resource.addr, change.action]),
    );
  const diagnostics = (severity: string): Diagnostic[] =>
    messages
      .map((message) => message.diagnostic)
      .filter((diagnostic) => diagnostic?.severity === severity && !/development overrides/.test(diagnostic.summary))
      .map(({ summary, detail, address, snippet }) => ({
        summary,
        detail,
        text: `${summary}\n${detail}`,
        address,
        code: snippet?.code,
      }));
  return {
    ...run,
    actions: changes("planned_change"),
    drift: changes("resource_drift"),
    warnings: diagnostics("warning"),
    errors: diagnostics("error"),
    messages,
  };
}

/** The outcome as the CLI would have printed it for a person. */
export function describeOutcome({ messages, output, stderr }: Outcome): string {
  if (messages.length === 0) return output;
  const lines = messages
    .filter(({ diagnostic }) => !/development overrides/.test(diagnostic?.summary))
    .flatMap(({ "@message": text, diagnostic }) => [text, diagnostic?.snippet?.code, diagnostic?.detail]);
  return [...lines, stderr].filter(Boolean).join("\n");
}
