// A query or a body may name one element of a collection, or may only narrow down which of them are meant.

import type { Schema, Spec } from "../../load/spec.js";
import { flat, singulars, stem } from "../../vocabulary/words.js";
import { listIn } from "../bodies/envelopes.js";
import { areAlike, fieldList, fieldsOf, isScalar } from "../bodies/fields.js";
import type { ApiObject } from "../findings.js";
import { ownKeyOf } from "../keys/arguments.js";
import { isGeneric, isIdLike, subjectOf } from "../keys/keys.js";
import { argumentsOf, subjectOfCall } from "../procedures.js";
import { purposeOf } from "../purpose.js";
import { itemsBelow, nounOf, routesOf, segmentsOf } from "../routes.js";
import type { Carried, Write } from "./carried.js";

/** The last word of what many objects have in common, or of an option of the call. */
const COMMON =
  /^(after|age|before|cascade|category|class|colou?r|date|env|environment|filter|force|from|kind|level|match|mode|pattern|policy|prefix|priority|query|q|reason|region|search|second|selector|severity|since|state|status|than|time|to|type|until|version)$/;
/** What groups objects, unless it is itself the element. */
const GROUPING = /^(tag|label|group|owner|namespace|project)$/;
const PERSON = /^(user|member|account|principal)?(name|login|email|emailaddress|handle)?$/;
const OWN_TEXT = /^(name|title|text|body|message|content|subject)$/;
const SAYS_MANY = /\b(all|every|matching|collection of|that match)\b/;
const SAYS_FILTER =
  /\b(filters?|filtered|prefix|pattern|wildcards?|glob|regex|substring|contain(s|ing)|starts? with)\b/i;

/** Whether a parameter or a field is called as the key of the objects that a noun names. */
export function isSelector(name: string, noun: string): boolean {
  const one = singulars(name).join("_");
  return isGeneric(one) || [subjectOf(one), flat(one).replace(/(id|name)$/, "")].includes(stem(noun));
}

/** Why a key in a delete's path picks a group of the elements, as in `DELETE /notes/{author_id}`. */
export function whyGroup(spec: Spec, { creates: [create], read }: ApiObject, write: Write, key: Carried) {
  const { operation } = write.step;
  const noun = nounOf(segmentsOf(create.operation));
  const isOwnRead = read && !read.match && !listIn(read.operation);
  if (write.purpose !== "delete" || isOwnRead || !key.identifier?.sent?.length || isSelector(key.name, noun))
    return undefined;

  const [, all, named = ""] = /^\w+ (all (?:of )?|every )?(?:the )?(\w+)/.exec(purposeOf(operation)) ?? [];
  const saysMany = all !== undefined && stem(named) === stem(noun);
  const shown = read?.response?.schema ?? create.response?.schema;
  const listsThem = areAlike(listIn(routesOf(spec).of(operation).methods.get("GET"))?.schema, shown);
  // What has an id and a text of its own is more than its type or its owner.
  const isShared = isIdLike(key.name) || COMMON.test(singulars(key.name).at(-1) ?? "");
  const hasOwnText = fieldList(create.request?.schema).some(({ name }) => OWN_TEXT.test(flat(name)));
  const hasOtherId = fieldsOf(shown).has("id") && key.identifier.returned?.join() !== "id";
  return saysMany || (hasOtherId && (listsThem || (isShared && hasOwnText)))
    ? `selects by ${key.name}, which many objects may share`
    : undefined;
}

