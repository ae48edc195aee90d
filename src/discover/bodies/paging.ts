import type { Operation, Parameter, Schema } from "../../load/spec.js";
import { memoizeWeakly } from "../../shared/memoize.js";
import { flat, isPlural } from "../../vocabulary/words.js";
import type { Paging, Place } from "../findings.js";
import { isResourceObject } from "../json-api.js";
import { argumentsOf, bodyArgumentsOf, readsByPost } from "../procedures.js";
import { nounOf, segmentsOf } from "../routes.js";
import { listIn, soleObjectIn } from "./envelopes.js";
import { fieldList, fieldNamed, isScalar, responseOf } from "./fields.js";

const PAGE = /^(page|pagenumber|pagenum|pageno|pageindex|currentpage)$/;
const OFFSET = /^(offset|pageoffset|skip|start|startindex|startat|first|firstresult)$/;
const CURSOR = /^(page|next|nextpage|continuation|pagination|start|skip)?(cursor|token|marker|after)$|^continue$/;
const SIZE = /^(perpage|pagesize|pagelimit|limit|size|max|maxresults|maxitems|count|top|take|itemsperpage|pagelen)$/;
const NEXT_CURSOR =
  /(next(page)?(cursor|token|marker)|continuationtoken|endcursor|cursors?(next|after)|^(meta|metadata|paging|pagination)?(cursor|after|continue))$/;
const NEXT_LINK = /next(page)?(link|url|uri|href)?$/;
const TOTAL =
  /^(data|result)?(meta|metadata|paging|pagination|page|pageinfo|resultinfo|info)*(total(count|items|itemcount|elements|entries|results|resultcount|records|recordcount|rows|hits|size)?|numfound|odatacount)$/;
const NO_COUNT = /\b(price|amount|cost|cents|sum of)\b/i;
/** It may count only what was sent. That does no harm where there is no next page to miss. */
const COUNT =
  /^(data|result)?(meta|metadata|paging|pagination)?((item|record|result|row)s?)?count$|^num(items|records|results)$/;
/** What is asked of a list with no pages whose spec names no maximum. */
const LIST_SIZE = 1000;
const PAGE_SIZE = 100;

interface Option {
  name: string;
  /** The name that says what it is for, if it is the member of an object. */
  member?: string;
  within?: Parameter;
  schema: Schema;
  description?: string;
}

/** How to get the rest of the list that an operation answers with. */
export const pagingOf = memoizeWeakly((operation: Operation) => located(operation, pagesOf(operation)));

function located(operation: Operation, paging: Paging | undefined): Paging | undefined {
  const name = paging?.parameter ?? paging?.size?.parameter;
  const inBody = readsByPost(operation) && bodyArgumentsOf(operation).some((one) => one.name === name);
  if (!paging || inBody) return paging && { ...paging, inBody };
  const holderOf = (wanted?: string) => queryOptions(operation).find((one) => one.name === wanted)?.within;
  const within = holderOf(name);
  const size = holderOf(paging.size?.parameter) === within ? paging.size : undefined;
  return within || size !== paging.size ? { ...paging, size, within } : paging;
}

const meaningOf = ({ name, member = name }: Option) => flat(member);

/** Whether a name is one that says which part of a list is wanted. */
export const isPagingName = (name: string): boolean => [PAGE, OFFSET, CURSOR, SIZE].some((one) => one.test(flat(name)));

