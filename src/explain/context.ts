import type { ConfigFile } from "../config/parse-config.js";
import { operationById } from "../decide/operations.js";
import { variantNamed } from "../discover/setters/variants.js";
import type { Operation } from "../load/spec.js";
import type {
  DataSource,
  DeclaredDataSource,
  DeclaredResource,
  ProviderModel,
  Resource,
} from "../model/provider-model.js";
import type { Sighting } from "../shared/decision.js";

export interface Context {
  model: ProviderModel;
  /** `file:line` for a pointer into the spec. Without it no places are given, which saves parsing the spec again. */
  placeOf?(pointer: string): string;
  /** `tfsmith.yaml` as it is on disk. The model's has the answers to open questions too, which move its lines. */
  saved?: ConfigFile;
  /** What the probe saw, by a resource's key. */
  sightings?: ReadonlyMap<string, readonly Sighting[]>;
}

/** One that has left the spec is served as it was released, and has no finding and no decisions. */
export type AnyResource = DeclaredResource & Partial<Pick<Resource, "finding" | "decisions">>;
export type AnyDataSource = DeclaredDataSource & Partial<Pick<DataSource, "finding" | "decisions">>;

export const resourcesOf = ({ resources, retired }: ProviderModel): AnyResource[] => [
  ...resources,
  ...retired.resources,
];

export const dataSourcesOf = ({ dataSources, retired }: ProviderModel): AnyDataSource[] => [
  ...dataSources,
  ...retired.dataSources,
];

export function operationIn(model: ProviderModel, id: string | undefined): Operation | undefined {
  const find = (one: string) => operationById(model.spec, one);
  return find(id ?? "") ?? variantNamed(find, id ?? "");
}

/** The keys of an object's section in `tfsmith.yaml`. The resources that are made of one access policy share theirs. */
export function sectionOf({ names }: ProviderModel, owner: AnyResource | AnyDataSource): [string, string] {
  return "keys" in owner
    ? ["resources", names.resources[owner.finding?.id ?? ""] ?? owner.key]
    : ["data_sources", owner.key];
}