/** Why these values, which lie outside the path, do not name one element. */
export function whyFilter(spec: Spec, object: ApiObject, write: Write, values: readonly Carried[]): string | undefined {
  const { operation, request } = write.step;
  const [create] = object.creates;
  const byArguments = values.some(({ identifier }) => identifier?.isArgument);
  const noun = byArguments ? subjectOfCall(create.operation) : nounOf(segmentsOf(create.operation));
  const describe = ({ name, in: place, identifier }: Carried) => {
    const parameter = (byArguments ? argumentsOf(operation) : operation.parameters).find(
      (one) => one.name === name && (place === "body") === (one.in === "body"),
    );
    const schema = parameter?.schema ?? fieldsOf(request?.schema).get(name) ?? identifier?.schema;
    const isRequired = parameter ? parameter.required : request?.schema.required.has(name);
    return { name, schema, isRequired, said: parameter?.description ?? schema?.description ?? "" };
  };
  // The element itself, or its id.
  const isId = ({ name }: Carried) => isIdLike(singulars(name).join("_")) && isSelector(name, noun);
  const isAssigned = ({ name, identifier }: Carried) =>
    identifier?.isArgument && !identifier.sent && !create.bindings.has(name) && ownKeyOf(operation)?.name === name;
  if (values.some((one) => one.identifier?.sent?.length === 0 || isId(one) || isAssigned(one))) return undefined;

  const fault = `selects by ${values.map(({ name }) => name).join(" and ")}, which many objects may share`;
  const isElement = (name: string) => stem(noun).endsWith(subjectOf(name));
  const telling = values.map(describe).filter(({ name, schema, said }) => {
    const isCommon = COMMON.test(singulars(name).at(-1) ?? "") || schema?.type === "boolean";
    return isElement(name) ? !SAYS_FILTER.test(said) : !isCommon && !SAYS_FILTER.test(said);
  });
  if (telling.length === 0) return fault;
  // An update's body is the object, so its key says which. Only a delete may take it for a filter.
  if (write.purpose === "update") return undefined;
  if (SAYS_MANY.test(purposeOf(operation)) && !telling.some(({ name, isRequired }) => isRequired && isElement(name)))
    return fault;

  // What is enough for a read to show one object names one.
  const { read } = object;
  const namesOne = ({ name, identifier }: Carried) =>
    identifier?.isArgument &&
    !read?.match &&
    telling.some((one) => one.name === name) &&
    [...(read?.bindings.values() ?? [])].includes(identifier.name);
  if (values.some(namesOne)) return undefined;

  const sent = create.request?.schema;
  const rest = fieldList(sent).filter(({ name }) => !values.some((one) => flat(one.name) === flat(name)));
  const isNamed = telling.filter(({ name }) => isSelector(name, noun) || PERSON.test(flat(name)));
  const routes = routesOf(spec);
  const items = itemsBelow(routes, segmentsOf(create.operation));
  const listed = byArguments ? read?.response?.schema : listIn(routes.of(create.operation).methods.get("GET"))?.schema;
  const hasId = [listed, create.response?.schema].some((schema) => fieldsOf(schema).has("id"));
  const hasOwnText = rest.some(({ name }) => OWN_TEXT.test(flat(name)));
  if (!hasId && items.length === 0) {
    const isLoose = ({ name, isRequired }: (typeof telling)[number]) =>
      GROUPING.test(subjectOf(name)) ? hasOwnText : !isRequired && !isIdLike(name) && hasOwnText;
    return isNamed.length === 0 && telling.every(isLoose) ? fault : undefined;
  }

  // The elements have a key of their own, so anything else names one only if a link is no more than that.
  const itemKeys = items.map(({ segments }) => flat(segments.at(-1)?.parameters[0] ?? ""));
  const isKey = ({ name, isRequired }: (typeof telling)[number]) =>
    itemKeys.map(stem).includes(stem(name)) || (isRequired && isSelector(name, noun) && items.length === 0);
  const saysMore = ({ name, schema }: { name: string; schema: Schema }) =>
    !schema.readOnly && sent?.required.has(name) && isScalar(schema) && !schema.enum && !/role|level|perm/i.test(name);
  const isLink =
    object.kind === "association" &&
    !hasOwnText &&
    !rest.some(saysMore) &&
    (rest.length === 0 || isNamed.length > 0 || telling.some(({ name, isRequired }) => isRequired || isIdLike(name)));
  return telling.some(isKey) || isLink ? undefined : fault;
}
