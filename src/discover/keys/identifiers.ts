import type { Operation, Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import { InputError } from "../../shared/errors.js";
import { flat, singularWords, stem } from "../../vocabulary/words.js";
import {
  answersWith,
  areAlike,
  fieldList,
  fieldNamed,
  fieldsOf,
  hasFields,
  isScalar,
  schemaAt,
  sharedFields,
} from "../bodies/fields.js";
import { dotted } from "../decisions.js";
import type { Ambiguity, Identifier, Place } from "../findings.js";
import type { AddressPart, Evidence } from "./evidence.js";
import { type Candidate, isGeneric, isIdLike, keyCandidates, Match, referenceIn, subjectOf } from "./keys.js";
import { nestedIdentifiers, nestedKeyInference } from "./nested.js";

export interface Resolved {
  part: AddressPart;
  identifier: Identifier;
  ambiguity?: Ambiguity;
}

/** Works out where each value comes from, and names it. */
export function resolveIdentifiers(parts: AddressPart[], evidence: Evidence): Resolved[] {
  const nested = nestedIdentifiers(parts, evidence);
  const resolved = parts.map((part): Resolved => {
    const identifier = nested.get(part);
    if (identifier) return { part, identifier };
    if (!evidence.creates.some((create) => part.uses.has(create)) && !part.sent)
      return fromFields(part, parts, evidence);
    return { part, identifier: part.stands === "parent" ? asParent(part, evidence) : asChosenKey(part, evidence) };
  });
  mergeSameFields(resolved);
  nameApart(resolved, evidence);
  return resolved;
}

/** The field that fills the last parameter of the object's address, unless that was stated or no field does. */
export function keyInference(resolved: Resolved[], known: Evidence): Inference<string> | undefined {
  const { shown, answered, sent } = known;
  const key = resolved.findLast(({ part }) => part.stands === "key");
  if (!key || key.part.stated || key.part.uses.size === 0) return undefined;
  const { part, identifier, ambiguity } = key;
  const nested = nestedKeyInference(part, identifier, known);
  if (nested) return nested;
  // A key that is sent under one name and returned under another is found by the second, and stated by the first.
  const field = dotted(identifier.returned ?? identifier.sent ?? []);
  const value = dotted(identifier.sent ?? []) || field;
  if (value === "") return undefined;
  const lists = [shown, answered, sent].map((object) => keyCandidates(part, object));
  const weighed = lists.find((list) => list.some(({ place }) => dotted(place) === field)) ?? [];
  const chosen = weighed.find(({ place }) => dotted(place) === field);
  const parameter = `{${part.name}}`;
  if (!chosen) {
    const evidence = `no field in the spec matches ${parameter}, and this is where APIs usually have it`;
    return { rule: "usual-key", value, confidence: "guess", evidence, pointer: part.schema.pointer };
  }
  const areIds = isIdLike(part.name) && isIdLike(field);
  const others = weighed.filter((other) => other !== chosen);
  return {
    rule: "key-by-name",
    value,
    confidence: (chosen.score >= Match.part || areIds) && !ambiguity ? "likely" : "guess",
    evidence: fitOf(chosen, parameter) + (value === field ? "" : `, and the create takes it as "${value}"`),
    pointer: chosen.schema.pointer,
    ...(others.length > 0 && {
      considered: others.map((other) => ({ value: dotted(other.place), evidence: fitOf(other, parameter) })),
    }),
  };
}

/** That no place in the create's answer is known to hold the key. */
export function soughtKeyInference(resolved: Resolved[], { creates: [create], read }: Evidence) {
  const part = resolved.find(({ identifier }) => identifier.isSought)?.part;
  return (
    part &&
    ({
      rule: "key-found-at-run-time",
      value: false,
      confidence: "likely",
      evidence: `the spec does not say where ${create.id} gives {${part.name}}, so the key is found at run time, and confirmed by ${read?.id}`,
      pointer: create.pointer,
    } satisfies Inference)
  );
}

function fitOf({ place, score }: Candidate, parameter: string): string {
  const field = `"${place.join(".")}"`;
  if (score >= Match.same) return `${field} has the same name as ${parameter}`;
  if (score >= Match.part) return `the name of ${field} resembles ${parameter}`;
  return `${field} is the kind of field that ${score >= Match.usual ? "usually fills" : "could fill"} ${parameter}`;
}

function identifierFor(part: AddressPart, rest: Pick<Identifier, "role"> & Partial<Identifier>): Identifier {
  const {
    role,
    name = part.name,
    schema = part.schema,
    description = part.description,
    sent,
    returned,
    updated,
  } = rest;
  return { name, schema, role, description, spansSegments: part.spansSegments || undefined, sent, returned, updated };
}

function candidates(part: AddressPart, object: Schema | undefined, least: number): Candidate[] {
  if (part.stated) {
    const schema = schemaAt(object, part.stated);
    return schema ? [{ place: part.stated, schema, score: Match.same }] : [];
  }
  if (part.stands === "parent") return [referenceIn(part, object)].filter((found) => found !== undefined);
  const found = keyCandidates(part, object);
  if (part.stands === "key") return found.filter(({ score }) => score >= least);
  // `{zone_id}` before the object's own key may be its `zone`.
  return found.filter(({ place, score }) => score >= Match.part || stem(place.join("_")) === subjectOf(part.name));
}

/** The request's field of the same name as one of these places, if it can be written. */
function writable(request: Schema | undefined, ...places: (Place | undefined)[]): string | undefined {
  for (const place of places) {
    const name = place?.length === 1 ? fieldNamed(request, place[0] as string) : undefined;
    const field = name !== undefined && fieldsOf(request).get(name);
    if (field && !field.readOnly && isScalar(field)) return name;
  }
  return undefined;
}

function asParent(part: AddressPart, evidence: Evidence): Identifier {
  const { creates, sent, shown, read } = evidence;
  if (part.field) {
    const given = writable(sent, [part.field]);
    return identifierFor(part, { role: "parent", returned: [part.field], sent: given ? [given] : undefined });
  }
  const reference = candidates(part, shown, Match.same)[0];
  const inEveryCreate = creates.every((create) => part.uses.has(create));
  const addressed = read !== undefined && part.uses.has(read);
  // With the parent in the read's path, an embedded copy of it tells nothing new. With several create paths,
  // a field does not tell which of them was taken.
  const useful = inEveryCreate && (reference?.place.length === 1 || !addressed);
  const returned = evidence.searched.includes(part)
    ? searchedPlace(part, evidence)
    : useful
      ? reference?.place
      : undefined;
  // What an association's body holds is the other end of the link, however it is named.
  const mayRepeat = inEveryCreate && evidence.kind !== "association";
  const repeated = mayRepeat ? writable(sent, candidates(part, sent, Match.same)[0]?.place) : undefined;
  return identifierFor(part, { role: "parent", returned, sent: repeated ? [repeated] : undefined });
}

/** A key that the user gives to the create, in its address or as the element of its list. */
function asChosenKey(part: AddressPart, evidence: Evidence): Identifier {
  const { kind, sent, shown, updated } = evidence;
  const isLink = kind === "association";
  const returned = evidence.searched.includes(part)
    ? searchedPlace(part, evidence)
    : isLink
      ? undefined
      : candidates(part, shown, Match.part)[0]?.place;
  const repeated = writable(sent, [part.name], isLink ? undefined : returned);
  const identifier = identifierFor(part, {
    role: "key",
    name: repeated || undefined,
    sent: part.sent ?? (repeated ? [repeated] : undefined),
    returned,
    updated: writable(updated, returned && [`new_${returned.join()}`], [part.name], isLink ? undefined : returned),
  });
  return part.end ? { ...identifier, end: part.end } : identifier;
}

function searchedPlace(part: AddressPart, { shown, read, answered, sent }: Evidence): Place {
  if (shown && isScalar(shown) && shown.type) return [];
  if (part.sent && part.sent.length > 1 && schemaAt(shown, part.sent)) return part.sent;
  // A field of the body is looked for under its own name: any other would be a guess at what it means.
  const isField = part.sent !== undefined && part.sent.length > 0;
  const least = isField ? Match.part : 45;
  const [found] = candidates({ ...part, stands: part.stands === "parent" ? "part" : part.stands }, shown, least);
  if (found) return found.place;
  if (!hasFields(shown)) {
    const [written] = [answered, sent].flatMap((object) => candidates(part, object, Match.part));
    if (written || isIdLike(part.name)) return written?.place ?? ["id"];
  }
  throw new InputError(`nothing in the list of ${read?.id} holds {${part.name}}, so the object cannot be found there`);
}

/** A key that is not in the create's address: it is sent in the body, or assigned by the server. */
function fromFields(part: AddressPart, parts: AddressPart[], evidence: Evidence): Resolved {
  const { creates, sent, answered, shown, updated, searched } = evidence;
  const parents = parts.filter((other) => other !== part && other.stands === "parent").map(({ noun }) => stem(noun));
  const options = candidates(part, hasFields(shown) ? shown : answered, Match.possible).filter(
    ({ place, score }) => score >= Match.part || !parents.includes(subjectOf(place.join("_"))),
  );
  const inRead = searched.includes(part) ? searchedPlace(part, evidence) : options[0]?.place;
  const given = sentPlace(part, inRead, evidence);
  let returned = inRead;
  let isSought = false;
  if (!given) {
    if (inRead?.length === 0) throw noKey(part, creates[0]);
    const told = toldBy(part, inRead, evidence);
    isSought = told.word !== "stated" && canConfirm(part, evidence);
    if (told.word === "none" && !(isSought && makesItem(evidence))) throw noKey(part, creates[0]);
    returned = told.returned;
  }

  const field = given?.length ? given : returned;
  // A link's `id` would be the member's, so the parameter's name says more.
  const isMemberId = evidence.kind === "association" && isGeneric(field?.join() ?? "") && !isGeneric(part.name);
  const own = field?.length === 1 && !isMemberId ? field.join() : undefined;
  const schema =
    (given && schemaAt(sent, given)) ?? (returned && (schemaAt(shown, returned) ?? schemaAt(answered, returned)));
  const identifier = identifierFor(part, {
    role: part.stands === "parent" && given ? "parent" : "key",
    name: own || undefined,
    schema: schema?.type && schema,
    description: (own && schema?.description) || part.description,
    sent: given,
    returned,
    updated: writable(updated, given && [`new_${given.join()}`], given, returned),
  });
  if (isSought) identifier.isSought = true;
  return { part, identifier, ambiguity: given ? undefined : closeCallAmong(options, part) };
}

/** Where a key that the server assigns is returned, and whether the spec states, implies or hides that the create tells it. */
function toldBy(
  part: AddressPart,
  inRead: Place | undefined,
  { creates: [create], answered, answersOther, shown, searched, hasResult, beside, mayBeJob }: Evidence,
): { word: "stated" | "implied" | "none"; returned?: Place } {
  if (answersOther) return { word: "none", returned: hasFields(shown) ? (inRead ?? part.stated) : part.stated };
  const toldAt = (returned: Place) => {
    const name = returned.join("_");
    const isDoubted = (beside?.has(name) && !part.stated) || (mayBeJob && !hasResult && isGeneric(name));
    return { word: isDoubted ? "implied" : "stated", returned } as const;
  };
  if (inRead && (hasResult || schemaAt(answered, inRead))) return toldAt(inRead);
  const [inAnswer] = searched.includes(part) ? [] : candidates(part, answered, Match.usual);
  if (inAnswer) return toldAt(inAnswer.place);
  if (!inRead && part.stands !== "key") return { word: "none" };

  const returned = inRead ?? part.stated;
  if (declaresLocation(create)) return { word: "stated", returned };
  if (hasFields(answered)) return { word: "none", returned };
  // Where the spec describes no answer, the usual one is the object with its id.
  if (returned || answered) return { word: "implied", returned: returned ?? ["id"] };
  return { word: answersWith(create, "201") ? "implied" : "none" };
}

/** Only a read that takes the key can show that it leads to what the create made. */
function canConfirm(part: AddressPart, { kind, read, searched }: Evidence): boolean {
  const isRead = read !== undefined && (part.uses.has(read) || searched.includes(part));
  return kind === "owned" && part.stands === "key" && isRead;
}

/** With no sign of a key in its answer, a POST is a create only if the item can be written and may show what was sent. */
function makesItem({ creates: [create], sent, shown, answered, searched, isWritten }: Evidence): boolean {
  if (!isWritten || sent?.format === "binary") return false;
  if (!sent) return hasFields(shown) && searched.length === 0;
  if (!hasFields(sent) || !hasFields(shown) || areAlike(answered, shown)) return true;
  const levels = [shown, ...fieldList(shown).map(({ schema }) => schema)];
  const isBatch = fieldList(sent).some(({ schema }) => hasFields(schema.items));
  return levels.some((level) => sharedFields(sent, level).length > 0) || (answersWith(create, "201") && !isBatch);
}

function sentPlace(
  part: AddressPart,
  returned: Place | undefined,
  { kind, sent, shown, answered, sendsKey }: Evidence,
): Place | undefined {
  if (sendsKey) return part.stands === "key" ? [] : undefined;
  const fields = fieldList(sent);
  const only = fields.length === 1 ? fields[0] : undefined;
  // A list of plain values holds what the one field of the create gave it.
  if (returned?.length === 0 && only && isScalar(only.schema)) return [only.name];
  // A reference is often described by the schema of its target, where the id is read-only.
  if (kind === "association" && returned?.join() === "id" && sent?.required.has("id")) return ["id"];
  // An argument that a read shows under its own name, such as `arn`, is not the create's `name`.
  const isShown = part.isArgument === true && flat(returned?.join() ?? "") === flat(part.name);
  const assigned = returned !== undefined && returned.length > 0 && (isShown || isIdLike(returned.join("_")));
  const forId = kind === "association" || !assigned ? Match.part : Match.same;
  const isAnswered = !returned && candidates(part, answered, Match.usual).length > 0;
  const least = assigned || isAnswered ? forId : returned?.length ? Match.usual : 45;
  const others = candidates(part, sent, least).filter(
    ({ place }) => (returned?.length ?? 0) < 2 || flat(place.join()) === flat(part.name),
  );
  const name = writable(
    sent,
    returned,
    others.find(({ place }) => assigned || !returned || !isIdLike(place.join()))?.place,
  );
  if (!name) return undefined;
  // One schema for both directions lists the id that the server assigns, without meaning that it can be chosen.
  const isEcho = [shown, answered].some((schema) => schema?.definition === sent?.definition) || flat(name) === "id";
  const isOptionalId = isIdLike(name) && !sent?.required.has(name) && !part.stated;
  return isOptionalId && isEcho && kind !== "association" ? undefined : [name];
}

function declaresLocation(create: Operation): boolean {
  return create.responses.some(({ headers }) => headers.includes("location"));
}

function noKey(part: AddressPart, create: Operation): InputError {
  return new InputError(
    `${create.id} neither takes nor returns a value for {${part.name}}, so the provider could not find the object again`,
  );
}

function closeCallAmong(options: Candidate[], part: AddressPart): Ambiguity | undefined {
  const [best] = options;
  const close = options.filter(({ score }) => best && best.score < Match.part && best.score - score <= 1);
  if (close.length < 2) return undefined;
  return {
    about: "key",
    options: close.map(({ place, schema }) => ({
      value: place.join("."),
      evidence: schema.description?.split("\n")[0] || `Its name and type would fit {${part.name}}.`,
    })),
  };
}

/** Two parameters that one field fills are one identifier. */
function mergeSameFields(resolved: Resolved[]): void {
  const byField = new Map<string, Resolved>();
  for (const each of resolved) {
    const { returned, role } = each.identifier;
    if (!returned || role !== "key") continue;
    const first = byField.get(returned.join("/"));
    if (first && [...each.part.uses.keys()].some((operation) => first.part.uses.has(operation))) {
      throw new InputError(
        `{${first.part.name}} and {${each.part.name}} cannot both come from "${returned.join(".")}"`,
      );
    }
    if (first) each.identifier = first.identifier;
    else byField.set(returned.join("/"), each);
  }
}

/** A parent's `{id}` is not the object's `id`: it is named after its collection. */
function nameApart(resolved: Resolved[], { sent, kind }: Evidence): void {
  const taken = new Set<string>();
  const done = new Set<Identifier>();
  const isKey = ({ identifier }: Resolved) => identifier.role === "key";
  for (const { part, identifier } of [...resolved.filter(isKey), ...resolved.filter((each) => !isKey(each))]) {
    if (done.has(identifier)) continue;
    done.add(identifier);
    const isParent = identifier.role === "parent";
    const namesake = isParent && !identifier.sent ? fieldNamed(sent, identifier.name) : undefined;
    const clashes =
      taken.has(flat(identifier.name)) || (namesake !== undefined && namesake !== identifier.returned?.join());
    const isBareLink = kind === "association" && identifier.name === "id" && !identifier.sent?.length;
    if (clashes || (isParent && isGeneric(identifier.name)) || isBareLink) {
      const qualifier = stem(identifier.name).startsWith(stem(part.noun)) ? ["parent"] : singularWords(part.noun);
      identifier.name = [...qualifier, identifier.name].join("_");
    }
    while (taken.has(flat(identifier.name))) identifier.name = `parent_${identifier.name}`;
    taken.add(flat(identifier.name));
  }
}
