// The lines of tfsmith.yaml that would decide otherwise. Each is tried before it is shown, so none is an error or idle.
import type { ProviderModel } from "../model/provider-model.js";
import type { Setting } from "../shared/question.js";
import type { Candidate } from "./candidates.js";
import { type AnyDataSource, type AnyResource, dataSourcesOf, resourcesOf, sectionOf } from "./context.js";
import type { Alternative, ExplainedAttribute, OnChange } from "./explanation.js";
import { explainDataSource, explainResource } from "./objects.js";
import { sitesIn } from "./sites.js";

/** The model with further settings, unless they are refused. With `only`, it need hold no other object than that. */
export type Trial = (settings: readonly Setting[], only?: string) => ProviderModel | undefined;

export const ON_CHANGE: Record<OnChange, string> = {
  update: "updates the object in place",
  replace: "replaces the object",
  refuse: "fails the plan",
  none: "sends nothing",
};

const MOST_NAMED = 5;

/** Those of the candidates that change a resource or a data source, each with what it changes. */
export function tryOn(
  { model, trial }: { model: ProviderModel; trial: Trial },
  owner: AnyResource | AnyDataSource,
  candidates: readonly Candidate[],
  attribute?: string,
): Alternative[] {
  if (candidates.length === 0) return [];
  const build = (settings: readonly Setting[], only?: string) => {
    const tried = trial(settings, only);
    const all = !tried ? [] : "keys" in owner ? resourcesOf(tried) : dataSourcesOf(tried);
    const built = all.find(({ key }) => key === owner.key);
    return tried && built && { built, view: viewOf(tried, built), declaration: declarationOf(built) };
  };
  // One object is far quicker to build than all. But settings may need the others, and an attribute may embed one.
  const [, key] = sectionOf(model, owner);
  const alone = build([], key);
  const partOf = ({ attributes }: AnyResource | AnyDataSource) =>
    declarationOf(sitesIn(attributes).find(({ name }) => name === attribute)?.attribute);
  const only = alone && partOf(alone.built) === partOf(owner) ? key : undefined;
  const before = only ? alone : build([]);

  const tried = new Set<string>();
  return candidates.flatMap(({ settings, when }) => {
    const id = JSON.stringify(settings);
    const after = tried.has(id) ? undefined : build(settings, only);
    tried.add(id);
    if (!before || !after || after.declaration === before.declaration) return [];
    // A setting of the whole object is offered for an attribute only if the attribute feels it.
    const isOfObject = attribute !== undefined && settings.every(({ path }) => !path.includes("fields", 2));
    const onChangeIn = ({ attributes }: View) => attributes.find(({ name }) => name === attribute)?.onChange;
    if (isOfObject && "keys" in owner && onChangeIn(before.view) === onChangeIn(after.view)) return [];
    return { effect: [`Write this ${when}.`, ...consequencesOf(before.view, after.view)].join(" "), settings };
  });
}

/** What the provider does, without the records of how that came about. */
function declarationOf(part: unknown): string | undefined {
  return JSON.stringify(part, (key, value) => {
    if (["finding", "decisions", "schemas", "remarks", "refers"].includes(key)) return undefined;
    return value instanceof Set ? [...value].sort() : value;
  });
}

interface View {
  attributes: ExplainedAttribute[];
  onDestroy?: string;
}

function viewOf(model: ProviderModel, owner: AnyResource | AnyDataSource): View {
  return "keys" in owner ? explainResource({ model }, owner) : explainDataSource({ model }, owner);
}

/** What a user of the provider would notice, as sentences. */
export function consequencesOf(before: View, after: View): string[] {
  const byName = ({ attributes }: View) => new Map(attributes.map((one) => [one.name, one]));
  const [was, now] = [byName(before), byName(after)];
  const become = <Key extends keyof ExplainedAttribute>(key: Key, value: ExplainedAttribute[Key]) =>
    [...now.keys()].filter((name) => now.get(name)?.[key] === value && was.has(name) && was.get(name)?.[key] !== value);
  const sentences: [sentence: string, names: string[]][] = [
    ...Object.entries(ON_CHANGE).map(([onChange, does]): [string, string[]] => [
      `A change to @ then ${does}.`,
      become("onChange", onChange as OnChange),
    ]),
    ["Users can then no longer set @.", become("input", false)],
    ["Plans then hide @.", become("sensitive", true)],
    ["Plans then show @.", become("sensitive", false)],
    ["A different order of @ then counts as a change.", become("ordered", true)],
    ["The order of @ is then ignored.", become("ordered", false)],
    ["It adds @.", [...now.keys()].filter((name) => !was.has(name))],
    ["It removes @.", [...was.keys()].filter((name) => !now.has(name))],
  ];
  return [
    ...sentences.flatMap(([sentence, names]) => (names.length > 0 ? sentence.replace("@", () => listOf(names)) : [])),
    ...(after.onDestroy === before.onDestroy ? [] : [`A destroy then ${after.onDestroy}.`]),
  ];
}

function listOf(names: readonly string[]): string {
  const all = new Set(names);
  const outermost = names.filter((name) => !all.has(name.replace(/\.?[^.]*$/, "")));
  const more = outermost.length - MOST_NAMED;
  return new Intl.ListFormat("en-GB").format(
    more > 1 ? [...outermost.slice(0, MOST_NAMED), `${more} more`] : outermost,
  );
}
