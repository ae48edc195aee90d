// A released provider keeps its calls, its keys and the behaviour of its attributes when the rules change.
import {
  type Change,
  commits,
  dataSourceChanges,
  type ReleasedResource,
  resourceChanges,
  type Snapshot,
} from "../compare/index.js";
import type { Released } from "../decide/configured.js";
import type { Attribute, DataSource, Improvement, ProviderModel, Resource } from "../model/provider-model.js";
import { keepDataSource } from "./data-source.js";
import { improvementsOf, mergeImprovements } from "./improvements.js";
import { servedBy } from "./managing.js";
import { stillOpen } from "./questions.js";
import { type Build, type Built, withReleasedCalls } from "./rebuild.js";
import { callsOf, corrector, hasSameCalls, keepResource, sinceResource } from "./resource.js";
import { hasSameFields, type ReleaseHistory, type Since, sinceRelease } from "./since.js";

export { mergeImprovements, selectImprovements } from "./improvements.js";
export type { Built } from "./rebuild.js";

export interface Release {
  /** That of the provider which is being built: the stable or the beta one. */
  schema: Snapshot;
  /** The keys and names that either has published. */
  names: ReadonlySet<string>;
  history: ReleaseHistory;
}

/**
 * Builds the provider as the rules would have it, then again with the released calls where those differ, and then
 * gives the attributes their released behaviour. What that holds back becomes the model's `improvements`.
 * `overruling` holds the field settings that count only against the release, each as `KEY ATTRIBUTE SETTING`.
 */
export function keepRelease(
  buildWith: (released: Released) => Built,
  release: Release,
): Built & { overruling: ReadonlySet<string> } {
  const { schema: released, history } = release;
  const published = publishedIn(release);
  const build: Build = (settings) => buildWith({ ...published, settings });
  const fresh = build(new Map());
  const { api, model, kept } = withReleasedCalls(build, fresh, released, history);
  const { result, improvements, overruling } = withReleasedAttributes(model, released, history);
  for (const [key, differences] of kept) {
    const changes = changesOf(key, model, fresh.model);
    // A setting that the user's own settings overrule has kept nothing.
    if (changes.length > 0) improvements.push(...improvementsOf(differences, changes, () => key));
  }
  const questions = stillOpen(model.questions, released.resources, result.resources);
  return { api, overruling, model: { ...result, questions, improvements: mergeImprovements(improvements) } };
}

function withReleasedAttributes(model: ProviderModel, released: Snapshot, history: ReleaseHistory) {
  const improvements: Improvement[] = [];
  const overruling = new Set<string>();
  const note = (since: Since, key: string, changes: () => Change[], roots: Attribute[][] = []) => {
    for (const { attribute, setting } of since.overruled) overruling.add(`${key} ${attribute} ${setting}`);
    if (since.kept.length > 0)
      improvements.push(...improvementsOf(since.kept, changes(), (change) => idOf(since, change, roots)));
  };

  // An ephemeral resource may be one of the resources, and then stays so.
  const done = new Map<Resource, Resource>();
  const keep = (all: Resource[], earlier: ReleasedResource[], of: Change["of"], prefix = "") =>
    all.map((now) => {
      const was = earlier.find(({ key }) => key === now.key);
      if (!was || done.has(now)) return done.get(now) ?? now;
      const own = model.corrections.filter((one) => one.of === of && one.name === now.name && commits(released, one));
      const since = sinceResource(history, prefix + now.key, was, now, own, hasSameCalls(was, now, history));
      const resource = keepResource(since, was, now, corrector(now, own, released), model.resources);
      note(since, now.key, () => resourceChanges(resource, now, model.name, of), [resource.attributes, now.attributes]);
      done.set(now, resource);
      return prefix ? { ...resource, remarks: [] } : resource;
    });
  const result: ProviderModel = {
    ...model,
    resources: keep(model.resources, released.resources, "resource"),
    ephemerals: keep(model.ephemerals, released.ephemerals, "ephemeral resource", "ephemeral."),
    actions: keep(model.actions, released.actions, "action", "action."),
  };

  const sources = new Map(released.dataSources.map((one) => [one.key, one]));
  result.dataSources = model.dataSources.map((now) => {
    const was = sources.get(now.key);
    if (!was) return now;
    const key = was.of && released.resources.find(({ name }) => name === was.of)?.key;
    const listed = result.resources.find((one) => (key ? one.key === key : one.finding.id === now.finding.of));
    const settings = released.resources.find((one) => one.key === listed?.key)?.fromSettings;
    const isSame = history.isUnchanged(now.read.operation) && hasSameFields(settings, listed?.decisions ?? []);
    const since = sinceRelease(history, now.key, was.fromSettings, now.decisions, isSame);
    const source = keepDataSource(since, was, now, key && listed?.name);
    note(since, now.key, () => dataSourceChanges(source, now, result, result));
    return source;
  });
  return { result, improvements, overruling };
}

function publishedIn({ schema: { resources, dataSources, ephemerals, actions }, names }: Release) {
  const isDeclared = ({ fromSettings = [] }: ReleasedResource) =>
    fromSettings.some(({ attribute, setting }) => attribute === undefined && setting === "create");
  const standalone = ephemerals.filter((one) => !one.delete && !isDeclared(one));
  const envelopesOf = (resource: ReleasedResource) =>
    new Map(callsOf(resource).map(({ operation, wrap, unwrap }) => [operation, { wrap, unwrap }]));
  const inputs = [...resources, ...ephemerals, ...actions].flatMap(({ attributes }) => attributes);
  const shared = [...inputs, ...dataSources.flatMap((one) => one.arguments)].filter(({ is }) => is.has("Shared"));
  return {
    names,
    declared: new Set(resources.filter(isDeclared).map(({ key }) => key)),
    ephemerals: new Map(standalone.flatMap(({ name, create }) => create.map(({ operation }) => [name, operation]))),
    revocable: new Set(ephemerals.flatMap((one) => (one.delete ? one.name : []))),
    envelopes: new Map(resources.map((one) => [one.key, envelopesOf(one)])),
    shared: new Set(shared.map(({ name }) => name)),
  };
}

/** The improvement that a change belongs to: its attribute's or that of one around it, else the whole object's. */
function idOf({ id, kept }: Since, { attribute = "" }: Change, roots: readonly Attribute[][]) {
  const [path = attribute] = roots.flatMap((attributes) => servedBy(attribute, attributes) ?? []);
  const names = path.split(".").filter((name) => name !== "*");
  const ids = names.map((_, at) => [id, ...names.slice(0, names.length - at)].join("."));
  return [...ids, id].find((one) => kept.some((difference) => difference.id === one)) ?? kept[0]?.id;
}

function changesOf(key: string, kept: ProviderModel, fresh: ProviderModel): Change[] {
  const find = <One extends Resource | DataSource>(all: One[]) => all.find((one) => one.key === key);
  const [resource, source] = [find(kept.resources), find(kept.dataSources)];
  if (resource) return resourceChanges(resource, find(fresh.resources), kept.name);
  return source ? dataSourceChanges(source, find(fresh.dataSources), kept, fresh) : [];
}
