// The stockroom sample's service, written by hand. It refuses whatever is not OData.
import { text } from "node:stream/consumers";
import type { Fields } from "../../support/index.js";
import { listen } from "../../support/loopback.js";

const TEXT = "'((?:[^']|'')*)'";
const WAREHOUSE = `/Warehouses\\(${TEXT}\\)`;
const PAGE = 2;

export async function startStockroom() {
  const rows = { warehouses: [] as Fields[], bins: [] as Fields[], prices: [] as Fields[] };
  const writes: string[] = [];
  let serial = 0;
  const sets = [
    { rows: "warehouses", list: "/Warehouses", item: WAREHOUSE, keys: ["code"], fields: ["city"] },
    {
      rows: "bins",
      list: `${WAREHOUSE}/Bins`,
      item: `${WAREHOUSE}/Bins\\((\\d+)\\)`,
      keys: ["code", "id"],
      fields: ["label"],
    },
    {
      rows: "prices",
      list: "/Prices",
      item: `/Prices\\(sku=${TEXT},year=(\\d+)\\)`,
      keys: ["sku", "year"],
      fields: ["cents"],
    },
  ];
  const refuse = (status: number, message: string) => [status, { error: { code: String(status), message } }] as const;

  function serve(method: string, url: URL, body: Fields): readonly [number, Fields?] {
    // A slash in a key has to be escaped, so the path is split before it is decoded.
    const path = url.pathname
      .split("/")
      .map((part) => decodeURIComponent(part).replaceAll("/", "\0"))
      .join("/");
    for (const set of sets) {
      const [item, list] = [set.item, set.list].map((pattern) => new RegExp(`^${pattern}$`).exec(path));
      const given = (item ?? list)?.slice(1).map((key) => key.replaceAll("''", "'").replaceAll("\0", "/"));
      if (!given) continue;
      const isBin = set.rows === "bins";
      if (isBin && !rows.warehouses.some(({ code }) => code === given[0])) return refuse(404, "no such warehouse");
      const all: Fields[] = rows[set.rows];
      const found = all.filter((row) => given.every((key, at) => String(row[set.keys[at]]) === key));
      const shown = ({ code, ...rest }: Fields) => ({
        "@odata.etag": `W/"${++serial}"`,
        ...(!isBin && { code }),
        ...rest,
      });
      const allowed = [...set.fields, ...(list && !isBin ? set.keys : [])];
      const unknown = Object.keys(body).find((name) => !allowed.includes(name));
      if (unknown) return refuse(400, `${unknown} cannot be written`);

      if (list && method === "GET") {
        const [skip, top] = [url.searchParams.get("$skiptoken") ?? 0, url.searchParams.get("$top") ?? found.length].map(
          Number,
        );
        const end = Math.min(skip + PAGE, top);
        url.searchParams.set("$skiptoken", String(end));
        const next = end < Math.min(found.length, top) ? url.href : undefined;
        return [
          200,
          { "@odata.context": "$metadata", value: found.slice(skip, end).map(shown), "@odata.nextLink": next },
        ];
      }
      if (list && method === "POST") {
        const row = { ...body, ...(isBin && { code: given[0], id: ++serial }) };
        if (all.some((other) => set.keys.every((key) => other[key] === row[key]))) return refuse(409, "it exists");
        all.push(row);
        return [201, shown(row)];
      }
      if (list) return refuse(405, "not on a collection");
      if (found.length === 0) return refuse(404, "no such entity");
      if (method === "GET") return [200, { "@odata.context": "$metadata", ...shown(found[0]) }];
      if (method === "PATCH") Object.assign(found[0], body);
      else if (method === "DELETE") all.splice(all.indexOf(found[0]), 1);
      else return refuse(405, "not on an entity");
      return [204];
    }
    return refuse(400, "the path is not valid OData");
  }

  const server = await listen(async (request, response) => {
    const { method = "", headers, url } = request;
    if (method !== "GET") writes.push(`${method} ${url}`);
    const [status, body] = serve(
      method,
      new URL(`http://${headers.host}${url}`),
      JSON.parse((await text(request)) || "{}"),
    );
    response
      .writeHead(status, { "content-type": "application/json;odata.metadata=minimal" })
      .end(body && JSON.stringify(body));
  });
  return { ...server, rows, writes };
}
