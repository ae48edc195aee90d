import type { Operation } from "../load/spec.js";
import { isVerb, startsWithVerb } from "../vocabulary/words.js";
import { elementSentBy } from "./bodies/envelopes.js";
import type { FoundObjects } from "./objects.js";
import { obstacleTo } from "./obstacles.js";
import { collectionOf, endsInParameter, nounOf, type Routes } from "./routes.js";
import { isBulk } from "./rules/singleton.js";

/** Why an operation is no part of any resource or data source. */
export function reasonToSkip(operation: Operation, routes: Routes, { owners, misfits }: FoundObjects): string {
  const { method } = operation;
  const route = routes.of(operation);
  const { segments, methods } = route;
  if (!["GET", "POST", "PUT", "PATCH", "DELETE"].includes(method))
    return `${method} neither reads nor changes an object`;
  const obstacle = obstacleTo(operation, method === "GET" || method === "DELETE");
  if (obstacle) return obstacle.replace(operation.id, "it");
  if (method === "GET") {
    const types = operation.responses.flatMap(({ status, content }) =>
      status.startsWith("2") && content ? content.mediaType : [],
    );
    return types.length > 0
      ? `it answers with ${types[0]}, not JSON`
      : "the spec declares no response body for it, so a data source would hold nothing";
  }

  const owner = owners.get(operation);
  if (owner) {
    if (!operation.body) return `it writes to ${owner.name}, but the spec declares no body for it`;
    return owner.update
      ? `${owner.name} is updated by ${owner.update.operation.id} instead`
      : `it writes to ${owner.name}, but its body is not that object's fields`;
  }
  const rejection = misfits.get(operation);
  if (rejection) return rejection;
  const twin = methods.get(method);
  if (twin && twin !== operation) return `it has the same address as ${twin.id}`;
  if (operation.deprecated) return "it is deprecated, and no object depends on it";

  const noun = nounOf(segments);
  const isItem = endsInParameter(segments);
  if (isVerb(noun) || (!isItem && methods.size === 1 && startsWithVerb(noun)))
    return `"${noun}" is an action: it leaves nothing to read, update or delete`;
  const post = methods.get("POST");
  const element = post && owners.get(post);
  if (!isItem && method !== "POST" && (element || isBulk({ routes }, route))) {
    return `it ${method === "DELETE" ? "deletes" : "changes"} many ${element ? `${element.name} objects` : "objects"} at once, and a resource is one object`;
  }
  if (method !== "PATCH" && !methods.has("GET") && methods.has("DELETE") && (post || methods.has("PUT")) && !isItem) {
    return "it is one half of a switch that no call reads, so a provider could not tell whether it still holds";
  }
  if (method === "POST") {
    if (elementSentBy(operation)) return "it takes a list, and no call removes one element of it";
    return methods.has("GET") && !isItem
      ? "what it makes is listed, but has no address of its own to read, update or delete"
      : "no call reads or deletes what it makes, so it is taken for an action";
  }
  if (isItem) {
    const create = routes.at(collectionOf(segments))?.methods.get("POST");
    const other = create && owners.get(create);
    if (other)
      return `${other.name} is addressed by ${(other.delete ?? other.read ?? other.creates[0]).operation.path} instead`;
    return create
      ? `${create.id} does not give a resource, so there is nothing for it to act on`
      : "no call in the spec creates the object that it acts on";
  }
  if (method === "DELETE") return "no call in the spec both creates what it deletes and can be read back";
  return methods.has("GET")
    ? "what it sends is not what GET shows at the same address"
    : "nothing at its address reads back what it sets";
}
