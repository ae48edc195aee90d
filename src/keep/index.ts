import {
  type Change,
  commits,
  dataSourceChanges,
  type ReleasedResource,
  resourceChanges,
  type Snapshot,
} from "../compare/index.js";
import type { Released } from "../decide/configured.js";
import type { DataSource, Improvement, ProviderModel, Resource } from "../model/provider-model.js";
import type { Correction } from "../shared/correction.js";
import { keepDataSource } from "./data-source.js";
import { improvementsOf, mergeImprovements } from "./improvements.js";
import { servedBy } from "./managing.js";
import { stillOpen } from "./questions.js";
import { type Build, type Built, withReleasedCalls } from "./rebuild.js";
import { keepResource, sinceResource } from "./resource.js";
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

/** What the second runtime began to infer so as not to lose a value or an object. The first had no such settings. */
const SAFEGUARDS = ["create_option", "rewritten", "cleared_if_omitted"];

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
  const improvements: Improvement[] = [];
  const overruling = new Set<string>();

  const resources = new Map<Resource, Resource>();
  const keep = (all: Resource[], earlier: ReleasedResource[], of: Change["of"], prefix = "") =>
    all.map((now) => {
      const was = earlier.find(({ key }) => key === now.key);
      if (!was || resources.has(now)) return resources.get(now) ?? now;
      const own = model.corrections.filter((one) => one.of === of && one.name === now.name && commits(released, one));
      const since = sinceResource(history, prefix + now.key, was, now, own, [was, now]);
      const resource = keepResource(since, was, now, corrector(now, own, released));
      resources.set(now, resource);
      for (const { attribute, setting } of since.overruled) overruling.add(`${now.key} ${attribute} ${setting}`);
      if (resource === now) return now;
      const changes = resourceChanges(resource, now, model.name, of);
      const served = (path: string) => [resource, now].flatMap((one) => servedBy(path, one.attributes) ?? [])[0];
      improvements.push(...improvementsOf(since.kept, changes, (change) => idOf(since, change, served)));
      return prefix ? { ...resource, remarks: [] } : resource;
    });
  const result: ProviderModel = {
    ...model,
    resources: keep(model.resources, released.resources, "resource"),
    ephemerals: keep(model.ephemerals, released.ephemerals, "ephemeral resource", "ephemeral."),
    actions: keep(model.actions, released.actions, "action", "action."),
  };

  const pairs = new Map(
    result.resources.flatMap((now) => {
      const was = released.resources.find(({ key }) => key === now.key);
      return was ? [[now.key, { was, now }] as const] : [];
    }),
  );
  const sources = new Map(released.dataSources.map((one) => [one.key, one]));
  result.dataSources = model.dataSources.map((now) => {
    const was = sources.get(now.key);
    if (!was) return now;
    const listed = [...pairs.values()].find(
      (pair) => pair.was.name === was.of || pair.now.finding.id === now.finding.of,
    );
    const isSame =
      history.isUnchanged(now.read.operation) &&
      (!listed || hasSameFields(listed.was.fromSettings, listed.now.decisions));
    const since = sinceRelease(history, now.key, was.fromSettings, now.decisions, isSame);
    const source = keepDataSource(since, was, now, was.of && listed?.now.name);
    for (const { attribute, setting } of since.overruled) overruling.add(`${now.key} ${attribute} ${setting}`);
    if (source === now) return now;
    const changes = dataSourceChanges(source, now, result, result);
    improvements.push(...improvementsOf(since.kept, changes, (change) => idOf(since, change)));
    return source;
  });

  for (const [key, differences] of kept) {
    const changes = changesOf(key, model, fresh.model);
    // A setting that the user's own settings overrule has kept nothing.
    if (changes.length > 0) improvements.push(...improvementsOf(differences, changes, () => key));
  }
  const questions = stillOpen(model.questions, pairs);
  return { api, overruling, model: { ...result, questions, improvements: mergeImprovements(improvements) } };
}

/** Says which changes to a resource's attributes end a harm. */
function corrector({ keys, attributes }: Resource, corrections: readonly Correction[], { runtime }: Snapshot) {
  const hasLostCall = corrections.some(({ role, attribute }) => !attribute && (role === "update" || role === "read"));
  // It is by this that the update was found to address the object.
  const isSentKey = (path: string) =>
    keys.includes(path) && attributes.some(({ name, is }) => name === path && is.has("Echoed"));
  return (path: string, setting: string): boolean =>
    hasLostCall ||
    (setting === "update" && isSentKey(path)) ||
    (setting === "immutable" && corrections.some(({ attribute }) => attribute === path)) ||
    (runtime === undefined && SAFEGUARDS.includes(setting));
}

function publishedIn({ schema: { resources, dataSources, ephemerals, actions }, names }: Release) {
  const isDeclared = ({ fromSettings = [] }: ReleasedResource) =>
    fromSettings.some(({ attribute, setting }) => attribute === undefined && setting === "create");
  const standalone = ephemerals.filter((one) => !one.delete && !isDeclared(one));
  const inputs = [...resources, ...ephemerals, ...actions].flatMap(({ attributes }) => attributes);
  const shared = [...inputs, ...dataSources.flatMap((one) => one.arguments)].filter(({ is }) => is.has("Shared"));
  return {
    names,
    declared: new Set(resources.filter(isDeclared).map(({ key }) => key)),
    ephemerals: new Map(standalone.flatMap(({ name, create }) => create.map(({ operation }) => [name, operation]))),
    shared: new Set(shared.map(({ name }) => name)),
  };
}

/** The improvement that a change belongs to: its attribute's or that of one around it, else the whole object's. */
function idOf({ id, kept }: Since, { attribute = "" }: Change, served?: (path: string) => string | undefined) {
  const names = (served?.(attribute) ?? attribute).split(".").filter((name) => name !== "*");
  const ids = names.map((_, at) => [id, ...names.slice(0, names.length - at)].join("."));
  return [...ids, id].find((one) => kept.some((difference) => difference.id === one)) ?? kept[0]?.id;
}

function changesOf(key: string, kept: ProviderModel, fresh: ProviderModel): Change[] {
  const find = <One extends Resource | DataSource>(all: One[]) => all.find((one) => one.key === key);
  const [resource, source] = [find(kept.resources), find(kept.dataSources)];
  if (resource) return resourceChanges(resource, find(fresh.resources), kept.name);
  return source ? dataSourceChanges(source, find(fresh.dataSources), kept, fresh) : [];
}
