// The objects that a resource needs before it can be made. They are those that its generated test would make.
import { overObserved } from "../decide/observed.js";
import { isBelowOwn, madeIn, whatItBorrows } from "../examples/borrowing.js";
import { type Block, Reference } from "../examples/expressions.js";
import { type Example, resourceExample, resourceNamed, testLifecycleOf } from "../examples/index.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { Attribute, DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { isInput } from "../model/tree.js";
import { InputError } from "../shared/errors.js";
import { shapeOf } from "../shared/path-shape.js";
import { findRecipe } from "./experiments/creating.js";
import { pathsOf } from "./leads.js";
import { line, make, note, type ProbedResource, settingsOf, startProbing } from "./probed-resource.js";
import { browse, keysListedFor, newObjectsFor } from "./references.js";
import { cleanUp } from "./removing.js";
import { Halt, type Sandbox } from "./sandbox.js";
import { familyName, type Recipe, stated, textOf, withValue } from "./values.js";

/** The names of the resources that probing this one may make, whether its test needs them or a field may name them. */
function neededBy(model: ProviderModel, resource: Resource): string[] {
  const named = resource.attributes.filter(isInput).flatMap((one) => newObjectsFor(model, resource, one));
  const atOtherPaths = pathsOf(model, resource).flatMap((changes) => changes.map(([, value]) => value));
  const references = [...named, ...atOtherPaths].filter((one) => one instanceof Reference);
  const blocks = [...testLifecycleOf(model, resource).parents, ...references.map(({ block }) => block)];
  return blocks.flatMap(({ mode, type }) => (mode === "resource" ? type : []));
}

export function parentsFirst(model: ProviderModel, resources: readonly Resource[]): Resource[] {
  const depths = new Map(resources.map((one) => [one, testLifecycleOf(model, one).parents.length]));
  return resources.toSorted((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0));
}

/** Whether its objects can be made and taken away again without a parent of the probe's own. */
export function isDisposable({ kind, delete: remove }: Resource): boolean {
  return remove !== undefined && kind !== "Singleton";
}

/** Whether the probe can make more than one object and leave none. */
export function isRepeatable({ resource, isBelowOwn }: ProbedResource): boolean {
  return isDisposable(resource) || isBelowOwn;
}

/** Why a resource is not probed unless it is named, as far as that is known before any request. */
export function whyNot(model: ProviderModel, resource: Resource): string | undefined {
  return obstacleTo(resource, testLifecycleOf(model, resource).subject.values);
}

export function obstacleTo(resource: Resource, recipe: Recipe): string | undefined {
  const stays = !isDisposable(resource) && !isBelowOwn(resource, madeIn(recipe));
  const reason = whatItBorrows(resource, madeIn(recipe)) ?? (stays && "it cannot be deleted");
  return reason ? `${reason}; name it with --only to probe it all the same` : undefined;
}

/** The names of all that probing these resources may create, their parents included. */
export function createdFor(model: ProviderModel, resources: readonly Resource[]): string[] {
  const made = new Set(resources.filter(({ whyNoCreate }) => !whyNoCreate));
  for (const resource of made) {
    for (const name of neededBy(model, resource)) {
      const other = resourceNamed(model, name) as Resource;
      if (!made.has(other) && !other.whyNoCreate && !whyNot(model, other)) made.add(other);
    }
  }
  return model.resources.flatMap((one) => (made.has(one) ? one.name : []));
}

