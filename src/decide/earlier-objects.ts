// A project keeps every resource and data source that it has, even one that the rules no longer find.
import type { ConfigFile } from "../config/parse-config.js";
import { findDataSources } from "../discover/data-sources.js";
import type { ApiObject, Discovery, FoundDataSource, Place, StepOutline } from "../discover/findings.js";
import { whyActs } from "../discover/hazards/acting.js";
import { describeObject } from "../discover/index.js";
import { manifestHolderOf } from "../discover/manifests.js";
import { routesOf } from "../discover/routes.js";
import { stepsOf } from "../discover/steps.js";
import type { Spec } from "../load/spec.js";
import type { Decision } from "../shared/decision.js";
import { InputError } from "../shared/errors.js";
import { shapeOf } from "../shared/path-shape.js";
import type { EarlierCalls, GivenNames, Released } from "./configured.js";
import { annotateObjects } from "./extensions/resources.js";
import { operationLike } from "./operations.js";

/** The findings with those that the project has and they lack, and the names that still stick. */
export function withEarlierObjects(
  spec: Spec,
  discovery: Discovery,
  file: ConfigFile,
  given: GivenNames,
  released: Released | undefined,
): { discovery: Discovery; given: GivenNames } {
  if (Object.keys(given.resources).length === 0) return { discovery, given };
  const ousted = discovery.objects.filter((object) => wasLink(object, file, given, released));
  const current = discovery.objects.filter((object) => !ousted.includes(object));
  const lost = lostObjects(spec, { ...discovery, objects: current }, file, given, released);
  const objects = [...current, ...lost];

  // Until its release, a data source gives way to a resource that reads the same and so offers it under the same name.
  const givesWay = (id: string, key: string) =>
    !released?.names.has(key) &&
    objects.some(({ name, read, withheld }) => name === key && !withheld && read?.operation.id === id && !read.match);
  const staying = Object.entries(given.dataSources).filter(([id, key]) => !givesWay(id, key));
  const found = new Set(discovery.dataSources.map(({ id }) => shapeOf(id)));
  const sources = staying.flatMap(([id, name]): FoundDataSource[] => {
    const operation = found.has(shapeOf(id)) ? undefined : operationLike(spec, id);
    const described = operation ? findDataSources(routesOf(spec), [operation], objects, () => false) : [];
    return described.map((one) => ({ ...one, name, acts: whyActs(spec, one.read.operation) }));
  });

  const used = new Set([...lost.flatMap(stepsOf), ...sources.map(({ read }) => read)].map((one) => one.operation.id));
  const isUnused = ({ operation }: { operation: string }) => !used.has(operation);
  return {
    discovery: {
      ...discovery,
      objects,
      dataSources: [...discovery.dataSources, ...sources],
      skipped: discovery.skipped.filter(isUnused),
      rejections: discovery.rejections.filter(isUnused),
      notes: [...discovery.notes, ...oustedNote(ousted.map(({ id }) => given.resources[id] ?? id))],
    },
    given: { ...given, dataSources: Object.fromEntries(staying) },
  };
}

/** A manifest that was released as an association has none of the attributes that would now address it. */
function wasLink(object: ApiObject, file: ConfigFile, given: GivenNames, released: Released | undefined): boolean {
  const key = Object.hasOwn(given.resources, object.id) ? given.resources[object.id] : undefined;
  if (key === undefined || !released?.names.has(key) || file.config.resources?.[key]?.kind === "owned") return false;
  return given.calls?.[key]?.kind === "association" && manifestHolderOf(object) !== undefined;
}

function oustedNote(keys: string[]): string[] {
  if (keys.length === 0) return [];
  return [
    "These stay as they were released, although they could now be managed by the name in their metadata: " +
      `${keys.join(", ")}. To have that, which is a breaking change, set the resource's kind to owned.`,
  ];
}

function lostObjects(spec: Spec, discovery: Discovery, file: ConfigFile, given: GivenNames, released?: Released) {
  const found = annotateObjects(spec, discovery.objects);
  const ids = new Set(found.map(({ id }) => shapeOf(id)));
  const known = new Set(Object.keys(given.resources).map(shapeOf));
  // One that is now found by another of its creates takes over the name.
  const heirs = discovery.objects.filter(({ id }) => !known.has(shapeOf(id))).flatMap(({ creates }) => creates);
  for (const { operation } of heirs) ids.add(shapeOf(operation.id));

  return Object.entries(given.resources).flatMap(([id, key]) => {
    const calls = given.calls && Object.hasOwn(given.calls, key) ? given.calls[key] : undefined;
    // What a setting made an object of goes with that setting.
    const isDeclared = !operationLike(spec, id) || released?.declared.has(key) || file.config.objects?.[id] === false;
    if (!calls || isDeclared || ids.has(shapeOf(id))) return [];
    // The less is taken from the release, the more the object follows its spec.
    const [envelopes, keyField] = [released?.envelopes.get(key), released?.keyFields.get(key)];
    return (
      objectFrom(spec, key, calls) ??
      objectFrom(spec, key, calls, envelopes) ??
      objectFrom(spec, key, calls, envelopes, keyField) ??
      []
    );
  });
}

/** Nothing where the spec no longer has all of the calls, or they no longer fit together. */
function objectFrom(
  spec: Spec,
  name: string,
  calls: EarlierCalls,
  envelopes?: ReadonlyMap<string, Partial<StepOutline>>,
  key?: Place,
): ApiObject | undefined {
  const { kind, creates, read, update, fieldUpdates, delete: remove } = calls;
  const steps = (...ids: (string | undefined)[]) =>
    ids
      .flatMap((id) => (id === undefined ? [] : (operationLike(spec, id) ?? [])))
      .map((operation) => ({ ...envelopes?.get(operation.id), operation }));
  const all = [...creates, read, update, ...fieldUpdates, remove].filter((id) => id !== undefined);
  const [first, ...others] = steps(...creates);
  if (!first || steps(...all).length < all.length) return undefined;
  try {
    const object = describeObject(spec, {
      name,
      kind,
      key,
      creates: [first, ...others],
      read: steps(read)[0],
      update: steps(update)[0],
      fieldUpdates: steps(...fieldUpdates),
      delete: steps(remove)[0],
    });
    const decisions = (["read", "update", "delete"] as const).map(
      (setting): Decision => ({ setting, value: object[setting]?.operation.id ?? false, by: "release" }),
    );
    const create: Decision = { setting: "create", value: object.id, by: "release" };
    return { ...object, decisions: [create, ...decisions, ...object.decisions] };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
