// The objects that a resource needs before it can be made.
import { isBelowOwn, whatItBorrows } from "../examples/borrowing.js";
import { Reference } from "../examples/expressions.js";
import { testLifecycleOf } from "../examples/index.js";
import { placeholdersIn } from "../model/provider/links.js";
import type { ProviderModel, Resource } from "../model/provider-model.js";
import { shapeOf } from "../shared/path-shape.js";
import { findRecipe } from "./experiments/creating.js";
import {
  type Finding,
  line,
  make,
  note,
  type ProbedResource,
  startProbing,
  type Trial,
  valuesOf,
} from "./probed-resource.js";
import { ask, Halt, newMark } from "./sandbox.js";
import type { Recipe } from "./values.js";

/** What is known of how to make each resource, by name: the values to lay over the test's, or why there are none. */
export type Recipes = Map<string, { values?: Recipe; findings: Finding[] }>;

export function parentsFirst(model: ProviderModel, resources: readonly Resource[]): Resource[] {
  const depths = new Map(resources.map((one) => [one, testLifecycleOf(model, one).parents.length]));
  return resources.toSorted((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0));
}

/** Whether its objects can be made and taken away again without a parent of the probe's own. */
export function isDisposable({ kind, delete: remove }: Resource): boolean {
  return remove !== undefined && kind !== "Singleton";
}

/** Why a resource is not probed unless it is named, as far as that is known before any request. */
export function whyNot(model: ProviderModel, resource: Resource): string | undefined {
  return obstacleTo(resource, testLifecycleOf(model, resource).subject.values);
}

export function obstacleTo(resource: Resource, recipe: Recipe): string | undefined {
  const isMade = (name: string) => recipe.get(name) instanceof Reference;
  const stays = !isDisposable(resource) && !isBelowOwn(resource, isMade);
  const reason = whatItBorrows(resource, isMade) ?? (stays && "it cannot be deleted");
  return reason ? `${reason}; name it with --only to probe it all the same` : undefined;
}

/** The names of all that probing these resources creates, their parents included. */
export function createdFor(model: ProviderModel, resources: readonly Resource[]): string[] {
  const parents = resources.flatMap((resource) => testLifecycleOf(model, resource).parents.map(({ type }) => type));
  const made = model.resources.filter(
    (one) => !one.whyNoCreate && (resources.includes(one) || (parents.includes(one.name) && !whyNot(model, one))),
  );
  return made.map(({ name }) => name);
}

/** Makes the parents that can be made and taken away again, and takes the others from their lists. */
export async function createParents(probed: ProbedResource, recipes: Recipes): Promise<void> {
  const { sandbox, family } = probed;
  family.clear();
  for (const { type } of probed.lifecycle.parents) {
    const parent = {
      ...startProbing(sandbox, sandbox.model.resources.find(({ name }) => name === type) as Resource),
      family,
    };
    try {
      await adopt(parent);
      if (parent.resource.whyNoCreate || obstacleTo(parent.resource, parent.recipe)) continue;
      if (!recipes.has(type)) {
        recipes.set(type, { findings: [] });
        if (isDisposable(parent.resource)) await findRecipe(parent);
        remember(parent, recipes);
      }
      const { values } = recipes.get(type) ?? {};
      const { made, sent } = values
        ? await make(parent, new Map([...parent.recipe, ...values]))
        : ({} as Partial<Trial>);
      if (made) family.set(type, { ...made.read?.values, ...made.entry.at, ...sent });
    } catch (error) {
      if (!(error instanceof Halt) || sandbox.requests >= sandbox.limit) throw error;
    }
  }
  await adopt(probed);
}

async function adopt(probed: ProbedResource): Promise<void> {
  await borrowParents(probed);
  probed.isBelowOwn = isBelowOwn(probed.resource, (name) => probed.recipe.get(name) instanceof Reference);
}

export function remember({ resource, recipe, findings }: ProbedResource, recipes: Recipes): void {
  recipes.set(resource.name, {
    values: new Map([...recipe].filter(([, value]) => !(value instanceof Reference))),
    findings,
  });
}

/** Gives the parents in the path that the probe has not made the first value in their lists. */
async function borrowParents(probed: ProbedResource): Promise<void> {
  const { sandbox, resource } = probed;
  const path = resource.create[0]?.path ?? "";
  const stated = sandbox.model.tests[resource.key]?.values ?? {};
  for (const name of placeholdersIn(path)) {
    const attribute = resource.attributes.find((one) => one.name === name);
    const value = probed.recipe.get(name);
    const isGiven = Object.hasOwn(stated, name) || (value === undefined && sandbox.shared[name] !== undefined);
    const isMade = value instanceof Reference && probed.family.has(value.block.type);
    if (
      !attribute ||
      isGiven ||
      isMade ||
      !(attribute.is.has("Parent") || attribute.is.has("Shared") || value instanceof Reference)
    )
      continue;

    const above = path.slice(0, path.search(new RegExp(`\\{\\+?${name}\\}`)));
    const source = sandbox.model.dataSources.find(({ items, read }) => items && shapeOf(read.path) === shapeOf(above));
    const known = valuesOf(probed, probed.recipe, newMark());
    const at = Object.fromEntries(
      placeholdersIn(source?.read.path ?? "").map((own, index) => [own, known[placeholdersIn(above)[index] ?? ""]]),
    );
    const reply = source && (await ask(sandbox, { do: "browse", name: source.name, at }));
    const [first] = reply?.objects ?? [];
    const fields = [attribute.refers?.attribute, name, name.split("_").at(-1), "id", "name", "slug", "key"];
    const found = fields
      .map((field) => first?.[field ?? ""])
      .find((one) => typeof one === "string" || typeof one === "number");
    if (reply && found !== undefined) {
      probed.recipe = new Map([...probed.recipe, [name, attribute.type === "String" ? String(found) : found]]);
      const text = `${name} is taken from a list, since the probe cannot make one`;
      note(probed, "parent", attribute, text, [line(probed, reply)], {
        tests: { values: { [name]: probed.recipe.get(name) as string } },
      });
    } else if (
      value instanceof Reference ||
      (value === undefined && !sandbox.model.shared.some((one) => one.name === name && one.default))
    ) {
      throw new Halt(
        `its ${name} can be neither made nor found in a list. Name one under tests.${resource.key}.values`,
        "skipped",
      );
    }
  }
  const lost = [...probed.recipe].find(
    ([, value]) => value instanceof Reference && !probed.family.has(value.block.type),
  );
  if (lost) throw new Halt(`its ${lost[0]} cannot be made. Name one under tests.${resource.key}.values`, "skipped");
}
