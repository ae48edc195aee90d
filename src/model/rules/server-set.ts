// The fields that the server works out from the rest, where one schema serves for requests and responses.
import type { Inference } from "../../shared/decision.js";
import { singular } from "../../vocabulary/words.js";
import type { Field } from "../schemas/fields.js";
import { elementOf, kindOf, type Members } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import { byName } from "./evidence.js";

const ACTIVITY =
  /^last_(log(ged)?_?in|seen|used|access(ed)?|active|activity|check(ed)?|run|sync(ed)?|fired|triggered)(_(at|on|date|time|timestamp))?$/;
const PAGE = /^(html_url|web_url|resource_uri|permalink)$/;
const TALLIED = /^(comment|view|like|follower|subscriber|star|download|vote|child)$/;
/** How many of these there are is what a user orders. */
const ORDERED = /(^|_)(node|replica|instance|worker|server|host|machine|vm|shard|partition|disk|ip|address|seat|task)$/;

/** `siblings` are the fields of the object's schema, and `hasParent` says that its path names a parent. */
export function workedOut(field: Field, siblings: Members, hasParent: boolean): Inference<true> | undefined {
  const { name, create, update, read } = field;
  const isShared = read && [create, update].every((side) => !side || (side.schema === read.schema && !side.required));
  if (!isShared || read.unmarkedOwner === undefined || read.schema.default !== undefined) return undefined;
  const what = meaningOf(field, siblings, hasParent);
  if (!what) return undefined;
  const sign = byName(name, what, read.schema);
  const evidence = `${sign.evidence}, and the request shares its schema with the response`;
  return { rule: "worked-out", value: true, ...sign, evidence };
}

function meaningOf({ name, read }: Field, siblings: Members, hasParent: boolean): string | undefined {
  if (!read) return undefined;
  const { schema, unmarkedOwner } = read;
  const [words, kind] = [wordsOf(name), kindOf(schema)];
  const lists = () => [...siblings].filter(([, side]) => kindOf(side.schema) === "list");
  if (ACTIVITY.test(words) && kind !== "boolean") return "a record of the object's use";
  if (
    kind === "integer" &&
    words.endsWith("_count") &&
    (schema.maximum ?? (schema.minimum || undefined)) === undefined
  ) {
    const counted = singular(words.replace(/_count$/, ""));
    const isListed = !ORDERED.test(counted) && lists().some(([list]) => singular(wordsOf(list)) === counted);
    return isListed || TALLIED.test(counted) ? "a count of what the object has" : undefined;
  }
  if (kind === "map" && /^(access|abilities)$/.test(words) && kindOf(elementOf(schema)) === "boolean")
    return "what the caller may do with the object";
  if (kind !== "string") return undefined;
  if (PAGE.test(words) && schema.description === undefined) return "the object's own URL";
  if (words === "internal_id") return "the server's own id for the object";
  if (words === "container_id" && hasParent && schema.description === undefined)
    return "the parent that the path names";
  const isTree = () => lists().some(([, side]) => elementOf(side.schema).definition === unmarkedOwner);
  return /^(full_)?path$/.test(words) && siblings.has("name") && isTree() ? "the object's path in a tree" : undefined;
}
