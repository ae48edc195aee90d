// Where the settings of a resource, and of its steps, take effect.

import { isDeepStrictEqual } from "node:util";
import { OTHERS } from "../config/config-schema.js";
import type { ConfigFile, ConfiguredApi, ResourceSettings, StepSettings } from "../decide/index.js";
import { attributeAt } from "../model/lookups.js";
import type { Call, DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import type { Purpose } from "../model/resources/calls.js";
import { settingOf } from "../model/resources/lookup.js";
import { isInput, isUpdatable } from "../model/tree.js";
import { isKeyed } from "./redundancy.js";
import type { Complaint } from "./rule.js";

type Found = [path: string[], kind: Complaint["kind"], why: string] | false | undefined;

export function objectComplaints(file: ConfigFile, api: ConfiguredApi, model: ProviderModel): Complaint[] {
  const entries = new Map(Object.entries(file.config.resources ?? {}));
  const ofSources = model.dataSources.flatMap((source) =>
    ofLookup(source, file.config.data_sources?.[source.key] ?? {}).flatMap((found) =>
      complaintOf(file, "data_sources", source, found),
    ),
  );
  const ofResources = model.resources.flatMap((resource) => {
    const settings = entries.get(resource.key);
    if (!settings) return [];
    const allowed = (["update", "delete"] as const).map(
      (role): Found =>
        !!(settings[role] || undefined)?.allow_unkeyed &&
        isKeyed(api, model, resource.key, role) && [
          [role, "allow_unkeyed"],
          "redundant",
          `has its own key in its ${role}`,
        ],
    );
    return [
      ...ofResource(resource, settings),
      ...ofCalls(resource, settings),
      ...ofLookup(resource, settings),
      ...ofSteps(resource, settings),
      ...allowed,
    ].flatMap((found) => complaintOf(file, "resources", resource, found));
  });
  return [...ofResources, ...ofSources];
}

function complaintOf(
  file: ConfigFile,
  section: string,
  { key, name }: Resource | DataSource,
  found: Found,
): Complaint[] {
  if (!found) return [];
  const [within, kind, why] = found;
  const path = [section, key, ...within];
  return [{ kind, where: file.where(path), why: `${key} ${why}`, owner: name, path }];
}

/** The fields and the calls of a lookup that are named and not used. */
function ofLookup(owner: Resource | DataSource, { lookup: stated }: Pick<ResourceSettings, "lookup">): Found[] {
  const { lookup, attributes, decisions } = owner;
  if (stated === undefined) return [];
  if (stated === false) {
    const isInferred = decisions.some(({ setting, inferred }) => setting === "lookup" && inferred);
    return [!isInferred && [["lookup"], "redundant", "has no lookup by default"]];
  }
  const needs =
    "A lookup needs a string or an integer that both a list and the read return, and that is neither a secret nor the key";
  if (!lookup) return [[["lookup"], "impossible", `cannot be looked up in that way. ${needs}`]];
  const unused = (part: "by" | "within") =>
    (stated[part] ?? []).map((name): Found => {
      const isUsed = lookup[part].some((path) => [path, attributeAt(attributes, path)?.path.join(".")].includes(name));
      return !isUsed && [["lookup", part], "impossible", `cannot be looked up by ${name}. ${needs}`];
    });
  const uncalled = (stated.using ?? []).map(
    (id): Found =>
      !settingOf(lookup).using.includes(id) && [
        ["lookup", "using"],
        "impossible",
        `is not found by ${id}. That has to be a GET that only reads, shows its key and needs no other values`,
      ],
  );
  return [...unused("by"), ...unused("within"), ...uncalled];
}

function ofResource(resource: Resource, settings: ResourceSettings): Found[] {
  const { kind, read, update, lists, attributes, keys } = resource;
  const { gone, status, timeouts, adopt_existing: adopts } = settings;
  const ownKeys = attributes.filter(({ name, is }) => keys.includes(name) && !is.has("Parent"));
  const unread = (path: string[], value: unknown): Found => !!value && !read && [path, "impossible", "has no read"];
  return [
    adopts && kind === "Singleton" && [["adopt_existing"], "redundant", "is a singleton, which always exists"],
    adopts === false &&
      kind === "Singleton" && [["adopt_existing"], "impossible", "is a singleton, which always exists"],
    adopts === false && kind !== "Singleton" && [["adopt_existing"], "redundant", "adopts nothing by default"],
    adopts &&
      kind !== "Singleton" &&
      lists.length === 0 &&
      !(read && ownKeys.every(isInput)) && [
        ["adopt_existing"],
        "impossible",
        `has no list, and ${read ? "a key that the server assigns" : "no read"}, so nothing shows that an object was there before`,
      ],
    unread(["gone", "field"], gone?.field),
    !resource.delete && unread(["gone", "statuses"], gone?.statuses?.length),
    unread(["status"], status),
    unread(["import_formats"], settings.import_formats?.length),
    unread(["timeouts", "read"], timeouts?.read),
    unread(["timeouts", "lag"], timeouts?.lag),
    /^(0+[a-z]+)+$/.test(timeouts?.lag ?? "") && [["timeouts", "lag"], "impossible", "needs some time, such as 1ms"],
    !!timeouts?.update && !isUpdatable(resource) && [["timeouts", "update"], "impossible", "has no update"],
    !!timeouts?.delete &&
      !resource.delete &&
      resource.onDestroy !== "Reset" && [["timeouts", "delete"], "impossible", "has no delete"],
    settings.immutable && !!settings.update && [["update"], "impossible", "is immutable, and so is never updated"],
    settings.immutable === false && update.length === 0 && [["immutable"], "impossible", "has no update"],
    settings.exclusive_set &&
      !resource.decisions.some(({ setting, inferred }) => setting === "exclusive_set" && inferred) && [
        ["exclusive_set"],
        "impossible",
        "is not an association that the API lists, or the name of its set is already in use",
      ],
    settings.iam === true && !resource.iam && [["iam"], "impossible", "is not an access policy with bindings"],
    settings.deletion_policy &&
      !resource.deletionPolicy &&
      !resource.iam && [
        ["deletion_policy"],
        "impossible",
        kind === "Singleton" ? "is a singleton, which is never deleted" : "has a field of that name",
      ],
    settings.key !== undefined &&
      ownKeys.length === 0 && [["key"], "impossible", "has no parameter in its path for a key to fill"],
  ];
}

/** The lists and the field updates that are named and not called. */
function ofCalls({ lists, operations, read }: Resource, settings: ResourceSettings): Found[] {
  const listed = [settings.list || []]
    .flat()
    .map(
      (id): Found =>
        !lists.some(({ operation }) => operation === id) && [
          ["list"],
          "impossible",
          read
            ? `is not listed by ${id}. A list is a GET that only reads, holds its keys and needs no other values`
            : "has no read",
        ],
    );
  const updates = Object.entries(settings.field_updates ?? {}).map(([id, step]): Found => {
    const path = ["field_updates", id];
    if (id === operations.update)
      return [path, "impossible", `has ${id} as its main update, whose settings are under "update"`];
    if (!step || id === OTHERS || operations.fieldUpdates.includes(id)) return undefined;
    return [
      path,
      "impossible",
      settings.immutable ? "is immutable, and so is never updated" : `has no field for ${id} to change`,
    ];
  });
  return [...listed, ...updates];
}

/** The steps that each setting is for, where it is not for all. */
const PURPOSES: Partial<Record<keyof StepSettings, Purpose[]>> = {
  unwrap: ["create", "read", "update"],
  match: ["read"],
  key_at: ["create"],
  mask: ["update"],
  sends: ["update"],
  job: ["create", "update", "delete"],
  status: ["create", "update"],
  allow_unkeyed: ["update", "delete"],
};

interface Step {
  purpose: Purpose;
  path: string[];
  settings: StepSettings;
  call: Call | undefined;
}

function ofSteps(resource: Resource, settings: ResourceSettings): Found[] {
  const creates = settings.create ?? [];
  const main = resource.update.find(({ operation }) => operation === resource.operations.update);
  const others = [
    ["read", settings.read, resource.read],
    ["update", settings.update, main],
    ["delete", settings.delete, resource.delete],
  ] as const;
  const steps: Step[] = [
    ...creates.map((one, at): Step => {
      const path = creates.length > 1 ? ["create", `${at}`] : ["create"];
      return { purpose: "create", path, settings: one, call: resource.create[at] };
    }),
    ...others.flatMap(([purpose, one, call]) => (one ? [{ purpose, path: [purpose], settings: one, call }] : [])),
    ...Object.entries(settings.field_updates ?? {}).flatMap(([id, one]): Step[] => {
      const call = resource.update.find(({ operation }) => operation === id);
      return one ? [{ purpose: "update", path: ["field_updates", id], settings: one, call }] : [];
    }),
  ];
  // A create that updates too has its settings in both roles.
  const [first] = creates;
  const roles: Step[] =
    first && !settings.update && main?.operation === resource.create[0]?.operation
      ? [...steps, { purpose: "update", path: [], settings: first, call: main }]
      : steps;

  return steps.flatMap((step) =>
    (Object.keys(step.settings) as (keyof StepSettings)[]).map((setting): Found => {
      const value = step.settings[setting];
      const why = step.call && (obstacleTo(setting, step) ?? obstacleToWait(setting, step.call, resource));
      // Steps that share an operation are often written once, with a YAML anchor.
      const isShared = roles.some(
        (other) =>
          other.call?.operation === step.call?.operation &&
          isDeepStrictEqual(other.settings[setting], value) &&
          other !== step &&
          !obstacleTo(setting, other),
      );
      return !!why && !isShared && [[...step.path, setting], value === false ? "redundant" : "impossible", why];
    }),
  );
}

/** The runtime's limit for a whole update. */
const USUAL_TIMEOUT = 20 * 60_000;

export function obstacleToWait(setting: string, { status, timeout }: Call, { read, timeouts }: Resource) {
  if (setting === "status" && status && !read) return "has no read";
  if (setting !== "timeout") return undefined;
  if (!timeout) return "needs some time for the call, such as 1ms";
  const isTooLong = timeout > (timeouts.update ?? USUAL_TIMEOUT);
  return isTooLong ? "has less time than that for a whole update. Raise timeouts.update too" : undefined;
}

function obstacleTo(setting: keyof StepSettings, { purpose, settings, call }: Step): string | undefined {
  const purposes = PURPOSES[setting];
  if (setting === "timeout" && purpose !== "update") return `has the limit for its ${purpose} in timeouts.${purpose}`;
  if (purposes && !purposes.includes(purpose)) return `uses ${setting} only in its ${purposes.join(" or ")}`;
  if (setting === "key_at" && !call?.findsKey) return "has no key that the server assigns and a read can confirm";
  const hasBody = call?.body !== undefined && call.method !== "GET" && call.method !== "HEAD";
  const needsBody = setting === "sends" || setting === "constants" || (setting === "wrap" && settings.wrap !== "");
  return needsBody && !hasBody ? `sends no body in its ${purpose}` : undefined;
}
