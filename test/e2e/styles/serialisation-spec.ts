// An API that uses every way to write a value that a plain one does not.
import { document, integer, list, object, string } from "../../model/specs.js";

export const VENDOR = "application/vnd.orchard.v3+json";
const FORM = "application/x-www-form-urlencoded";
const id = { ...string, readOnly: true };
const map = { type: "object", additionalProperties: string };
const deep = { style: "deepObject", explode: true };
const nothing = { type: "object", properties: {}, additionalProperties: false };

const param = (name: string, place: string, schema: object, more = {}) => ({ name, in: place, schema, ...more });
const needed = (name: string, place: string, schema: object, more = {}) =>
  param(name, place, schema, { required: true, ...more });
const takes = (schema: object, type = "application/json", more = {}) => ({
  requestBody: { content: { [type]: { schema, ...more } } },
});
const gives = (schema: object, type = "application/json") => ({
  responses: { 200: { description: "", content: { [type]: { schema } } } },
});
const done = { responses: { 204: { description: "" } } };

const tree = object(
  {
    id,
    name: string,
    rows: list(integer),
    pests: list(string),
    crown: object({ width: integer, grafts: list(string) }),
    limbs: list(object({ side: string })),
    labels: map,
  },
  ["name"],
);
const encoding = {
  rows: { explode: false },
  pests: { style: "pipeDelimited" },
  crown: deep,
  limbs: deep,
  labels: { contentType: "application/json" },
};
const search = object({ page: integer, page_size: { ...integer, maximum: 2 }, name: string, any_of: list(string) }, [
  "page",
]);
const treeKey = needed("id", "path", string, { style: "matrix" });

const basket = object({ name: string, note: string }, ["name"]);
const shed = needed("shed", "query", { ...string, enum: ["north", "south"], default: "north" });
const ladder = object({ id, height: integer });
const survey = object({ total: integer });
const area = object({ x: integer, id: integer });

export const spec = document({
  "/trees": {
    post: {
      ...takes(tree, FORM, { encoding }),
      ...gives(tree, VENDOR),
      parameters: [
        needed("Repeatability-Request-ID", "header", string),
        needed("Repeatability-First-Sent", "header", string),
      ],
    },
    get: {
      ...gives(list(tree), VENDOR),
      parameters: [{ name: "q", in: "query", required: true, content: { "application/json": { schema: search } } }],
    },
  },
  "/trees/{id}": {
    parameters: [treeKey],
    get: gives(tree, VENDOR),
    put: {
      ...takes(tree, FORM, { encoding }),
      ...gives(tree, VENDOR),
      parameters: [param("If-Match", "header", string)],
    },
    delete: { ...takes(nothing, FORM), ...done, parameters: [needed("If-Match", "header", string)] },
  },
  "/baskets": { parameters: [shed], post: { ...takes(basket), ...gives(basket) }, get: gives(list(basket)) },
  "/baskets/{name}": {
    parameters: [needed("name", "path", string), shed],
    get: gives(basket),
    patch: { ...takes(object({ note: string })), ...gives(basket) },
    delete: done,
  },
  "/ladders": { post: { ...takes(nothing), ...gives(ladder) } },
  "/ladders/{id}": { parameters: [needed("id", "path", string, { style: "label" })], get: gives(ladder), delete: done },
  "/plots/{plots}/survey": {
    get: {
      ...gives(survey),
      parameters: [
        needed("plots", "path", list(string), { style: "label", explode: true }),
        param("area", "query", object({ from: area, kinds: list(string) }), deep),
        param("corner", "query", area, { explode: false }),
        param("path", "query", string, { allowReserved: true }),
        needed("unit", "query", { ...string, default: "acre" }),
        needed("X-Origin", "header", area, { explode: true }),
        needed("crew", "cookie", list(string), { explode: false }),
      ],
    },
  },
});
