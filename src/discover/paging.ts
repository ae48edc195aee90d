import type { Operation, Schema } from "../load/spec.js";
import { fieldList, isScalar, responseOf } from "./fields.js";
import type { Paging, Place } from "./findings.js";
import { flat } from "./words.js";

const PAGE = /^(page|pagenumber|pagenum|pageno|pageindex|currentpage)$/;
const OFFSET = /^(offset|pageoffset|skip|start|startindex|startat|first|firstresult)$/;
const CURSOR = /^(page|next|nextpage|continuation|pagination|start|skip)?(cursor|token|marker|after)$|^continue$/;
const SIZE = /^(perpage|pagesize|pagelimit|limit|size|max|maxresults|maxitems|count|top|take|itemsperpage|pagelen)$/;
const NEXT_CURSOR =
  /(next(page)?(cursor|token|marker)|continuationtoken|endcursor|cursors?(next|after)|^(meta|metadata|paging|pagination)?(cursor|after|continue))$/;
const NEXT_LINK = /next(page)?(link|url|uri|href)?$/;
const TOTAL = /^(meta|metadata|paging|pagination|page)*total(count|items|elements|entries|results|records|size)?$/;
const PAGE_SIZE = 100;

interface Option {
  name: string;
  schema: Schema;
  description?: string;
}

/** How to get the rest of the list that an operation answers with. */
export function pagingOf(operation: Operation): Paging | undefined {
  const options = queryOptions(operation);
  const option = (pattern: RegExp) => options.find(({ name }) => pattern.test(flat(name)));
  const places = scalarPlaces(responseOf(operation));
  const place = (pattern: RegExp, type: string) =>
    places.find((each) => (each.schema.type ?? type) === type && pattern.test(each.place.map(flat).join("")))?.place;

  const limit = option(SIZE);
  const size = limit && { parameter: limit.name, value: Math.min(limit.schema.maximum ?? PAGE_SIZE, PAGE_SIZE) };
  const total = place(TOTAL, "integer");
  const common = { size, total };

  const [page, offset] = [option(PAGE), option(OFFSET)];
  const cursor = options.find(({ name }) => CURSOR.test(flat(name)) && flat(name) !== "token");
  const link = place(NEXT_LINK, "string");
  const token = place(NEXT_CURSOR, "string");
  if (cursor && token) return { by: "cursor", parameter: cursor.name, next: token, ...common };
  // Some APIs call their cursor an offset or a page.
  const opaque = [offset, page].find((each) => each?.schema.type === "string");
  const echoed = opaque && (token ?? place(/^(next)?offset$|^nextpage$/, "string"));
  if (opaque && echoed) return { by: "cursor", parameter: opaque.name, next: echoed, ...common };
  if (cursor && link) return { by: "next-link", next: link, ...common };
  if (page) return { by: "page", parameter: page.name, ...(startsAtZero(page) && { fromZero: true }), ...common };
  if (
    offset &&
    (offset.schema.type === "integer" || offset.schema.type === "number") &&
    (size || flat(offset.name) === "offset")
  ) {
    return { by: "offset", parameter: offset.name, ...common };
  }
  return link && { by: "next-link", next: link, ...common };
}

/** The query's parameters. One that is an object, such as a `Pageable`, stands for its properties. */
function queryOptions(operation: Operation): Option[] {
  const options: Option[] = [];
  for (const parameter of operation.parameters) {
    if (parameter.in !== "query") continue;
    if (isScalar(parameter.schema)) {
      options.push(parameter);
      continue;
    }
    const nests = parameter.name === "page";
    for (const [name, schema] of parameter.schema.properties)
      options.push({ name: nests ? `page[${name}]` : name, schema });
  }
  return options;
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

function scalarPlaces(schema: Schema | undefined, place: Place = []): { place: Place; schema: Schema }[] {
  if (place.length === 3) return [];
  return fieldList(schema).flatMap(({ name, schema: field }) =>
    isScalar(field) ? [{ place: [...place, name], schema: field }] : scalarPlaces(field, [...place, name]),
  );
}