/** Makes the parents that can be made and taken away again, and takes the others from their lists. */
export async function createParents(probed: ProbedResource): Promise<void> {
  const { sandbox, resource, family } = probed;
  const earlier = new Set(sandbox.journal.open().map(({ id }) => id));
  const madeFrom = new Map<string, string>();
  probed.dropParents = async () => {
    await cleanUp(sandbox, earlier);
    family.clear();
  };
  probed.provide = async (recipe, mayStartOver = false) => {
    const example = await exampleFor(probed, recipe);
    if (!example) return false;
    // The letter that keeps the parents' names apart depends on their order.
    const gist = ({ values }: Block) => textOf(values).replace(/\{prefix\}\w/g, "");
    const isStale = (block: Block) => family.has(familyName(block)) && madeFrom.get(familyName(block)) !== gist(block);
    if (example.parents.some(isStale)) {
      if (!mayStartOver) return false;
      await probed.dropParents();
    }
    for (const block of example.parents) madeFrom.set(familyName(block), gist(block));
    for (const block of example.parents) await makeParent(probed, block);
    probed.isBelowOwn = isBelowOwn(resource, madeIn(example.subject.values)) && hasAll(probed, example.subject);
    return hasAll(probed, example.subject);
  };
  if (!sandbox.recipes.has(resource.name)) sandbox.recipes.set(resource.name, { findings: [] });
  await probed.provide(probed.recipe);
  await borrowParents(probed);
  if (!(await probed.provide(probed.recipe, true))) {
    const [lost] = [...probed.recipe].find(([, value]) => !hasAll(probed, { values: new Map([["", value]]) })) ?? [];
    throw new Halt(`its ${lost} cannot be made. Name one under tests.${resource.key}.values`, "skipped");
  }
  if (!isDisposable(resource) && probed.isBelowOwn) probed.renew = probed.dropParents;
}

function blocksIn(value: unknown): Block[] {
  if (value instanceof Reference) return [value.block];
  if (value === null || typeof value !== "object") return [];
  return (value instanceof Map ? [...value.values()] : Object.values(value)).flatMap(blocksIn);
}

function hasAll({ family }: ProbedResource, { values }: Pick<Block, "values">): boolean {
  return blocksIn(values).every((block) => family.has(familyName(block)));
}

/** The configuration that the test would have with this recipe, once it is known how to make each parent in it. */
async function exampleFor(probed: ProbedResource, recipe: Recipe): Promise<Example | undefined> {
  const { sandbox, resource } = probed;
  const { model, recipes } = sandbox;
  const tests = { ...model.tests };
  for (const [name, known] of [...recipes, [resource.name, { tests: settingsOf(probed, recipe) }] as const]) {
    const { key } = resourceNamed(model, name) as Resource;
    tests[key] = overObserved(model.tests[key], known.tests);
  }
  let example: Example;
  try {
    example = resourceExample({ ...model, tests }, resource);
  } catch (error) {
    // It refers to something that needs it in turn.
    if (error instanceof InputError) return undefined;
    throw error;
  }
  const unknown = example.parents.find(({ mode, type }) => mode === "resource" && !recipes.has(type));
  if (!unknown) return example;
  await learn(sandbox, resourceNamed(model, unknown.type) as Resource);
  return exampleFor(probed, recipe);
}

/** Finds out how to make a parent, below parents of its own. */
async function learn(sandbox: Sandbox, resource: Resource): Promise<void> {
  const parent = startProbing(sandbox, resource);
  sandbox.recipes.set(resource.name, { findings: [] });
  if (resource.whyNoCreate) return;
  await unlessRefused(sandbox, async () => {
    await createParents(parent);
    if (obstacleTo(resource, parent.recipe)) return;
    if (resource.kind !== "Singleton") await findRecipe(parent);
    remember(parent);
  }).finally(() => parent.dropParents());
}

async function unlessRefused(sandbox: Sandbox, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Halt) || sandbox.requests >= sandbox.limit) throw error;
  }
}

export function remember(probed: ProbedResource): void {
  const { sandbox, resource, recipe, findings } = probed;
  sandbox.recipes.set(resource.name, { tests: settingsOf(probed, recipe), findings });
}

