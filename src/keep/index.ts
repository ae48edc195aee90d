// A released provider keeps its calls, its keys and the behaviour of its attributes when the rules change.
import { type Change, dataSourceChanges, resourceChanges, type Snapshot } from "../compare/index.js";
import type { Released } from "../decide/configured.js";
import type { ProviderModel } from "../model/provider-model.js";
import { keepDataSources } from "./data-source.js";
import { improvementsOf, mergeImprovements } from "./improvements.js";
import { keepLookups } from "./lookups.js";
import { publishedIn } from "./published.js";
import { stillOpen } from "./questions.js";
import { type Build, type Built, withReleasedCalls } from "./rebuild.js";
import { keepResources } from "./resource.js";
import type { ReleaseHistory } from "./since.js";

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
  { schema: released, names, history }: Release,
): Built & { overruling: ReadonlySet<string> } {
  const published = publishedIn(released, names);
  const build: Build = (settings) => buildWith({ ...published, settings });
  const fresh = build(new Map());
  const { api, model, kept } = withReleasedCalls(build, fresh, released, history);
  const ofCalls = [...kept].flatMap(([key, differences]) => {
    const changes = changesOf(key, model, fresh.model);
    // A setting that the user's own settings overrule has kept nothing.
    return changes.length > 0 ? improvementsOf(differences, changes, () => key) : [];
  });

  const resources = keepResources(model, released, history);
  const sources = keepDataSources(resources.model, released, history);
  const outcomes = [...resources.outcomes, ...sources.outcomes];
  const ofResources = keepLookups(sources.model.resources, released.resources, model.spec, history, (was, now) =>
    resourceChanges(was, now, model.name),
  );
  const ofSources = keepLookups(sources.model.dataSources, released.dataSources, model.spec, history, (was, now) =>
    dataSourceChanges(was, now, model, model),
  );
  const offers = [...outcomes, ofResources, ofSources].flatMap(({ improvements }) => improvements);
  return {
    api,
    overruling: new Set(outcomes.flatMap(({ overruling }) => overruling)),
    model: {
      ...sources.model,
      resources: ofResources.kept,
      dataSources: ofSources.kept,
      // An ephemeral resource may be one of the resources, and then stays so.
      ephemerals: sources.model.ephemerals.map((one) => ofResources.kept[sources.model.resources.indexOf(one)] ?? one),
      questions: stillOpen(model.questions, released.resources, sources.model.resources),
      improvements: mergeImprovements([...offers, ...ofCalls]),
    },
  };
}

function changesOf(key: string, kept: ProviderModel, fresh: ProviderModel): Change[] {
  const find = <One extends { key: string }>(all: One[]) => all.find((one) => one.key === key);
  const [resource, source] = [find(kept.resources), find(kept.dataSources)];
  if (resource) return resourceChanges(resource, find(fresh.resources), kept.name);
  return source ? dataSourceChanges(source, find(fresh.dataSources), kept, fresh) : [];
}
