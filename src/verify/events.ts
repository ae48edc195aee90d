export type Evidence = "live" | "recording" | "mock";

export interface TestResult {
  name: string;
  status: "passed" | "failed" | "skipped";
  seconds: number;
  /** What answered the test's requests. A test that was skipped has none. */
  evidence?: Evidence;
  /** Set if the resource or its test has changed since the recording that was replayed. */
  stale?: true;
  /** The file that this run has recorded, within the provider's package. */
  recorded?: string;
  /** Why it was skipped, or what went wrong. */
  reason?: string;
  /** For a failure: where it happened, the request that it concerns, and what is likely to mend it. */
  step?: string;
  request?: string;
  cure?: string;
  /** For a pass: whether a second object was seen to stay as it was, and what the test could not check. */
  bystander?: boolean;
  unchecked?: string[];
  /** What the test did with the resource's top-level attributes, as far as it got. */
  attributes?: Exercised<string[]>;
}

/** `set` in a write that succeeded, `changed` by an update, and `readBack` from the API with the latest value. */
export type Exercised<T> = Record<"settable" | "set" | "changed" | "readBack", T>;

/** Counts the attributes of the resources that passed. */
export function exercisedIn(results: readonly TestResult[]): Exercised<number> {
  const passed = results.flatMap(({ status, attributes }) => (status === "passed" && attributes) || []);
  const count = (part: keyof Exercised<number>) => passed.reduce((sum, one) => sum + one[part].length, 0);
  return { settable: count("settable"), set: count("set"), changed: count("changed"), readBack: count("readBack") };
}

const CURES: [RegExp, string][] = [
  [
    /its recording does not replay/,
    "A hook may send something new each time, or need what a recording leaves out. Test it without --record.",
  ],
  [
    /no longer match the recording|the recording \S+ cannot be read/,
    'If the change is right, run "tfsmith verify --live --record --only NAME". Until then, --mock tests on the mock.',
  ],
  [
    /no update was (made|read back)/,
    "Give a field another value under tests.NAME.updates. If the API changes none in place, set `update: false`.",
  ],
  [
    /the spec contradicts/,
    "Check `unwrap`, `key` and `key_at`. If it is the spec that is wrong, mend it with an overlay, or let `tfsmith probe` find that.",
  ],
  [
    /the bystander/,
    "The call reaches more than its own object. Give the resource an update and a delete that carry its key.",
  ],
  [/: 40[13]\b/, "Check the credentials, and provider.auth in tfsmith.yaml."],
  [
    /after its delete|accepted the delete/,
    "Check the resource's delete. If the API only marks the object, say how with `gone`.",
  ],
  [
    /did not apply all of it/,
    "If the API cannot change the field, set `immutable: true`; else give it a value under tests.NAME.updates.",
  ],
  [
    /plan was not empty/,
    "The API rewrites or drops a value. Give it one under tests.NAME, or set `never_read`, `compare` or `rewritten`.",
  ],
  [
    /import ID|the import (has|plans)|import non-existent/,
    "Check `key`, and that the read returns the field, if need be with `read_as`.",
  ],
  [
    /data source has|does not list/,
    "Check that the read returns the field, if need be with `read_as` or `never_read`.",
  ],
  [/did not give the object's/, "Name the field that holds the key with `key`, or its envelope with `unwrap`."],
  [/: 404\b/, "Something that the object refers to does not exist. Name one that does under tests.NAME.values."],
  [
    /the body breaks the spec: .*\bgot [a-z]+, want /,
    "The spec wants another type in this call. If its calls disagree about the field, mend that with an overlay; else give a value under tests.NAME.",
  ],
  [
    /: (400|409|422|500)\b|Invalid configuration/,
    "The API refused a value. Give a valid one under tests.NAME, or let `tfsmith probe` find it.",
  ],
];

const FACT = /^ *\S+\.go:\d+: (attributes|evidence|recorded): (.*)\n/gm;

/** Reads the outcome of one resource's test from what `go test` printed for it. */
export function resultOf(name: string, action: string, seconds: number, output: string): TestResult {
  const facts = new Map([...output.matchAll(FACT)].toReversed().map(([, label, text]) => [label, text as string]));
  const outcome = outcomeOf(name, action, seconds, output.replace(FACT, ""));
  if (outcome.status === "skipped") return outcome;
  const [evidence, remark] = facts.get("evidence")?.split(", ") ?? [];
  return {
    ...outcome,
    evidence: evidence as Evidence | undefined,
    stale: remark ? true : undefined,
    recorded: facts.get("recorded"),
    attributes: JSON.parse(facts.get("attributes") ?? "null") ?? undefined,
  };
}

function outcomeOf(name: string, action: string, seconds: number, output: string): TestResult {
  if (action === "pass") {
    // A run that records says each of them again in its replay.
    const unchecked = [...new Set(output.match(/(?<=: )(no bystander|not tested): .*/g))];
    return { name, status: "passed", seconds, bystander: /: bystander: unchanged/.test(output), unchecked };
  }
  if (action === "skip") return { name, status: "skipped", seconds, reason: /skipped: (.*)/.exec(output)?.[1] };

  const [, step, request] = /\bstep: (.*)\n\s*request: (.*)/.exec(output) ?? [];
  // What the provider made of a request that the recording lacks is beside the point.
  const reason = (output.match(/(?<=\.go:\d+: )the requests no longer match.*/s)?.[0] ?? output)
    .replace(/^.*\bstep: .*\n\s*request: .*\n/m, "")
    .replace(/There are some problems with the CLI configuration:[^╵]*╵/g, "")
    .split("\n")
    .filter((line) => !/^\s*(===|---) |^\s*$|\[WARN\]|^\s+(with \S+,|on \S+ line \d+.*|\d+: .*)$/.test(line))
    .map((line) => line.trim().replace(/^\S+\.go:\d+: (Step \d+\/\d+ error:? )?/, ""))
    .slice(0, 40)
    .join("\n");
  const flowing = reason.replaceAll("\n", " ");
  const cure = CURES.find(([sign]) => sign.test(flowing))?.[1] ?? "Run the test with TF_LOG=debug to see each request.";
  const failedCall = /\b(GET|POST|PUT|PATCH|DELETE) \/\S*: \d{3}/.exec(flowing)?.[0];
  return {
    name,
    status: "failed",
    seconds,
    reason,
    step,
    request: request === "see the error" ? failedCall : request,
    cure: cure.replace("NAME", name),
  };
}
