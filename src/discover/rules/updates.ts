import type { Operation, Schema } from "../../load/spec.js";
import { flat, startsWithVerb, stem, words } from "../../vocabulary/words.js";
import { objectSentBy } from "../bodies/envelopes.js";
import { fieldNamed, fieldsOf, hasFields, isScalar, requestOf, sharedFields } from "../bodies/fields.js";
import type { Ambiguity } from "../findings.js";
import { obstacleTo } from "../obstacles.js";
import { purposeOf } from "../purpose.js";
import { isFixed, nounOf, type Route, type Routes, segmentsOf } from "../routes.js";

export interface UpdateChoice {
  update?: Operation;
  ambiguity?: Ambiguity;
}

export const saysCreate = (operation: Operation): boolean =>
  /\b(creat|add|upsert|insert|register)/.test(purposeOf(operation));
export const saysUpdate = (operation: Operation): boolean =>
  /\b(updat|edit|modif|chang|replac|sets?\b|patch|configur|sav|upsert)/.test(purposeOf(operation));

/** Of the calls that might update an object, the one that changes the most of it. `object` is how it reads. */
export function chooseUpdate(candidates: (Operation | undefined)[], object: Schema | undefined): UpdateChoice {
  const usable = candidates.filter(
    (operation): operation is Operation => !!operation && !!requestOf(operation) && !obstacleTo(operation),
  );
  const weighed = usable.flatMap((operation) => {
    const body = objectSentBy(operation, object)?.schema;
    const isPatchList = requestOf(operation)?.encoding === "json-patch";
    const fields = sharedFields(isPatchList ? object : body, object);
    if (body?.items && !isPatchList) return [];
    // POST on an item is as often a verb as an update.
    if (operation.method === "POST" && !saysUpdate(operation)) {
      if (startsWithVerb(purposeOf(operation)) || fields.length * 2 < Math.max(fieldsOf(body).size, 1)) return [];
    }
    return [{ operation, fields, doubts: usable.length > 1 ? doubtsAbout(operation, body) : 0 }];
  });
  const isPatch = ({ operation }: { operation: Operation }) => Number(operation.method === "PATCH");
  const [best, next] = weighed.sort(
    (a, b) => a.doubts - b.doubts || b.fields.length - a.fields.length || isPatch(b) - isPatch(a),
  );
  if (!best || !next) return { update: best?.operation };
  const lost = next.fields.filter((name) => !best.fields.includes(name));
  if (next.doubts > best.doubts || lost.length * 2 <= best.fields.length) return { update: best.operation };
  const options = [best, next].map(({ operation, fields }) => ({
    value: operation.id,
    evidence: `It changes ${fields.join(", ")}.`,
  }));
  return { update: best.operation, ambiguity: { about: "update", options } };
}

function doubtsAbout(update: Operation, body: Schema | undefined): number {
  return [
    update.deprecated,
    changesOnlyAList(update, body),
    update.method === "PUT" && saysCreate(update) && !saysUpdate(update),
    update.method === "POST",
    requestOf(update)?.encoding === "json-patch",
  ].filter(Boolean).length;
}

/** Its summary speaks of one of the object's lists, and not of the object. */
function changesOnlyAList(operation: Operation, body: Schema | undefined): boolean {
  const purpose = words(purposeOf(operation)).map(stem).join("");
  if (purpose.includes(stem(nounOf(segmentsOf(operation))))) return false;
  return [...fieldsOf(body)].some(([name, field]) => hasFields(field.items) && purpose.includes(stem(name)));
}

/** Calls below an item, such as `change_ttl`, whose whole body is fields of the object that the main update lacks. */
export function fieldUpdatesOf(
  routes: Routes,
  item: Route,
  object: Schema | undefined,
  update?: Operation,
): Operation[] {
  const covered = new Set([...fieldsOf(objectSentBy(update, object)?.schema).keys()].map(flat));
  const found: Operation[] = [];
  for (const { segments, methods } of routes.below(item.segments)) {
    const rest = segments.slice(item.segments.length);
    const operation = methods.get("PUT") ?? methods.get("PATCH") ?? methods.get("POST");
    if (!operation || methods.size > 1 || operation.deprecated || obstacleTo(operation) || !rest.every(isFixed))
      continue;
    if (rest.length === 2 && rest[0]?.shape !== "actions") continue;
    const name = rest.at(-1)?.shape ?? "";
    const setsField = /^(change|set|update|rename|resize|move)$/.test(words(name)[0] ?? "");
    if (!setsField && (operation.method === "POST" || !saysUpdate(operation))) continue;
    const fields = [...fieldsOf(requestOf(operation)?.schema)];
    const isPlain = ([field, schema]: [string, Schema]) => {
      const meant = name === "rename" ? field.replace(/^new_?/i, "") : field;
      const own = covered.has(flat(meant)) ? undefined : fieldsOf(object).get(fieldNamed(object, meant) ?? "");
      return own && (isScalar(own) ? isScalar(schema) : own.type === schema.type);
    };
    if (fields.length === 0 || !fields.every(isPlain)) continue;
    for (const [field] of fields) covered.add(flat(field));
    found.push(operation);
  }
  // A rename moves the object, so it comes after the calls that need its old address.
  const isRename = (operation: Operation) => Number(nounOf(segmentsOf(operation)) === "rename");
  return found.sort((a, b) => isRename(a) - isRename(b));
}
