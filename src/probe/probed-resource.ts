import type { Observed } from "../decide/observed.js";
import type { Reference } from "../examples/expressions.js";
import type { Given } from "../examples/given.js";
import { type TestLifecycle, testLifecycleOf } from "../examples/index.js";
import { whyNotSent } from "../examples/real-hosts.js";
import type { Attribute, Resource } from "../model/provider-model.js";
import { type Fields, type Reply, unsent } from "./driver.js";
import type { ExperimentResult, Finding } from "./finding.js";
import { create } from "./making.js";
import { remove } from "./removing.js";
import { Halt, type Made, newMark, type Sandbox } from "./sandbox.js";
import {
  bodyInputs,
  briefly,
  familyName,
  holdsSensitive,
  isForParent,
  pick,
  type Recipe,
  resolved,
  stated,
  textOf,
} from "./values.js";

export type { Finding };

/** One resource under study. */
export interface ProbedResource {
  sandbox: Sandbox;
  resource: Resource;
  lifecycle: TestLifecycle;
  findings: Finding[];
  experiments: ExperimentResult[];
  /** The values that it is made with. */
  recipe: Recipe;
  /** Its parents' states, by resource. */
  family: Map<string, Fields>;
  /** The values that its parents need for its sake, by `PARENT.ATTRIBUTE`. */
  setUp: Recipe;
  /** Makes what a recipe refers to, and says whether it could. With `mayStartOver` it may first remove all that it has made. */
  provide(recipe: Recipe, mayStartOver?: boolean): Promise<boolean>;
  /** Removes its parents, and all else that was made since them. The next create makes new ones. */
  dropParents(): Promise<void>;
  /** The lists that have been read for its references. */
  catalogues: Map<string, Reply>;
  isBelowOwn: boolean;
  /** The objects that were there before, and whether a second create has been seen to overwrite the first. */
  others: Fields[];
  overwrites?: boolean;
  /** The fields that no experiment may write. */
  spared: Set<string>;
  /** The places in a read of the attributes that have been found where the provider does not look. */
  places: Map<string, string>;
  /** Set when its objects cannot be deleted: removes their parents, which take the objects with them. */
  renew?(): Promise<void>;
}

export function startProbing(sandbox: Sandbox, resource: Resource): ProbedResource {
  const lifecycle = testLifecycleOf(sandbox.model, resource);
  return {
    sandbox,
    resource,
    lifecycle,
    findings: [],
    experiments: [],
    recipe: lifecycle.subject.values,
    family: new Map(),
    setUp: new Map(),
    provide: async () => true,
    dropParents: async () => {},
    catalogues: new Map(),
    places: new Map(),
    isBelowOwn: false,
    others: [],
    spared: new Set(),
  };
}

export function valuesOf({ sandbox, resource, family }: ProbedResource, recipe: Recipe, mark: string): Fields {
  const shared = resource.attributes.flatMap(({ name, is }) => (is.has("Shared") ? name : []));
  const lookUp = ({ block, attribute }: Reference) => family.get(familyName(block))?.[attribute];
  const own = new Map([...recipe].filter(([name]) => !isForParent(name)));
  return { ...pick(sandbox.shared, shared), ...(resolved(own, mark, lookUp) as Fields) };
}

/** The settings that would give the generated test this recipe. */
export function settingsOf({ lifecycle, setUp }: ProbedResource, recipe: Recipe) {
  const planned = lifecycle.subject.values;
  const values: Given = {};
  const parents: Record<string, Given> = {};
  for (const [name, value] of new Map([
    ...[...planned.keys()].map((name) => [name, null] as const),
    ...setUp,
    ...recipe,
  ])) {
    const [parent = "", attribute = ""] = name.split(".");
    if (isForParent(name)) parents[parent] = { ...parents[parent], [attribute]: stated(value) as string };
    else if (textOf(value) !== textOf(planned.get(name))) values[name] = stated(value) as string;
  }
  return { values, parents };
}

