// A setting is redundant if its attribute comes out the same without it, so that is tried.
import type { Configured, ConfiguredApi } from "../decide/configured.js";
import type { Reach, Source } from "../decide/field-usage.js";
import { merged } from "../decide/fields.js";
import { buildModel } from "../model/index.js";
import type { Attribute, DataSource, Names, ProviderModel, Resource } from "../model/provider-model.js";
import { InputError } from "../shared/errors.js";
import type { Setting } from "./rule.js";
import { sitesOf } from "./sites.js";

/** One setting at one field. */
export interface Use {
  owner: Resource | DataSource;
  path: string;
  reach: Reach;
  source: Source;
  setting: Setting;
}

/** The uses that change nothing. It builds once for each kind of setting, and only the objects that have it. */
export function withoutEffect(api: ConfiguredApi, model: ProviderModel, uses: readonly Use[]): Use[] {
  return [...new Set(uses.map(({ setting }) => setting))].flatMap((setting) => {
    const alike = uses.filter((use) => use.setting === setting);
    const [before, after] = [[], alike].map((omitted) => rebuild(api, model, alike, omitted));
    return before && after ? alike.filter((_, at) => before[at] === after[at]) : [];
  });
}

/** How the field of each use comes out, as text. */
function rebuild(api: ConfiguredApi, { names }: ProviderModel, uses: readonly Use[], omitted: readonly Use[]) {
  const keys = new Set(uses.map(({ owner }) => owner.key));
  // What is embedded in short depends on all the other objects.
  const isNeeded = ({ key }: Configured<unknown>) => keys.has(key) || uses[0]?.setting === "expand";
  const without = <Finding>(configured: Configured<Finding>): Configured<Finding> => {
    const own = new Map(omitted.filter(({ owner }) => owner.key === configured.key).map((use) => [use.path, use]));
    const field: typeof configured.field = (path, schemas) => {
      const use = own.get(path.join("."));
      return use ? settingsWithout(use) : configured.field(path, schemas);
    };
    return { ...configured, field };
  };
  try {
    const model = buildPart(
      api,
      names,
      api.resources.filter(isNeeded).map(without),
      api.dataSources.filter(isNeeded).map(without),
    );
    const built = new Map(
      [...new Set(uses.map(({ owner }) => owner))].map((owner) => {
        const twin = ("keys" in owner ? model.resources : model.dataSources).find(({ key }) => key === owner.key);
        return [owner, twin && { count: twin.attributes.length, sites: sitesOf(twin) }];
      }),
    );
    return uses.map(({ owner, path }, at) => {
      const { count, sites } = built.get(owner) ?? {};
      // A field that is flattened or left out shows in its fields, or in no attribute at all.
      const attributes =
        sites?.get(path) ?? [...(sites ?? [])].flatMap(([other, some]) => (other.startsWith(`${path}.`) ? some : []));
      return attributes.length > 0
        ? `${count} ${attributes.map(({ attribute }) => textOf(attribute))}`
        : `${at} ${omitted.length}`;
    });
  } catch (error) {
    // Another setting relies on this one.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function buildPart(
  all: ConfiguredApi,
  names: Names,
  resources: ConfiguredApi["resources"],
  dataSources: ConfiguredApi["dataSources"] = [],
) {
  const verbs = { ...all.verbs, actions: [], ephemerals: [] };
  // A setting may refer to a resource that is not among these.
  const leftOut = [...all.fieldUsage.leftOut, ...all.resources.flatMap(({ key, name }) => [key, name])];
  const fieldUsage = { ...all.fieldUsage, leftOut };
  return buildModel(
    { ...all, provider: { ...all.provider, shared: {} }, resources, dataSources, verbs, fieldUsage },
    { ...names, keys: {} },
  );
}

/** Whether a resource's update or delete would be used without `allow_unkeyed` too. */
export function isKeyed(api: ConfiguredApi, { names }: ProviderModel, key: string, role: "update" | "delete"): boolean {
  const resources = api.resources
    .filter((one) => one.key === key)
    .map((one) => {
      const settings = { ...one.settings, [role]: { ...one.settings[role], allow_unkeyed: false } };
      return { ...one, settings, statedAt: undefined };
    });
  const { corrections } = buildPart({ ...api, corrections: [] }, names, resources);
  return !corrections.some((one) => one.role === role && !one.attribute);
}

function settingsWithout({ reach, source, setting }: Use) {
  const { [setting]: _omitted, ...settings } = source.settings;
  const entries = reach.sources.filter(({ written }) => written !== undefined);
  return merged(
    reach.ofSchemas,
    entries.map((one) => (one === source ? { settings } : one)),
  );
}

function textOf(attribute: Attribute): string {
  return JSON.stringify(attribute, (key, value) =>
    key === "schemas"
      ? undefined
      : value instanceof Set
        ? [...value].sort()
        : typeof value === "bigint"
          ? `${value}`
          : value,
  );
}
