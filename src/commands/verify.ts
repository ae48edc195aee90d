import { existsSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { suggest } from "../config/nearest.js";
import { matcher } from "../config/patterns.js";
import { type SharedGuess, sharedGuesses } from "../render/mock/guesses.js";
import type { Verification } from "../report/verification.js";
import { InputError } from "../shared/errors.js";
import { exercisedIn, resultOf, type TestResult } from "../verify/events.js";
import { goTest } from "../verify/go-test.js";
import { type LiveResult, readLiveResults, saveLiveResults } from "../write/live-results.js";
import { BETA_FOLDER } from "./beta.js";
import { draftModel } from "./draft.js";
import { openProject } from "./generate.js";
import type { SpecOptions, ToolOptions } from "./options.js";
import { requireGenerated } from "./project.js";
import { type GeneratedTest, testsIn } from "./recordings.js";
import { requireTools } from "./tools.js";

export interface VerifyOptions extends ToolOptions, Pick<SpecOptions, "allowExternalRefs"> {
  /** The project's folder. By default, the current one. */
  dir?: string;
  /** Globs of the resources to test. Live, one that changes a borrowed parent has to be named in full. */
  only?: string[];
  /** Tests on the API that `<NAME>_ENDPOINT` names, sweeps it afterwards, and keeps the results in `tfsmith.live.json`. */
  live?: boolean;
  /** With `live`: keeps the exchanges of each test that passes, for later runs to replay. */
  record?: boolean;
  /** Tests on the mock, also where there is a recording. */
  mock?: boolean;
  /** Tests the beta provider. */
  beta?: boolean;
  onResult?(result: TestResult, done: number, total: number): void;
}

/** Runs the generated lifecycle tests. */
export async function verify(options: VerifyOptions = {}): Promise<Verification> {
  const { dir: project, lock, config } = requireGenerated(options.dir);
  const folder = options.beta ? `${BETA_FOLDER}/` : "";
  const dir = join(project, folder);
  const endpoint = `${config.provider.name.toUpperCase()}_ENDPOINT`;
  if (options.record && !options.live)
    throw new InputError("--record keeps what the real API says, so it needs --live.");
  if (options.mock && options.live) throw new InputError("--mock and --live each say where to test. Give one of them.");
  if (options.live && !process.env[endpoint]) {
    throw new InputError(
      `--live makes and deletes real objects, so it has no default. Set ${endpoint} to the API to test on.`,
    );
  }
  // Only the main provider is in the readiness report, which shows these results.
  const keepsResults = options.live && !options.beta;
  // A damaged file is better reported now than after the tests.
  if (keepsResults) readLiveResults(project);
  const generated = testsIn(project, lock, folder);
  const all = new Map(generated.map(({ test, resource }) => [test, resource]));
  if (all.size === 0) throw new InputError(`The project has no ${options.beta ? "beta provider" : "generated tests"}.`);
  const chosen = selectNames([...all.values()], options.only);
  const tests = new Map([...all].filter(([, name]) => chosen.includes(name)));
  await requireTools(options, { cli: "run" });

  options.progress?.step("Building the tests (a first build takes a few minutes)");
  const named = chosen.filter((name) => options.only?.includes(name)).join(",");
  const on = (flag?: boolean) => (flag ? "1" : undefined);
  const modes = { TF_ACC: on(options.live), TF_ACC_RECORD: on(options.record), TF_ACC_MOCK: on(options.mock) };
  const env = { ...modes, TF_ACC_NAMED: named, TF_SWEEP: undefined };
  // A list of every test would be too long for some systems' command lines.
  const pattern = tests.size === all.size ? "Resource(_\\d+)?$" : `^(${[...tests.keys()].join("|")})$`;
  const results: TestResult[] = [];
  let log = "";
  for await (const { test, action, seconds, output } of goTest(
    dir,
    ["-run", pattern, `-parallel=${availableParallelism() + 1}`],
    env,
  )) {
    const name = tests.get(test);
    if (name === undefined) continue;
    log += output;
    results.push(resultOf(name, action, seconds, output));
    options.onResult?.(results.at(-1) as TestResult, results.length, tests.size);
  }
  results.sort((a, b) => (a.name < b.name ? -1 : 1));
  const attributes = exercisedIn(results);
  if (!options.live) {
    const mocked = results.filter(({ evidence = "mock" }) => evidence === "mock").map(({ name }) => name);
    const guesses = mocked.length > 0 ? await guessesOf(project, mocked, options) : [];
    return { results, attributes, guesses, swept: [], leftBehind: [] };
  }

  // Each test sweeps for itself. This is for those that did not run, or could not finish.
  if (hasOpenEntries(join(dir, JOURNAL_FOLDER))) {
    options.progress?.step("Sweeping");
    const sweep = { TF_SWEEP: tests.size === all.size ? "1" : chosen.join(",") };
    for await (const { action, output } of goTest(dir, ["-run", "^TestSweep$"], sweep)) {
      const isSilent = action === "fail" && !output.includes(": left behind: ");
      log += isSilent
        ? `: left behind: the sweep failed: ${resultOf("", action, 0, output).reason?.replaceAll("\n", " ")}\n`
        : output;
    }
  }
  if (!hasOpenEntries(join(dir, JOURNAL_FOLDER))) rmSync(join(dir, JOURNAL_FOLDER), { recursive: true, force: true });
  if (keepsResults) await keepResults(project, generated, results);
  const after = (label: string) => [
    ...new Set([...log.matchAll(new RegExp(`: ${label}: (.*)`, "g"))].map(([, text]) => text as string)),
  ];
  return { results, attributes, swept: after("swept"), leftBehind: after("left behind") };
}

/** A test that was skipped has shown nothing, so the result before it stands. */
async function keepResults(
  dir: string,
  tests: readonly GeneratedTest[],
  results: readonly TestResult[],
): Promise<void> {
  const date = new Date().toISOString().slice(0, 10);
  const fingerprints = new Map(tests.map(({ resource, fingerprint }) => [resource, fingerprint]));
  const ran = results.flatMap(({ name, status }): [string, LiveResult][] =>
    status === "skipped" ? [] : [[name, { status, date, fingerprint: fingerprints.get(name) }]],
  );
  if (ran.length > 0) await saveLiveResults(dir, new Map(ran), [...fingerprints.keys()]);
}

/** The tests need no spec, so one that cannot be read costs only this list. */
async function guessesOf(dir: string, names: string[], options: VerifyOptions): Promise<SharedGuess[] | undefined> {
  try {
    const model = draftModel(await openProject(dir, { allowExternalRefs: options.allowExternalRefs }));
    const { resources } = (options.beta && model.beta) || model;
    return resources.filter(({ name }) => names.includes(name)).flatMap(sharedGuesses);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    options.progress?.note(`The guesses that the mock shares with the provider cannot be listed: ${error.message}`);
    return undefined;
  }
}

/** Where the live tests note what they make, as `templates/go/internal/acctest/journal.go` has it. */
const JOURNAL_FOLDER = ".tfsmith-tests";

function hasOpenEntries(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).some((name) => name.endsWith(".json"));
}

export function selectNames(names: readonly string[], only: readonly string[] = []): string[] {
  const unmatched = only.find((glob) => !names.some(matcher(glob)));
  if (unmatched !== undefined)
    throw new InputError(`--only ${unmatched} matches no resource.${suggest(unmatched, [...names])}`);
  return names.filter((name) => only.length === 0 || only.some((glob) => matcher(glob)(name)));
}
