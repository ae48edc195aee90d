// The reads that belong to a provider's resources: the list of each, and the catalogues that their inputs refer to.

import { fieldList, fieldNamed, isScalar } from "../discover/bodies/fields.js";
import type { ApiObject, FoundDataSource } from "../discover/findings.js";
import { hasKeyInArguments, procedureOf, readsByPost } from "../discover/procedures.js";
import {
  append,
  collectionOf,
  endsInParameter,
  inAnyVersion,
  isFixed,
  nounOf,
  type Segment,
  segmentsOf,
  shapeOf,
  startsWith,
  variantOf,
  withoutSpelledCreate,
} from "../discover/routes.js";
import type { Schema } from "../load/spec.js";
import type { Inference } from "../shared/decision.js";
import { memoize } from "../shared/memoize.js";
import { isPlural, setOf, singulars, stem } from "../vocabulary/words.js";

export interface Managed {
  name: string;
  object: ApiObject;
}

/** An input, by the noun that it is named after. */
interface Reference extends Managed {
  input: string;
}

const KEY_WORDS = setOf("id uuid uid sid slug name key code");
const PEOPLE = setOf("username login owner assignee reviewer member");
/** An input with one of these names picks a kind of occurrence or holds a text, and names nothing from a list. */
const NO_CATALOGUES = setOf(`action activity alert comment config configuration content data detail event file history
  info item job key log message metadata metric notification operation option result run setting state status task time token value`);
const DEEPEST = 3;

/** For each read that belongs to the resources, why it does. Its value is that of the setting `exclude`. */
export function relatedReads(
  resources: readonly Managed[],
  reads: readonly FoundDataSource[],
): Map<FoundDataSource, Inference<false>> {
  const related = new Map<FoundDataSource, Inference<false>>();
  const take = (read: FoundDataSource | undefined, rule: string, evidence: string) => {
    if (read && !related.has(read))
      related.set(read, { rule, value: false, confidence: "likely", evidence, pointer: read.read.operation.pointer });
  };
  const byAddress = new Map<string, FoundDataSource[]>();
  const byObject = new Map<string, FoundDataSource[]>();
  for (const read of reads) {
    append(byAddress, addressOf(pathOf(read)), read);
    if (read.of) append(byObject, read.of, read);
  }
  for (const { name, object } of resources)
    take(listOf(object, byAddress, byObject.get(object.id) ?? []), "list-of-resource", `it lists ${name}`);

  const references = referencesIn(resources);
  const parents = parentsOf(resources);
  const owned = resources.map(({ object }) => object).filter(({ kind }) => kind === "owned");
  const homes = new Set(owned.flatMap(homesOf));
  const nouns = new Set(owned.map(({ creates }) => stem(nounOf(segmentsOf(creates[0].operation)))));
  const ids = new Set(owned.map(({ id }) => id));
  for (const [address, { list, item, collection }] of collectionsIn(reads)) {
    if (homes.has(address) || ids.has(list?.of ?? "")) continue;
    const noun = stem(nounOf(collection));
    const isCollection = list
      ? item !== undefined || isPlural(nounOf(collection)) || isCalledByName(list)
      : noun === "user";
    // An input that is named after a resource means that resource, unless the API has such a list for everyone too.
    const isFree = !nouns.has(noun) || collection.every(isFixed);
    const named = isCollection && isFree ? references.get(noun) : undefined;
    const user = parents.get(address) ?? named?.find(({ object }) => reaches(object, collection, !nouns.has(noun)));
    for (const read of user ? [list, item] : [])
      take(read, "catalogue", `the argument ${user?.input} of ${user?.name} refers to what it reads`);
  }
  return related;
}

/** The reads of a whole collection and of one of its items, by address. Of two versions, a deprecated one loses. */
function collectionsIn(reads: readonly FoundDataSource[]) {
  const collections = new Map<string, { collection: Segment[]; list?: FoundDataSource; item?: FoundDataSource }>();
  for (const read of reads.toSorted((a, b) => Number(isDeprecated(a)) - Number(isDeprecated(b)))) {
    const path = pathOf(read);
    const collection = collectionOf(path);
    const entry = collections.get(addressOf(collection)) ?? { collection };
    if (read.isList && !endsInParameter(path)) entry.list ??= read;
    else if (!read.isList && endsInParameter(path)) entry.item ??= read;
    else continue;
    collections.set(addressOf(collection), entry);
  }
  return collections;
}

const isDeprecated = ({ read }: FoundDataSource) => read.operation.deprecated;
const isCalledByName = ({ read }: FoundDataSource) => readsByPost(read.operation);
const addressOf = (segments: readonly Segment[]) => shapeOf(inAnyVersion(segments));