/** The inputs whose values the probe may choose. */
export function openFields({ resource, sandbox }: ProbedResource): Attribute[] {
  const own = sandbox.model.tests[resource.key]?.values ?? {};
  const fields = bodyInputs(resource);
  const isOwnKey = ({ name, is }: Attribute) =>
    resource.keys.includes(name) && !is.has("Output") && !is.has("Parent") && !is.has("Shared");
  return resource.attributes.filter(
    (one) => (fields.includes(one) || isOwnKey(one)) && !one.is.has("Variant") && !Object.hasOwn(own, one.name),
  );
}

export interface Trial {
  reply: Reply;
  sent: Fields;
  made?: Made;
}

export async function make(probed: ProbedResource, recipe: Recipe, mark = newMark()): Promise<Trial> {
  if (!(await probed.provide(recipe))) throw new Halt("an object that it needs could not be made");
  const sent = valuesOf(probed, recipe, mark);
  const why = whyNotSent(probed.sandbox.model, probed.resource, recipe);
  if (why) return { reply: unsent(why), sent };
  const outcome = await create(probed.sandbox, probed.resource, sent, { mark, isBelowOwn: probed.isBelowOwn });
  return "entry" in outcome ? { reply: outcome.created, sent, made: outcome } : { reply: outcome, sent };
}

/** Makes an object, lets `use` work on it if the server accepted it, and deletes it. */
export async function withObject(
  probed: ProbedResource,
  recipe: Recipe,
  use?: (made: Made, trial: Trial) => Promise<void>,
  mark?: string,
): Promise<Trial> {
  const trial = await make(probed, recipe, mark);
  if (!trial.made) return trial;
  await use?.(trial.made, trial);
  await discard(probed, trial.made);
  return trial;
}

export async function discard(probed: ProbedResource, made: Made): Promise<Reply | undefined> {
  const reply = await remove(probed.sandbox, made.entry);
  noteLingering(probed);
  if (reply?.error) throw new Halt(`it cannot be deleted: ${reply.error}`);
  await probed.renew?.();
  return reply;
}

/** Any delete may be the first, that of a parent too. */
function noteLingering(probed: ProbedResource): void {
  const deletion = probed.sandbox.deletions.get(probed.resource.name);
  if (!deletion || deletion.is === "removed") return;
  const { reply, field } = deletion;
  const read = line(probed, { ...reply, exchanges: reply.exchanges.slice(-1) });
  const evidence = [line(probed, reply), field ? `${read} with ${field} set` : read];
  const [text, change] = field
    ? [`after a delete, the server holds it, with ${field} set`, { gone: { field } }]
    : ["a delete is accepted, and removes nothing", { server: { ignores_delete: true } }];
  note(probed, "deleted", undefined, text, evidence, change);
}

/** A line of evidence: a write or a read, the values in it that matter, and how it ended. */
export function line(
  { resource }: ProbedResource,
  reply: Reply,
  values: Fields | null = {},
  names: readonly string[] = [],
): string {
  const {
    method = "",
    path = "",
    status = 0,
    writes = true,
  } = reply.exchanges.findLast((one) => one.writes) ?? reply.exchanges.at(-1) ?? {};
  const shown = names.map((name) => {
    const attribute = resource.attributes.find((one) => one.name === name);
    if (values?.[name] === undefined) return `no ${name}`;
    return `${name} = ${attribute && holdsSensitive(attribute) ? "(secret)" : briefly(values[name])}`;
  });
  const about = shown.length > 0 ? ` with ${shown.join(", ")}` : "";
  const outcome = `${status} ${reply.complaint}`.trim();
  return writes ? `${method} ${path}${about}: ${outcome}` : `${method} ${path}: ${outcome}${about}`;
}

export function note(
  probed: ProbedResource,
  kind: string,
  attribute: Attribute | undefined,
  text: string,
  evidence: string[],
  change?: Observed,
): void {
  if (
    probed.findings.some(
      (one) => one.kind === kind && one.attribute === attribute?.name && (attribute || one.text === text),
    )
  )
    return;
  probed.findings.push({ kind, attribute: attribute?.name, text, evidence, change });
}

export function fieldChange({ path }: Attribute, settings: NonNullable<Observed["fields"]>[string]): Observed {
  return { fields: { [path.join(".")]: settings } };
}