function pagesOf(operation: Operation): Paging | undefined {
  const options = queryOptions(operation);
  const option = (pattern: RegExp) => options.find((one) => pattern.test(meaningOf(one)));
  const places = scalarsOf(operation);
  const place = (pattern: RegExp, type: string) =>
    places.find((each) => (each.schema.type ?? type) === type && isCalled(each, pattern))?.place;

  const limit = option(SIZE);
  // OData's `$top` bounds the whole list, and not a page: the links end once that many elements have come.
  const isOData = limit?.name === "$top";
  const size =
    limit && !isOData
      ? { parameter: limit.name, value: Math.min(limit.schema.maximum ?? PAGE_SIZE, PAGE_SIZE) }
      : undefined;
  const total = totalOf(operation, places);
  const common = { size, total };

  const [page, offset] = [option(PAGE), option(OFFSET)];
  const cursor = options.find((one) => CURSOR.test(meaningOf(one)) && meaningOf(one) !== "token");
  const link = place(NEXT_LINK, "string");
  const token = place(NEXT_CURSOR, "string");
  // JSON:API leaves the meaning of its page parameters to each server, and fixes that of the link.
  const list = listIn(operation);
  if (link?.[0] === "links" && isResourceObject(list?.place, list?.schema))
    return { by: "next-link", next: link, ...common };
  if (cursor && token) return { by: "cursor", parameter: cursor.name, next: token, ...common };
  // Some APIs call their cursor an offset or a page.
  const opaque = [offset, page].find((each) => each?.schema.type === "string");
  const echoed = opaque && (token ?? place(/^(next)?offset$|^nextpage$/, "string"));
  if (opaque && echoed) return { by: "cursor", parameter: opaque.name, next: echoed, ...common };
  if ((cursor || isOData) && link) return { by: "next-link", next: link, ...common };
  // Beside a link to the next page, a count is that of the whole list.
  if (link && place(/^(previous|prev)$/, "string")) common.total ??= totalIn(places, COUNT);
  if (page) return { by: "page", parameter: page.name, ...startOf(page), ...common };
  if (
    offset &&
    (offset.schema.type === "integer" || offset.schema.type === "number") &&
    (limit || meaningOf(offset) === "offset")
  ) {
    return { by: "offset", parameter: offset.name, ...common };
  }
  return link && { by: "next-link", next: link, size, total: total ?? totalIn(places, COUNT) };
}

/** For a list with no pages: how to ask for as much of it as the API gives, and where it says how long it is. */
export const capOf = memoizeWeakly((operation: Operation): Paging | undefined => {
  const list = listIn(operation);
  if (!list) return undefined;
  // A disk's `size` is a filter.
  const limit = queryOptions(operation).find(
    ({ name, member = name, schema }) =>
      SIZE.test(flat(member)) &&
      (schema.type === "integer" || schema.type === "number" || flat(member) === "limit") &&
      !fieldNamed(list.schema, member),
  );
  const places = scalarsOf(operation);
  const total = totalOf(operation, places) ?? totalIn(places, COUNT);
  const size = limit && { parameter: limit.name, value: largestOf(limit) };
  return size || total ? located(operation, { by: "single", size, total }) : undefined;
});

function largestOf({ schema, description }: Option): number {
  if (schema.maximum !== undefined) return Math.min(schema.maximum - Number(schema.exclusiveMaximum), 2 ** 31 - 1);
  const offered = (schema.enum ?? []).map(Number).filter((value) => value > 0);
  const said =
    /\b(?:max(?:imum)?(?: value| allowed)?(?: is| of)?|up to|at most|between \d+ and)\W{1,3}(\d[\d,]*)/i.exec(
      description ?? schema.description ?? "",
    );
  if (offered.length > 0) return Math.max(...offered);
  return Math.max(Number(said?.[1]?.replaceAll(",", "")) || LIST_SIZE, Number(schema.default) || 0);
}

/** The total by its usual names, or named after the elements, as `total_users` and `users_total` are. */
function totalOf(operation: Operation, places: Scalar[]): Place | undefined {
  const nouns = [nounOf(segmentsOf(operation)), listIn(operation)?.place.at(-1) ?? ""].map(flat).filter(isPlural);
  const named = new RegExp(`^(${nouns.flatMap((noun) => [`total${noun}`, `${noun}total`]).join("|")})$`);
  return totalIn(places, TOTAL) ?? totalIn(places, named);
}

function totalIn(places: Scalar[], pattern: RegExp): Place | undefined {
  const hasCurrency = places.some(({ place }) => flat(place.join()) === "currency");
  const isCount = ({ type = "integer", description = "" }: Schema, place: Place) =>
    flat(place.at(-1) ?? "") === "total"
      ? (type === "integer" || type === "number") && !NO_COUNT.test(description) && !(hasCurrency && place.length === 1)
      : type !== "boolean";
  return places.find((each) => isCount(each.schema, each.place) && isCalled(each, pattern))?.place;
}