async function makeParent(probed: ProbedResource, block: Block): Promise<void> {
  const { sandbox, family } = probed;
  if (family.has(familyName(block))) return;
  for (const earlier of blocksIn(block.values)) await makeParent(probed, earlier);
  if (!hasAll(probed, block)) return;
  if (block.mode === "data") {
    const source = sandbox.model.dataSources.find(({ name }) => name === block.type) as DataSource;
    const [first] = (await browse(probed, source, block.values)).objects ?? [];
    return void (first && family.set(familyName(block), first));
  }
  const resource = resourceNamed(sandbox.model, block.type) as Resource;
  if (!sandbox.recipes.get(block.type)?.tests || obstacleTo(resource, block.values)) return;
  const parent = { ...startProbing(sandbox, resource), family, isBelowOwn: isBelowOwn(resource, madeIn(block.values)) };
  await unlessRefused(sandbox, async () => {
    const { made, sent } = await make(parent, block.values);
    if (made) family.set(block.type, { ...made.read?.values, ...made.entry.at, ...sent });
  });
}

/** Gives each parent in the path that the probe has not made a new object of its likely kind, or the first in its list. */
async function borrowParents(probed: ProbedResource): Promise<void> {
  const { sandbox, resource } = probed;
  const given = sandbox.model.tests[resource.key]?.values ?? {};
  for (const name of placeholdersIn(resource.create[0]?.path ?? "")) {
    const attribute = resource.attributes.find((one) => one.name === name);
    const value = probed.recipe.get(name);
    const isGiven = Object.hasOwn(given, name) || (value === undefined && sandbox.shared[name] !== undefined);
    const isParent = attribute?.is.has("Parent") || attribute?.is.has("Shared") || value instanceof Reference;
    if (!attribute || isGiven || !isParent || (value instanceof Reference && probed.family.has(value.block.type)))
      continue;

    const found = (await standInFor(probed, attribute)) ?? (await firstListed(probed, attribute));
    const hasDefault = sandbox.model.shared.some((one) => one.name === name && one.default);
    if (found) {
      probed.recipe = withValue(probed.recipe, name, found.value);
      note(probed, "parent", attribute, found.text, found.evidence, {
        tests: { values: { [name]: stated(found.value) as string } },
      });
    } else if (value instanceof Reference || (value === undefined && !hasDefault)) {
      throw new Halt(
        `its ${name} can be neither made nor found in a list. Name one under tests.${resource.key}.values`,
        "skipped",
      );
    }
  }
}

interface Found {
  value: unknown;
  text: string;
  evidence: string[];
}

/** The grandparent that a parent which cannot be made would have passed on, or an object that is made at another path. */
async function standInFor(probed: ProbedResource, attribute: Attribute): Promise<Found | undefined> {
  const { sandbox, resource, recipe } = probed;
  const { name, is, refers } = attribute;
  const passedOn = [];
  for (let one = recipe.get(name); one instanceof Reference; one = one.block.values.get(one.attribute))
    passedOn.push(one);
  for (const value of refers || is.has("Shared")
    ? passedOn
    : newObjectsFor(sandbox.model, resource, attribute).slice(0, 1)) {
    await probed.provide(withValue(recipe, name, value));
    if (probed.family.has(value.block.type))
      return { value, text: `${name} is the ${value.attribute} of a new ${value.block.type}`, evidence: [] };
  }
  return undefined;
}

async function firstListed(probed: ProbedResource, attribute: Attribute): Promise<Found | undefined> {
  const path = probed.resource.create[0]?.path ?? "";
  const above = shapeOf(path.slice(0, path.search(new RegExp(`\\{\\+?${attribute.name}\\}`))));
  const source = probed.sandbox.model.dataSources.find(({ items, read }) => items && shapeOf(read.path) === above);
  const reply = source && (await browse(probed, source));
  const [value] = reply ? keysListedFor(probed, source, reply.objects ?? [], attribute) : [];
  const text = `${attribute.name} is taken from a list, since the probe cannot make one`;
  return reply && value !== undefined ? { value, text, evidence: [line(probed, reply)] } : undefined;
}
