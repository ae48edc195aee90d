import type { Operation } from "../load/spec.js";
import { freeName } from "../shared/free-name.js";
import { flat, singularWords, stem } from "../vocabulary/words.js";
import { listIn, objectIn } from "./bodies/envelopes.js";
import { areAlike, fieldNamed, isScalar, responseOf } from "./bodies/fields.js";
import { pagingOf } from "./bodies/paging.js";
import { ruled } from "./decisions.js";
import type { ApiObject, FoundDataSource, Identifier } from "./findings.js";
import { isGeneric } from "./keys/keys.js";
import { pathSlots, trailingParameters } from "./keys/slots.js";
import { obstacleTo } from "./obstacles.js";
import { areRelated, argumentsIn, hasKeyInArguments } from "./procedures.js";
import {
  append,
  collectionOf,
  endsInParameter,
  nounOf,
  type Routes,
  type Segment,
  segmentsOf,
  shapeOf,
  variantOf,
} from "./routes.js";
import { envelopeOf } from "./step-decisions.js";

/** A data source, not yet named, for each read that answers with JSON. */
export function findDataSources(
  routes: Routes,
  reads: Operation[],
  objects: ApiObject[],
  holdsPath: (read: Operation) => boolean,
): FoundDataSource[] {
  // A list need not have the version of the calls beside it.
  const addressOf = (segments: Segment[], operation: Operation) =>
    `${routes.at(segments, variantOf(operation))?.shape ?? shapeOf(segments)}#${variantOf(operation)}`;
  const byCollection = new Map<string, ApiObject[]>();
  for (const object of objects) {
    if (object.kind !== "owned" || !object.read?.response) continue;
    for (const { operation } of [...object.creates, object.read]) {
      const segments = segmentsOf(operation);
      const isScoped = operation.method === "POST" && segments.length < segmentsOf(object.read.operation).length;
      append(byCollection, addressOf(isScoped ? segments : collectionOf(segments), operation), object);
    }
  }
  const byArguments = objects.filter(hasKeyInArguments);
  return reads.flatMap((operation): FoundDataSource[] => {
    if (obstacleTo(operation, operation.method === "GET")) return [];
    const segments = segmentsOf(operation);
    const list = listIn(operation);
    const paging = list && pagingOf(operation);
    // An item that holds one list and no id is still one thing.
    const isList =
      list !== undefined && (list.place.length === 0 || !endsInParameter(segments) || paging !== undefined);
    const found = isList ? list : objectIn(operation);
    if (!found) return [];

    const own = isList ? [] : trailingParameters(operation);
    const taken = new Set<string>();
    const bindings = new Map<string, string>();
    const identifiers = pathSlots([operation]).map((slot, at): Identifier => {
      const role = own.includes(slot.name) ? "key" : "parent";
      const qualify = role === "parent" && isGeneric(slot.name) && !stem(slot.name).startsWith(stem(slot.noun));
      const qualified = [...singularWords(slot.noun), slot.name].join("_");
      const wishes = qualify && !holdsPath(operation) ? [qualified, slot.name] : [slot.name, qualified];
      const name = freeName(wishes, (wish) => taken.has(flat(wish)));
      taken.add(flat(name));
      bindings.set(slot.name, name);
      const field = isList ? undefined : fieldNamed(found.schema, name);
      const echo = field === undefined ? undefined : found.schema.properties.get(field);
      return {
        name,
        role,
        schema: slot.schema,
        description: slot.description,
        returned: field && echo && isScalar(echo) ? [field] : undefined,
        spansSegments: slot.spansSegments || (at === 0 && holdsPath(operation)) || undefined,
      };
    });
    const holders = isList ? byCollection.get(addressOf(segments, operation)) : undefined;
    const of =
      holders?.find((object) => areAlike(object.read?.response?.schema, found.schema)) ??
      (isList ? byArguments.find((object) => areRelated(object.creates[0].operation, operation)) : undefined);
    return [
      {
        id: operation.id,
        name: nounOf(segments),
        description: operation.summary ?? operation.description,
        tag: operation.tags[0],
        read: {
          operation,
          bindings,
          ...argumentsIn(operation),
          response: { unwrap: found.place, schema: found.schema },
          paging: isList ? paging : undefined,
        },
        identifiers,
        isList,
        of: of?.id,
        decisions: ruled("read.unwrap", envelopeOf("response", operation, found)),
      },
    ];
  });
}

/** Why a GET gives no data source, if its answer is the cause. */
export function whyNoDataSource(operation: Operation): string | undefined {
  if (responseOf(operation)) return undefined;
  const type = operation.responses.find(({ status, content }) => status.startsWith("2") && content)?.content?.mediaType;
  return type
    ? `it returns ${type}, not JSON`
    : "the spec declares no response body for it, so a data source would hold nothing";
}