/** The query's parameters, and the arguments of a read by POST. One that is an object, such as a `Pageable`, stands for its properties. */
function queryOptions(operation: Operation): Option[] {
  const options: Option[] = [];
  for (const parameter of readsByPost(operation) ? argumentsOf(operation) : operation.parameters) {
    if (parameter.in !== "query" && parameter.in !== "body") continue;
    if (isScalar(parameter.schema)) options.push(parameter);
    if (isScalar(parameter.schema) || parameter.in === "body") continue;
    options.push(...membersOf(parameter));
  }
  // A parameter of its own comes before a member of the same meaning.
  return options.sort((a, b) => Number(a.member !== undefined) - Number(b.member !== undefined));
}

const ABOUT_PAGES = /^(page|paging|pagination|pageable|pager|options|params|query|q)$/;

function membersOf(parameter: Parameter): Option[] {
  const { name: holder, style, separator } = parameter;
  const members = [...parameter.schema.properties];
  if (style === "json" || separator) {
    const inner = members.flatMap(([outer, { properties }]) =>
      style === "json" && ABOUT_PAGES.test(flat(outer))
        ? [...properties].map(([member, schema]) => ({ name: placeOf(outer, member), member, schema }))
        : [],
    );
    const own = members.map(([member, schema]) => ({ name: placeOf(member), member, schema }));
    // A filter's `size` or `start` is a field of the elements.
    const isFilter = /^(filters?|where)$/.test(flat(holder));
    return [...own, ...inner]
      .filter(({ member, schema }) => isScalar(schema) && !(isFilter && /^(size|count|max|start|first)$/.test(member)))
      .map((one) => ({ ...one, within: parameter }));
  }
  if (holder === "page")
    return members.map(([name, schema]) => {
      const whole = `page[${name}]`;
      return { name: whole, member: isPagingName(whole) ? undefined : name, schema };
    });
  if (style !== "deepObject") return members.map(([name, schema]) => ({ name, schema }));
  return ABOUT_PAGES.test(flat(holder))
    ? members.map(([member, schema]) => ({ name: `${holder}[${member}]`, member, schema }))
    : [];
}

const placeOf = (...names: string[]) => names.map((name) => name.replaceAll("~", "~0").replaceAll("/", "~1")).join("/");

/** Within an object, pages are counted from 0 as often as from 1, and to skip the first would hide its elements. */
function startOf(page: Option): Pick<Paging, "fromZero" | "bareStart"> {
  if (startsAtZero(page)) return { fromZero: true };
  const { within, name, schema } = page;
  const isOpen = within && !within.schema.required.has(name) && (schema.minimum ?? schema.default) === undefined;
  return isOpen ? { fromZero: true, bareStart: true } : {};
}

function startsAtZero({ schema, description }: Option): boolean {
  const text = description ?? schema.description ?? "";
  if (/\b(1|one)[- ](based|indexed)/i.test(text) || Number(schema.default) === 1) return false;
  return (
    schema.minimum === 0 ||
    schema.default === 0 ||
    /\b(0|zero)[- ](based|indexed)|start(s|ing)? (at|from) (0|zero)/i.test(text)
  );
}

interface Scalar {
  place: Place;
  schema: Schema;
  /** Its place within the envelope that holds the whole page, if there is one. */
  inner?: Place;
}

function isCalled({ place, inner = place }: Scalar, pattern: RegExp): boolean {
  return [place, inner].some((names) => pattern.test(names.map(flat).join("")));
}

function scalarsOf(operation: Operation): Scalar[] {
  const root = responseOf(operation);
  const [envelope] = soleObjectIn(root)?.place ?? [];
  return scalarPlaces(root).map((one) => (one.place[0] === envelope ? { ...one, inner: one.place.slice(1) } : one));
}

function scalarPlaces(schema: Schema | undefined, place: Place = []): Scalar[] {
  if (place.length === 3) return [];
  return fieldList(schema).flatMap(({ name, schema: field }) =>
    isScalar(field) ? [{ place: [...place, name], schema: field }] : scalarPlaces(field, [...place, name]),
  );
}
