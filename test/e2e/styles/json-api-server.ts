// The bookshop sample's service, written by hand. It refuses whatever is not JSON:API.
import { text } from "node:stream/consumers";
import type { Fields, Json } from "../../support/index.js";
import { listen } from "../../support/loopback.js";

const MEDIA_TYPE = "application/vnd.api+json";
const PAGE = 2;
const KINDS: Record<string, { type: string; attributes: string[]; toOne?: string[]; toMany?: string[] }> = {
  authors: { type: "people", attributes: ["name"] },
  books: { type: "books", attributes: ["title", "pageCount"], toOne: ["author", "editor"], toMany: ["translators"] },
  shelves: { type: "shelves", attributes: ["label"] },
};

class Refusal extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

function demand(holds: unknown, status: number, detail: string): asserts holds {
  if (!holds) throw new Refusal(status, detail);
}

function hasOnly(value: Json, names: string[], what: string): void {
  demand(value && typeof value === "object" && !Array.isArray(value), 400, `${what} must be an object`);
  for (const name of Object.keys(value)) demand(names.includes(name), 400, `${what} cannot have ${name}`);
}

export async function startBookshop() {
  const rows: Record<string, Fields[]> = { authors: [], books: [], shelves: [] };
  /** The books on each shelf, as `shelf/book`. */
  const shelved = new Set<string>();
  const refusals: string[] = [];
  let serial = 0;

  function idOf(identifier: Json, collection: string): string {
    hasOnly(identifier, ["type", "id"], "an identifier");
    demand(identifier.type === KINDS[collection].type, 409, "the identifier has another type");
    demand(typeof identifier.id === "string", 400, "an id must be a string");
    demand(
      rows[collection].some(({ id }) => id === identifier.id),
      404,
      "the related resource does not exist",
    );
    return identifier.id;
  }

  /** The fields that a document sets. `id` is that of the resource which it updates. */
  function fieldsIn(body: Json, collection: string, id?: string): Fields {
    const { type, attributes, toOne = [], toMany = [] } = KINDS[collection];
    hasOnly(body, ["data"], "the document");
    hasOnly(body.data, ["type", "id", "attributes", "relationships"], "the resource");
    demand(body.data.type === type, 409, "the resource has another type");
    demand(body.data.id === id, id ? 409 : 403, "the id is not that of the address");
    hasOnly(body.data.attributes ?? {}, attributes, "attributes");
    hasOnly(body.data.relationships ?? {}, [...toOne, ...toMany], "relationships");
    const fields = { ...body.data.attributes };
    for (const [name, relationship] of Object.entries<Json>(body.data.relationships ?? {})) {
      hasOnly(relationship, ["data"], name);
      const { data } = relationship;
      demand(data !== undefined && Array.isArray(data) === toMany.includes(name), 400, `${name} has no proper data`);
      fields[name] = Array.isArray(data) ? data.map((one) => idOf(one, "authors")) : data && idOf(data, "authors");
    }
    return fields;
  }

  function shown(row: Fields, collection: string): Fields {
    const { type, attributes, toOne = [], toMany = [] } = KINDS[collection];
    const person = (id: string) => ({ type: "people", id });
    const relationships = [
      ...toOne.map((name) => [name, { data: row[name] ? person(row[name]) : null }]),
      ...toMany.map((name) => [name, { data: (row[name] ?? []).map(person).reverse() }]),
    ];
    return {
      type,
      id: row.id,
      attributes: Object.fromEntries(attributes.map((name) => [name, row[name] ?? null])),
      relationships: Object.fromEntries(relationships),
      links: { self: `/${collection}/${row.id}` },
    };
  }

  function serveShelved(method: string, shelf: string, body: Json): [number, Fields?] {
    if (method === "GET") {
      const ids = [...shelved].filter((one) => one.startsWith(`${shelf}/`)).map((one) => one.split("/")[1]);
      return [200, { data: ids.map((id) => ({ type: "books", id })) }];
    }
    demand(method === "POST" || method === "DELETE", 403, "the relationship cannot be replaced whole");
    hasOnly(body, ["data"], "the document");
    demand(Array.isArray(body.data), 400, "data must be a list");
    for (const one of body.data) shelved[method === "POST" ? "add" : "delete"](`${shelf}/${idOf(one, "books")}`);
    return [204];
  }

  function serve(method: string, url: URL, body: Json): [number, Fields?] {
    const [collection = "", id, ...rest] = url.pathname.split("/").slice(1);
    const all = rows[collection];
    demand(all, 404, "no such collection");
    for (const name of url.searchParams.keys()) demand(/^page\[(size|after)\]$/.test(name), 400, `what is ${name}?`);
    if (id === undefined && method === "GET") {
      const start = Number(url.searchParams.get("page[after]") ?? 0);
      url.searchParams.set("page[after]", String(start + PAGE));
      const data = all.slice(start, start + PAGE).map((row) => shown(row, collection));
      return [200, { data, links: { next: start + PAGE < all.length ? url.href : null } }];
    }
    if (id === undefined) {
      demand(method === "POST", 405, "not on a collection");
      const row = { ...fieldsIn(body, collection), id: String(++serial) };
      all.push(row);
      return [201, { data: shown(row, collection) }];
    }
    const row = all.find((one) => one.id === id);
    if (!row) return [404, { errors: [{ status: "404", title: "Not found" }] }];
    if (collection === "shelves" && rest.join("/") === "relationships/books") return serveShelved(method, id, body);
    demand(rest.length === 0 && ["GET", "PATCH", "DELETE"].includes(method), 405, "not on a resource");
    if (method === "PATCH") Object.assign(row, fieldsIn(body, collection, id));
    if (method !== "DELETE") return [200, { data: shown(row, collection) }];
    all.splice(all.indexOf(row), 1);
    return [204];
  }

  const server = await listen(async (request, response) => {
    const { method = "", headers, url } = request;
    const sent = await text(request);
    let answer: [number, Fields?];
    try {
      demand(headers.accept === MEDIA_TYPE, 406, "the answer can only be JSON:API");
      demand(sent === "" || headers["content-type"] === MEDIA_TYPE, 415, "the body must be JSON:API");
      answer = serve(method, new URL(`http://${headers.host}${url}`), sent ? JSON.parse(sent) : undefined);
    } catch (error) {
      const status = error instanceof Refusal ? error.status : 400;
      refusals.push(`${method} ${url} ${sent}: ${error}`);
      answer = [status, { errors: [{ status: String(status), detail: String(error) }] }];
    }
    response.writeHead(answer[0], { "content-type": MEDIA_TYPE }).end(answer[1] && JSON.stringify(answer[1]));
  });
  return { ...server, rows, shelved, refusals };
}
