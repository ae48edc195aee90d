import type { Attribute, DeclaredDataSource, DeclaredResource, ProviderModel } from "../model/provider-model.js";
import { takesDefaultLabels } from "../model/views.js";

/** Rises when the runtime's defaults change in a way that asks something of a provider's users. */
export const RUNTIME = 2;

/** All that users of a release rely on, and enough to go on serving a part of it that leaves the spec. */
export interface Snapshot {
  name: string;
  /** Absent for the first. */
  runtime?: number;
  endpoint?: string;
  /** The provider block's arguments that depend on the API. */
  settings: string[];
  resources: DeclaredResource[];
  dataSources: DeclaredDataSource[];
  ephemerals: DeclaredResource[];
  actions: DeclaredResource[];
  beta?: Snapshot;
}

export function snapshotOf(model: ProviderModel): Snapshot {
  const byKind = {
    Token: ["token_file"],
    Basic: ["username", "password"],
    OAuth2: ["username", "password", "client_id"],
  };
  const credentials = model.auth.flatMap((one) => [
    ...byKind[one.kind],
    ...(one.kind === "Token" ? [one.setting] : []),
  ]);
  return {
    name: model.name,
    runtime: RUNTIME,
    endpoint: model.endpoint,
    settings: [
      ...new Set([
        ...credentials,
        ...[...model.variables, ...model.shared].map(({ name }) => name),
        ...(takesDefaultLabels(model) ? ["default_labels"] : []),
      ]),
    ].sort(),
    resources: [...model.resources, ...model.retired.resources],
    dataSources: [...model.dataSources, ...model.retired.dataSources],
    ephemerals: model.ephemerals,
    actions: model.actions,
    beta: model.beta && snapshotOf(model.beta),
  };
}

/** A snapshot as JSON, without what only the docs and the tests use. */
export function storeSnapshot({ resources, dataSources, ephemerals, actions, beta, ...provider }: Snapshot): object {
  const store = (attribute: Attribute): object => {
    const { schemas: _schemas, doc: _doc, path: _path, is, attributes, elem, ...rest } = attribute;
    return {
      ...rest,
      is: [...is].sort(),
      attributes: attributes.length > 0 ? attributes.map(store) : undefined,
      elem: elem && store(elem),
    };
  };
  const omitted = { finding: undefined, decisions: undefined, remarks: undefined };
  const storeResource = (one: DeclaredResource) => ({ ...one, ...omitted, attributes: one.attributes.map(store) });
  return {
    ...provider,
    ephemerals: ephemerals.map(storeResource),
    actions: actions.map(storeResource),
    beta: beta && storeSnapshot(beta),
    resources: resources.map(storeResource),
    dataSources: dataSources.map((one) => ({
      ...one,
      ...omitted,
      arguments: one.arguments.map(store),
      attributes: one.attributes.map(store),
    })),
  };
}

export function reviveSnapshot(stored: Snapshot): Snapshot {
  const revive = (attribute: Attribute): Attribute => ({
    ...attribute,
    path: [attribute.name],
    schemas: {},
    is: new Set(attribute.is),
    attributes: (attribute.attributes ?? []).map(revive),
    elem: attribute.elem && revive(attribute.elem),
  });
  const reviveResource = (one: DeclaredResource) => ({ ...one, remarks: [], attributes: one.attributes.map(revive) });
  return {
    ...stored,
    ephemerals: stored.ephemerals.map(reviveResource),
    actions: stored.actions.map(reviveResource),
    beta: stored.beta && reviveSnapshot(stored.beta),
    resources: stored.resources.map(reviveResource),
    dataSources: stored.dataSources.map((one) => ({
      ...one,
      remarks: [],
      arguments: one.arguments.map(revive),
      attributes: one.attributes.map(revive),
    })),
  };
}
