import type { Operation, Schema } from "../../load/spec.js";
import { startsWithVerb, stem, words } from "../../vocabulary/words.js";
import { objectSentBy } from "../bodies/envelopes.js";
import { fieldsOf, hasFields, requestOf, sharedFields } from "../bodies/fields.js";
import { takesOneFile } from "../bodies/media.js";
import { patchIn, patchInference } from "../bodies/patches.js";
import type { Ambiguity } from "../findings.js";
import { obstacleTo } from "../obstacles.js";
import { purposeOf } from "../purpose.js";
import { nounOf, segmentsOf } from "../routes.js";
import { type PassedOver, reject } from "./rule.js";

export interface UpdateChoice {
  update?: Operation;
  ambiguity?: Ambiguity;
  updateEvidence?: string;
  otherUpdates: PassedOver[];
}

export const saysCreate = (operation: Operation): boolean =>
  /\b(creat|add|upsert|insert|register)/.test(purposeOf(operation));
export const saysUpdate = (operation: Operation): boolean =>
  /\b(updat|edit|modif|chang|replac|sets?\b|patch|configur|sav|upsert)/.test(purposeOf(operation));

interface Weighed {
  operation: Operation;
  /** The object's fields that it changes. */
  fields: string[];
  /** How many of the create's fields it takes, which a read need not show. */
  inputs: number;
  doubts: string[];
}

/** Of the calls that might update an object, the one that changes the most of it. `object` is how it reads. */
export function chooseUpdate(
  candidates: (Operation | undefined)[],
  object: Schema | undefined,
  create?: Operation,
): UpdateChoice {
  const otherUpdates: PassedOver[] = [];
  const weighed: Weighed[] = [];
  for (const operation of candidates) {
    if (!operation) continue;
    const body = objectSentBy(operation, object)?.schema;
    const fields = sharedFields(patchIn(operation) ? object : body, object);
    const why = whyUnlikeCreate(operation, create) ?? whyNoUpdate(operation, body, fields);
    if (why) otherUpdates.push(reject(operation, why));
    else {
      const inputs = sharedFields(body, objectSentBy(create, object)?.schema).length;
      weighed.push({ operation, fields, inputs, doubts: doubtsAbout(operation, body) });
    }
  }
  const isPatch = ({ operation }: Weighed) => Number(operation.method === "PATCH");
  const [best, ...rest] = weighed.sort(
    (a, b) =>
      a.doubts.length - b.doubts.length ||
      b.fields.length - a.fields.length ||
      b.inputs - a.inputs ||
      isPatch(b) - isPatch(a),
  );
  if (!best) return { otherUpdates };
  const { operation: update, fields } = best;
  const takes = fields.length > 0 ? `${fields.length} of its fields` : "a body";
  const others = rest.filter(({ operation }) => operation !== update);
  const choice = {
    update,
    updateEvidence: `it is a ${update.method} to the object that takes ${takes}`,
    otherUpdates: [...others.map((other) => reject(other.operation, whyWorse(other, best))), ...otherUpdates],
  };
  const [next] = rest;
  if (!next) return choice;
  const lost = next.fields.filter((name) => !fields.includes(name));
  if (next.doubts.length > best.doubts.length || lost.length * 2 <= fields.length) return choice;
  const options = [best, next].map(({ operation, fields }) => ({
    value: operation.id,
    evidence: `It changes ${fields.join(", ")}.`,
  }));
  return { ...choice, ambiguity: { about: "update", options } };
}

/** The choice, with another update or none in the place of its own. */
export function updateInstead(choice: UpdateChoice, update: Operation | undefined, why: string): UpdateChoice {
  if (update && update === choice.update) return choice;
  const others = [...(choice.update ? [reject(choice.update, why)] : []), ...choice.otherUpdates];
  return { ...choice, update, updateEvidence: why, otherUpdates: others.filter((one) => one.operation !== update) };
}

/** An object is one file or has fields, and its update has to treat it as its create does. */
function whyUnlikeCreate(update: Operation, create: Operation | undefined): string | undefined {
  if (takesOneFile(update) && !takesOneFile(create)) return "it takes one file, and not the object's fields";
  const isWhole = create?.method === "PUT" && !hasFields(objectSentBy(create)?.schema);
  return isWhole && patchInference(update) ? "it patches fields, and the object is written whole" : undefined;
}

function whyNoUpdate(operation: Operation, body: Schema | undefined, fields: string[]): string | undefined {
  const obstacle = obstacleTo(operation);
  if (obstacle) return obstacle.replace(operation.id, "it");
  if (!requestOf(operation)) return "the spec declares no body for it";
  if (body?.items && !patchIn(operation)) return "it takes a list, and not the object";
  // POST on an item is as often a verb as an update.
  if (operation.method !== "POST" || saysUpdate(operation)) return undefined;
  if (/^renames?\b/.test(purposeOf(operation)) && fields.length > 0) return undefined;
  if (startsWithVerb(purposeOf(operation))) return "it is a POST that describes itself as an action";
  return fields.length * 2 < Math.max(fieldsOf(body).size, 1)
    ? "it is a POST that does not say that it updates, and most of its body is not the object's fields"
    : undefined;
}

function doubtsAbout(update: Operation, body: Schema | undefined): string[] {
  return [
    update.deprecated && "it is deprecated",
    changesOnlyAList(update, body) && "its description mentions only one of the object's lists",
    update.method === "PUT" && saysCreate(update) && !saysUpdate(update) && "it says only that it creates",
    update.method === "POST" && "it is a POST",
    patchIn(update) && "it takes a JSON Patch",
  ].filter((doubt) => typeof doubt === "string");
}

function whyWorse(other: Weighed, best: Weighed): string {
  if (other.doubts.length > best.doubts.length)
    return other.doubts.filter((doubt) => !best.doubts.includes(doubt)).join(" and ");
  if (other.fields.length < best.fields.length)
    return `it takes ${other.fields.length} of the object's fields, while the chosen operation takes ${best.fields.length}`;
  if (other.inputs < best.inputs)
    return `it takes ${other.inputs} of the create request's fields, while the chosen operation takes ${best.inputs}`;
  const isPatchPreferred = best.operation.method === "PATCH" && other.operation.method !== "PATCH";
  return `it takes no more fields than the chosen operation${isPatchPreferred ? ", and a PATCH is preferred" : ""}`;
}

/** Its summary speaks of one of the object's lists, and not of the object. */
function changesOnlyAList(operation: Operation, body: Schema | undefined): boolean {
  const purpose = words(purposeOf(operation)).map(stem).join("");
  if (purpose.includes(stem(nounOf(segmentsOf(operation))))) return false;
  return [...fieldsOf(body)].some(([name, field]) => hasFields(field.items) && purpose.includes(stem(name)));
}
