// One API with an attribute of every kind, and a way to try one setting on one of them.
import { stringify } from "yaml";
import { modelOf } from "../../src/commands/pipeline.js";
import { parseConfig } from "../../src/decide/index.js";
import { discover } from "../../src/discover/index.js";
import { readSpec } from "../../src/load/index.js";
import { boolean, document, integer, list, object, operation, ref, string } from "../model/specs.js";

const map = (values) => ({ type: "object", additionalProperties: values });
const readOnly = (schema) => ({ ...schema, readOnly: true });
const parameter = (name, place, required = true) => ({ name, in: place, required, schema: string });
const inner = object({ word: string, peer: string, seen: readOnly(string) });

const inputs = {
  text: string,
  peer: string,
  needed: string,
  size: integer,
  flag: boolean,
  box: inner,
  words: list(string),
  bag: { ...list(string), uniqueItems: true },
  rows: list(inner),
  notes: map(string),
  boxes: map(inner),
  anything: {},
  shape: { oneOf: [ref("Round"), ref("Square")] },
};
const schemas = {
  Round: object({ radius: integer }),
  Square: object({ side: integer }),
  Person: object({ id: string, name: string, a: string, b: string, c: string, d: string }),
  Widget: object({
    id: readOnly(string),
    ...inputs,
    fixed: string,
    stamp: readOnly(string),
    maker: readOnly(ref("Person")),
    log: readOnly(list(object({ line: string, peer: string }))),
    state: readOnly(object({ there: string })),
  }),
};
const update = object({ ...inputs, hidden: string }, ["needed"]);
const create = object({ ...inputs, hidden: string, fixed: string }, ["needed"]);
const shop = parameter("shop", "path");

export const KINDS_API = document(
  {
    "/shops/{shop}/widgets": {
      parameters: [shop],
      post: operation(create, ref("Widget"), { parameters: [parameter("plan", "query")] }),
    },
    "/shops/{shop}/widgets/{id}": {
      parameters: [shop, parameter("id", "path")],
      get: operation(undefined, ref("Widget")),
      patch: operation(update, ref("Widget")),
      delete: operation(),
    },
    "/shops/{shop}/widgets/{id}/tune": { parameters: [shop, parameter("id", "path")], post: operation({}) },
    "/people/{id}": { parameters: [parameter("id", "path")], get: operation(undefined, ref("Person")) },
    "/reports/{year}": {
      parameters: [parameter("year", "path")],
      get: operation(undefined, object({ total: string, peer: string, state: object({ there: string }) }), {
        parameters: [parameter("only", "query", false), parameter("peer", "query", false)],
      }),
    },
  },
  schemas,
);

/** From each kind of attribute to a field of that kind. Those of the data source start with `report:`. */
export const KINDS = {
  string: "text",
  required: "needed",
  integer: "size",
  boolean: "flag",
  object: "box",
  list: "words",
  set: "bag",
  objects: "rows",
  map: "notes",
  objectMap: "boxes",
  free: "anything",
  variant: "shape.round",
  createOnly: "fixed",
  neverRead: "hidden",
  nested: "box.word",
  element: "rows.word",
  key: "id",
  parent: "shop",
  query: "plan",
  output: "stamp",
  embedded: "maker",
  nestedOutput: "box.seen",
  elementOutput: "log.line",
  argument: "report:year",
  filter: "report:only",
  result: "report:total",
};

export function modelWith(source, settings) {
  const provider = { name: "shop", namespace: "acme", module: "example.com/terraform-provider-shop", shared: {} };
  const text = stringify({ version: 1, spec: "openapi.json", provider, ...settings });
  const spec = readSpec(source);
  return { text, build: () => modelOf(spec, discover(spec), parseConfig(text, "tfsmith.yaml")) };
}

export function onKind(kind, settings) {
  const [path, source] = KINDS[kind].split(":").reverse();
  const fields = { [path]: settings };
  return modelWith(
    KINDS_API,
    source ? { data_sources: { [source]: { fields } } } : { resources: { shop_widget: { fields } } },
  );
}
