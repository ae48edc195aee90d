// What the earlier stages need to know of a release, so that they lose nothing that it published.
import type { ReleasedResource, Snapshot } from "../compare/index.js";
import type { Released } from "../decide/configured.js";
import { descend } from "../model/tree.js";
import { keyOf } from "./calls.js";
import { callsOf } from "./requests.js";

export function publishedIn(released: Snapshot, names: ReadonlySet<string>): Omit<Released, "settings"> {
  const { resources, dataSources, ephemerals, actions } = released;
  const standalone = ephemerals.filter((one) => !one.delete && !isDeclared(one));
  const attributes = [
    ...[...resources, ...ephemerals, ...actions].flatMap((one) => one.attributes),
    ...dataSources.flatMap((one) => one.arguments),
  ];
  return {
    names,
    declared: new Set(resources.filter(isDeclared).map(({ key }) => key)),
    ephemerals: new Map(standalone.flatMap(({ name, create }) => create.map(({ operation }) => [name, operation]))),
    revocable: new Set(ephemerals.flatMap((one) => (one.delete ? one.name : []))),
    envelopes: new Map(resources.map((one) => [one.key, envelopesOf(one)])),
    keyFields: new Map(resources.map((one) => [one.key, keyOf(one).place])),
    attributeNames: new Map([...standalone, ...actions].flatMap(namesByOperation)),
    arguments: new Set(released.settings),
    shared: new Set(attributes.filter(({ is }) => is.has("Shared")).map(({ name }) => name)),
  };
}

function isDeclared({ fromSettings = [] }: ReleasedResource): boolean {
  return fromSettings.some(({ attribute, setting }) => attribute === undefined && setting === "create");
}

function namesByOperation({ create, attributes }: ReleasedResource) {
  const names = new Map(descend(attributes).map(({ id, name }) => [id, name]));
  return create.map(({ operation }) => [operation, names] as const);
}

function envelopesOf(resource: ReleasedResource) {
  return new Map(callsOf(resource).map(({ operation, wrap, unwrap }) => [operation, { wrap, unwrap }]));
}
