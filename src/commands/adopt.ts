import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { offersIn, wholeApi } from "../adopt/candidates.js";
import { derivedSettings, pairer, schemaSettings } from "../adopt/index.js";
import { type OldProvider, parseOldProvider } from "../adopt/old-provider.js";
import { type Outcome, outcomeOf } from "../adopt/outcome.js";
import { argumentGaps } from "../adopt/provider-block.js";
import { adoptedOf, adoptedSchema } from "../adopt/record.js";
import { nameSettings } from "../adopt/type-names.js";
import { type Adopted, addressOf, fateOfPart } from "../compare/adopted.js";
import type { Config } from "../config/config-schema.js";
import { fateOf } from "../config/takeover-settings.js";
import type { ProviderModel } from "../model/provider-model.js";
import { type Adoption, adoptionOf } from "../report/adoption.js";
import { InputError } from "../shared/errors.js";
import type { Setting } from "../shared/question.js";
import { decodeText } from "../shared/text.js";
import { type Lock, ownRelease, recoverProject } from "../write/index.js";
import { amend, configOf, type Draft, saveDraft } from "./draft.js";
import { fitDraft } from "./fitting.js";
import { openProject } from "./generate.js";
import type { RunOptions } from "./options.js";
import { modelOf } from "./pipeline.js";
import { answerAll, answerQuestions } from "./questions.js";
import { parseVersion, UNKNOWN_VERSION } from "./release.js";

export interface AdoptOptions extends Pick<RunOptions, "yes" | "interviewer" | "progress" | "allowExternalRefs"> {
  /** The path of what `terraform providers schema -json` printed for the old provider. */
  schema: string;
  /** The project's folder. By default, the current one. */
  dir?: string;
  /** The old provider's address, or the end of it, where the file holds several. */
  provider?: string;
  /** The old provider's last version, which the next release follows. */
  version?: string;
}

/** Fits a project to an existing provider's schema. It writes `tfsmith.yaml` and the lock, and `generate` follows. */
export async function adopt(options: AdoptOptions): Promise<Adoption> {
  const old = parseOldProvider(readSchema(options.schema), options.schema, options.provider);
  const version = options.version === undefined ? undefined : parseVersion(options.version);
  const dir = resolve(options.dir ?? ".");
  await recoverProject(dir);
  const draft = await openProject(dir, { allowExternalRefs: options.allowExternalRefs, progress: options.progress });
  const config = () => configOf(dir, draft.text).config;
  requireAdoptable(draft, old);

  options.progress?.step("Pairing the old types with the API's objects");
  const offers = offersOf(draft);
  const pairUnder = pairer(old, offers);
  const pairing = () => pairUnder(config());
  const { pairs, unpaired } = await answerAll(draft, pairing(), pairing, options);
  if (pairs.length === 0) {
    const reasons = unpaired.slice(0, 5).map(({ old, reason }) => `  - ${old.name}: ${reason}`);
    const advice = "To pair one yourself, set an object's name to the old one in tfsmith.yaml.";
    throw new InputError([`No type of ${old.address} has been paired.`, ...reasons, advice].join("\n"));
  }
  amend(draft, [...identitySettings(old, config()), ...nameSettings(old, pairs, offers, config())]);

  options.progress?.step("Pairing their attributes");
  const fitted = fitDraft(draft, [
    (model) => schemaSettings(old, pairs, model, config()),
    (model) => derivedSettings(outcomeOf(old, pairs, unpaired, model)),
  ]);
  const model = await answerQuestions(draft, fitted, options);

  const outcome = outcomeOf(old, pairs, unpaired, model);
  const gaps = argumentGaps(old, config());
  const found = adoptedOf(
    old,
    outcome,
    gaps.map(({ attribute }) => attribute),
  );
  const adopted = withoutPublished(found, draft.lock, config());
  await saveDraft(draft, (lock) => lockAfter(lock ?? emptyLock(model), adopted, old, outcome, model, version));
  return adoptionOf({ old, outcome, gaps, adopted, model, config: config() });
}

function readSchema(file: string): string {
  try {
    return decodeText(readFileSync(file), file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    const causes: Record<string, string> = { ENOENT: "does not exist", EISDIR: "is a folder" };
    throw new InputError(`${file} ${causes[code] ?? `cannot be read (${code})`}.`);
  }
}

function requireAdoptable({ lock }: Draft, old: OldProvider): void {
  if (lock?.format === 1) throw new InputError('An earlier tfsmith wrote this project. Run "tfsmith generate" first.');
  const name = (lock?.adopted || ownRelease(lock)) && lock?.release?.schema.name;
  if (name && name !== old.name)
    throw new InputError(`This project's types start with ${name}_, and those of ${old.address} with ${old.name}_.`);
}

function offersOf({ dir, text, spec, discovery, lock }: Draft) {
  const file = configOf(dir, text);
  const unreleased = lock && { ...lock, release: undefined, names: { ...lock.names, attributes: {}, keys: {} } };
  const build = (onRequest: string[]) =>
    modelOf(spec, discovery, { ...file, config: wholeApi(file.config, onRequest) }, unreleased);
  const usual = build([]);
  const onRequest = usual.otherObjects.map(({ key }) => key);
  const { resources = [], dataSources = [] } = ownRelease(lock)?.schema ?? {};
  const keysOf = (all: { key: string }[]) => new Set(all.map(({ key }) => key));
  const released = { resources: keysOf(resources), data_sources: keysOf(dataSources) };
  return offersIn(onRequest.length > 0 ? build(onRequest) : usual, onRequest, file.config, released);
}

/** State knows a provider by its address, and its types by their prefix. */
function identitySettings({ address, name }: OldProvider, { provider }: Config): Setting[] {
  const namespace = /^[^/]+\/([\w-]+)\/[^/]+$/.exec(address)?.[1];
  return [
    { path: ["provider", "name"], value: name },
    { path: ["provider", "namespace"], value: provider.namespace === "local" ? namespace : undefined },
  ];
}

/** What an earlier release of this project gave up is no news. */
function withoutPublished(adopted: Adopted, lock: Lock | undefined, config: Config): Adopted {
  if (!ownRelease(lock) || !lock?.adopted) return adopted;
  const open = new Set(lock.adopted.left.map(addressOf));
  const isGivenUp = (part: Adopted["left"][number]) => fateOfPart(part, (one) => fateOf(config, one)) === "given_up";
  return { ...adopted, left: adopted.left.filter((part) => open.has(addressOf(part)) || !isGivenUp(part)) };
}

function lockAfter(
  lock: Lock,
  adopted: Adopted,
  old: OldProvider,
  outcome: Outcome,
  model: ProviderModel,
  version = lock.release?.version ?? UNKNOWN_VERSION,
): Lock {
  const release = ownRelease(lock) ?? {
    ...{ version, history: [], digest: "", isAdopted: true },
    schema: adoptedSchema(old, outcome, model),
  };
  return { ...lock, names: model.names, adopted, release };
}

/** For a project that has not been generated yet. */
function emptyLock({ names }: ProviderModel): Lock {
  const none = { accepted: [], corrections: [], announced: {}, kept: {}, improved: [] };
  return { format: 2, tfsmith: "", files: new Map(), copies: new Map(), seeded: new Set(), names, ...none };
}
