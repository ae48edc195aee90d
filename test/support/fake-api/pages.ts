import { type Json, setAt } from "../json.js";
import { type Answer, type ObjectRow, Refusal, type Request } from "./table.js";

const DEFAULT_PARAM = {
  page: "page",
  offset: "offset",
  cursor: "cursor",
  "next-link": "after",
  "link-header": "after",
};

/** The page that a request asks for. `size` is a cap too, as on real servers. */
export function pageOf({ paging, envelope }: ObjectRow, items: Json[], request: Request): Answer {
  const wrap = (page: Json[], place = envelope?.list) => (place ? setAt({}, place, page) : page);
  if (!paging) return { body: wrap(items) };

  const param = paging.param ?? DEFAULT_PARAM[paging.style];
  const size = Math.min(paging.size, Number(request.query[paging.sizeParam ?? "limit"]) || paging.size);
  const position = request.query[param];
  let start = 0;
  if (position && paging.style === "page") start = (Number(position) - (paging.first ?? 1)) * size;
  else if (position && paging.style === "offset") start = Number(position);
  else if (position) start = Number(/^at_(\d+)$/.exec(position)?.[1]);
  if (!(start >= 0)) throw new Refusal(400, `${param} is not valid`);

  const page = items.slice(start, start + size);
  const cursor = start + size < items.length ? `at_${start + size}` : null;
  const link = new URL(request.url);
  link.searchParams.set(param, cursor ?? "");
  const withField = (place: string, value: Json) => ({
    body: setAt(wrap(page, envelope?.list ?? "items"), place, value),
  });
  switch (paging.style) {
    case "cursor":
      return withField(paging.next ?? "next_cursor", cursor);
    case "next-link":
      return withField(paging.next ?? "next", cursor && link.href);
    case "link-header":
      return { body: wrap(page), headers: cursor ? { link: `<${link.href}>; rel="next"` } : {} };
    default:
      return paging.total ? withField(paging.total, items.length) : { body: wrap(page) };
  }
}