/** Its path, without a last word that only says that it lists. */
function pathOf(source: FoundDataSource): readonly Segment[] {
  const { operation } = source.read;
  const path = (isCalledByName(source) && procedureOf(operation)?.home) || segmentsOf(operation);
  return path.length > 1 && /^(list|all)$/.test(path.at(-1)?.shape ?? "") ? path.slice(0, -1) : path;
}

/** The addresses at which a list of the object would be. */
function homesOf({ creates, read, delete: remove }: ApiObject): string[] {
  const paths = [...creates, read, remove].flatMap((step) => (step ? [segmentsOf(step.operation)] : []));
  return paths.map((path) => addressOf(withoutSpelledCreate(collectionOf(path))));
}

/** One list for each resource: where it is created, if it has several. */
function listOf(
  object: ApiObject,
  byAddress: ReadonlyMap<string, FoundDataSource[]>,
  own: readonly FoundDataSource[],
): FoundDataSource | undefined {
  const searched = object.read?.match ? object.read.operation : undefined;
  if (object.kind === "singleton" && !searched) return undefined;
  const variant = variantOf(object.creates[0].operation);
  const homes = hasKeyInArguments(object) && own.length > 0 ? [] : homesOf(object);
  const near = [...homes, ...(searched ? [addressOf(segmentsOf(searched))] : [])]
    .flatMap((home) => byAddress.get(home) ?? [])
    .filter(({ isList, read }) => isList && ["", variant].includes(variantOf(read.operation)));
  return near.find((list) => own.includes(list)) ?? own[0] ?? near[0];
}

/** The collections that hold the resources' parents. */
function parentsOf(resources: readonly Managed[]): Map<string, Reference> {
  const parents = new Map<string, Reference>();
  for (const resource of resources) {
    const [{ operation, bindings }] = resource.object.creates;
    const path = segmentsOf(operation);
    for (const [at, { parameters }] of collectionOf(path).entries()) {
      const [parameter] = parameters;
      const address = addressOf(path.slice(0, at));
      if (parameter && !parents.has(address))
        parents.set(address, { ...resource, input: bindings.get(parameter) ?? parameter });
    }
  }
  return parents;
}

function referencesIn(resources: readonly Managed[]): Map<string, Reference[]> {
  const references = new Map<string, Reference[]>();
  for (const resource of resources) {
    const { creates, update, fieldUpdates, identifiers, kind } = resource.object;
    const note = (input: string) => {
      for (const noun of nounsIn(input)) append(references, noun, { ...resource, input });
    };
    const visited = new Set<string>();
    const visit = (schema: Schema | undefined, depth: number) => {
      if (!schema || depth > DEEPEST || visited.has(schema.definition)) return;
      visited.add(schema.definition);
      for (const { name, schema: field } of fieldList(schema)) {
        const value = field.items ?? field;
        if (field.readOnly || value.type === "boolean") continue;
        if (isScalar(value) || fieldNamed(value, "id")) note(name);
        if (!isScalar(value)) visit(value, depth + 1);
      }
    };
    for (const step of [...creates, update, ...fieldUpdates]) visit(step?.request?.schema, 1);
    // A link's key is that of something else.
    for (const { name, role } of identifiers) if (role === "key" && kind === "association") note(name);
  }
  return references;
}

/** `backup_region_ids` may hold the keys of backup regions, or of regions. */
const nounsIn = memoize((input): readonly string[] => {
  const all = singulars(input);
  const isKeyed = KEY_WORDS.has(all.at(-1) ?? "");
  const subject = isKeyed ? all.slice(0, -1) : all;
  const endings = subject.map((_, at) => subject.slice(at).join(""));
  // Without a word for a key, `content_type` is no type from a list of types.
  const nouns = isKeyed ? [all.join(""), ...endings] : endings.slice(0, Math.max(endings.length - 1, 1));
  return nouns.map((noun) => (PEOPLE.has(noun) ? "user" : noun)).filter((noun) => !NO_CATALOGUES.has(noun));
});

/** The catalogue lies beside the object or above it. One with a name of several words may be in a group of its own. */
function reaches({ creates }: ApiObject, collection: readonly Segment[], isUnique: boolean): boolean {
  const above = collection.slice(0, -1);
  const isDistinct = isUnique && singulars(nounOf(collection)).length > 1;
  const scope = isDistinct ? above.slice(0, above.findLastIndex((segment) => !isFixed(segment)) + 1) : above;
  return creates.some(({ operation }) => startsWith(segmentsOf(operation), scope));
}
