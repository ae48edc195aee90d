// Many lists hide closed, archived or inactive elements unless they are asked for them.
import type { Operation, Parameter } from "../../load/spec.js";
import { words } from "../../vocabulary/words.js";
import type { ApiObject } from "../findings.js";
import { purposeOf } from "../purpose.js";

const DORMANT =
  /^(all|archived?|blocked|closed|completed|deactivated|deprecated|disabled|done|drafts?|expired|finished|hidden|inactive|locked|paused|pending|private|resolved|stopped|suspended|unpublished|unverified)$/;
/** What a delete leaves behind. A list that shows it would keep a deleted object alive. */
const REMOVED = /^(deleted|removed|trashed|destroyed|terminated|revoked|cancell?ed)$/;
const EVERYTHING = /^(all|any|both|\*)$/i;
const STATE = /^(state|status|statuses|states|visibility)$/;
/** Their `all` says how much of each element to show, or whose elements. */
const NO_FILTER =
  /^(fields?|expand|include|embed|view|detail|details|format|projection|sort|order|match|mode|operator)$/;

/** The query that makes a list hold every live object of its kind. */
export function wideningOf(list: Operation, object: ApiObject): { name: string; value: string }[] {
  const deletes = object.delete ? purposeOf(object.delete.operation) : "";
  const isRemoved = (word: string) =>
    !object.softDelete &&
    (REMOVED.test(word) || (DORMANT.test(word) && word !== "all" && deletes.startsWith(word.slice(0, 5))));
  return list.parameters
    .filter((parameter) => parameter.in === "query" && !parameter.deprecated)
    .flatMap((parameter) => widestValues(parameter, isRemoved).map((value) => ({ name: parameter.name, value })));
}

function widestValues({ name, schema, description, separator }: Parameter, isRemoved: (word: string) => boolean) {
  const parts = words(name);
  const last = parts.at(-1) ?? "";
  const values = ((schema.items ?? schema).enum ?? []).map(String);
  if (schema.type === "boolean" || (values.length === 2 && values.includes("true"))) {
    const [first = "", second = ""] = parts;
    const isHidden = DORMANT.test(second) && !isRemoved(second);
    if ((/^(include|show|with)$/.test(first) && isHidden) || name === "all")
      return schema.default === true ? [] : ["true"];
    const narrows = (/^(exclude|hide)$/.test(first) && isHidden) || (parts.length === 2 && parts.includes("only"));
    return narrows && schema.default !== false && !parts.some(isRemoved) && (schema.default === true || isHidden)
      ? ["false"]
      : [];
  }
  if (NO_FILTER.test(last) || EVERYTHING.test(String(schema.default))) return [];

  const live = values.filter((value) => !isRemoved(value.toLowerCase()) && !EVERYTHING.test(value));
  const everything = values.find((value) => EVERYTHING.test(value));
  if (everything && live.length === values.length - 1) return [everything];
  if (!STATE.test(last)) return [];
  if (schema.items && live.length > 0 && (everything || schema.default !== undefined))
    return separator ? [live.join(separator)] : live;
  // Some specs give the values in words alone: "open, closed or all".
  const isOffered = values.length === 0 && /[`'"]all[`'"]|(,|\bor|\band) all\s*([.,)]|$)/.test(description ?? "");
  return isOffered && !words(description ?? "").some(isRemoved) ? ["all"] : [];
}
