import type { Operation } from "../load/spec.js";
import { isVerb, startsWithVerb } from "../vocabulary/words.js";
import { elementSentBy } from "./bodies/envelopes.js";
import type { ApiObject } from "./findings.js";
import type { FoundObjects } from "./objects.js";
import { collectionOf, endsInParameter, nounOf, type Routes, segmentsOf } from "./routes.js";
import { isBulk } from "./rules/singleton.js";

/** What is to be said of an operation in which no rule saw its pattern. */
export function reasonToSkip(operation: Operation, routes: Routes, { owners }: FoundObjects): string {
  const { method } = operation;
  const route = routes.of(operation);
  const { segments, methods } = route;
  if (!["GET", "POST", "PUT", "PATCH", "DELETE"].includes(method))
    return `${method} neither reads nor changes an object`;
  const twin = methods.get(method);
  if (twin && twin !== operation) return `it has the same path as ${twin.id}`;
  if (operation.deprecated) return "it is deprecated, and no object depends on it";

  const fateOf = (create: Operation) => {
    const owner = owners.get(create);
    return owner
      ? `${create.id} belongs to ${owner.name}, which has no use for this ${method}`
      : `${create.id} did not become a resource, so it has no object to act on`;
  };
  const noun = nounOf(segments);
  const isItem = endsInParameter(segments);
  if (!isItem && (isVerb(noun) || (methods.size === 1 && startsWithVerb(noun))))
    return `"${noun}" is the name of an action`;
  const post = methods.get("POST");
  const element = post && owners.get(post);
  // A path that ends in a parameter is a collection too, if its POST makes objects below it.
  if (isItem && method !== "POST" && !(element && liesBelow(element, operation))) {
    const create = routes.at(collectionOf(segments))?.methods.get("POST");
    const owner = create && owners.get(create);
    if (owner)
      return `${owner.name} uses the path ${(owner.delete ?? owner.read ?? owner.creates[0]).operation.path} instead`;
    const other = create ?? methods.get("POST") ?? methods.get("PUT");
    return other && other !== operation
      ? fateOf(other)
      : "no POST at its collection creates the object that it acts on";
  }
  if (method !== "POST" && (element?.identifiers.some(({ role }) => role === "key") || isBulk({ routes }, route))) {
    return `it ${method === "DELETE" ? "deletes" : "changes"} many ${element ? `${element.name} objects` : "objects"} at once, and a resource is one object`;
  }
  const add = post ?? methods.get("PUT");
  if (method !== "PATCH" && !methods.has("GET") && methods.has("DELETE") && add)
    return "it switches something on or off, and there is no GET to tell which it is now";
  if (method === "DELETE") {
    return add ? fateOf(add) : "no POST or PUT at its path creates what it deletes";
  }
  if (method !== "POST") return "no GET at its path returns what it sets";
  if (elementSentBy(operation)) return "it takes a list, and no related operation removes one element";
  return methods.has("GET")
    ? "what it creates can only be listed, and has no path of its own to read, update or delete it"
    : "it looks like an action: no operation at its path or directly below it reads or deletes what it creates";
}

function liesBelow(object: ApiObject, operation: Operation): boolean {
  const own = (object.delete ?? object.read)?.operation;
  return own !== undefined && segmentsOf(own).length > segmentsOf(operation).length;
}
