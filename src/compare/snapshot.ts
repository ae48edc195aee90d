import type {
  DeclaredDataSource,
  DeclaredResource,
  OtherServer,
  ProviderModel,
  Route,
} from "../model/provider-model.js";
import { inputsIn } from "../model/tree.js";
import { takesDefaultLabels } from "../model/views.js";
import type { Decision } from "../shared/decision.js";

/** Rises when the runtime's defaults change in a way that asks something of a provider's users. */
export const RUNTIME = 2;

/** All that users of a release rely on, and enough to go on serving a part of it that leaves the spec. */
export interface Snapshot {
  name: string;
  /** Absent for the first. */
  runtime?: number;
  endpoint?: string;
  servers?: OtherServer[];
  routes?: Route[];
  /** The provider block's arguments that depend on the API. */
  settings: string[];
  resources: ReleasedResource[];
  dataSources: ReleasedDataSource[];
  ephemerals: ReleasedResource[];
  actions: ReleasedResource[];
  beta?: Snapshot;
}

/** A decision that an extension, the probe or `tfsmith.yaml` made, and no rule. */
export type ReleasedSetting = Pick<Decision, "attribute" | "setting" | "value">;

interface FromSettings {
  /** Absent when that is not known, as for a release of lock format 1. */
  fromSettings?: ReleasedSetting[];
}

export type ReleasedResource = DeclaredResource & FromSettings;
export type ReleasedDataSource = DeclaredDataSource & FromSettings;

export function snapshotOf(model: ProviderModel): Snapshot {
  const byKind = {
    Token: ["token_file"],
    Basic: ["username", "password"],
    Digest: ["username", "password"],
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
    servers: model.servers.length > 0 ? model.servers : undefined,
    routes: model.routes.length > 0 ? model.routes : undefined,
    settings: [
      ...new Set([
        ...credentials,
        ...model.servers.map(({ setting }) => setting),
        ...[...model.variables, ...model.shared].map(({ name }) => name),
        ...Object.entries(model.face?.arguments ?? {}).map(([own, { name = own }]) => name),
        ...inputsIn(model.face?.locals ?? []).map(({ path }) => path),
        ...(takesDefaultLabels(model) ? ["default_labels"] : []),
      ]),
    ].sort(),
    resources: [...model.resources.map(withSettings), ...model.retired.resources],
    dataSources: [...model.dataSources.map(withSettings), ...model.retired.dataSources],
    ephemerals: model.ephemerals.map(withSettings),
    actions: model.actions.map(withSettings),
    beta: model.beta && snapshotOf(model.beta),
  };
}

function withSettings<Built extends { decisions: readonly Decision[] }>(built: Built): Built & FromSettings {
  // Nobody chose an assumed `on_destroy`, and it gives way to a delete.
  const stated = built.decisions.filter(
    ({ by, setting }) => by !== "rule" && by !== "release" && !(by === "assumed" && setting === "on_destroy"),
  );
  return { ...built, fromSettings: stated.map(({ attribute, setting, value }) => ({ attribute, setting, value })) };
}
