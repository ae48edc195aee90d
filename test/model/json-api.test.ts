import { describe, expect, test } from "vitest";
import { collection, document, find, list, modelOf, object, string, summary } from "./specs.js";

const typed = (...types) => object({ id: string, type: { ...string, ...(types.length > 0 && { enum: types }) } });
const to = (data) => object({ data, links: object({ related: string }) });
const resource = (members, required = []) => object({ data: object(members, required) }, ["data"]);

function widgetWith({ type = string, relationships = {}, shown = {} }, fields?) {
  const attributes = object({ title: string, type: string }, ["title"]);
  const members = { type, attributes, relationships: object({ maker: to(typed("people")), ...relationships }) };
  const paths = collection("/widgets", {
    create: resource(members, ["type"]),
    update: resource({ type, id: string, attributes }),
    read: resource({
      ...members,
      id: string,
      links: object({ self: string }),
      relationships: object({ ...members.relationships.properties, ...shown }),
    }),
  });
  const schema = list({ ...string, enum: ["maker", "parts", "buyer"] });
  paths["/widgets/{id}"].get.parameters = [{ name: "include", in: "query", schema }];
  return modelOf(document(paths), fields && { resources: { widget: { fields } } }).resources[0];
}

describe("a JSON:API resource", () => {
  test("has its attributes at the top, and repeats its id in an update", () => {
    const widget = widgetWith({ type: { ...string, enum: ["gadgets"] } });
    const shown = widget.attributes.filter(({ is }) => !is.has("Constant"));
    expect(shown.map(({ name, wire }) => `${name} ${wire.join(".")}`)).toEqual([
      "id id",
      "title attributes.title",
      "type attributes.type",
      "maker_id relationships.maker.data",
    ]);
    expect(widget.attributes.find(({ id }) => id === "type")?.default).toBe("gadgets");
    expect(summary(widget, "id")).toBe("String Output Echoed");
    expect(summary(widget, "title")).toBe("String Required");
    expect(summary(widget, "maker_id")).toContain("CreateOnly");
  });

  test("takes its type from an example, or else from its collection", () => {
    const typeOf = (type) => widgetWith({ type }).attributes.find(({ id }) => id === "type");
    expect(typeOf({ ...string, example: "gadget" })?.default).toBe("gadget");
    expect(typeOf(string)).toMatchObject({ default: "widgets", enum: undefined });
  });

  test("holds ids where the type of a relationship is known, and else the type too", () => {
    const widget = widgetWith({
      relationships: { parts: to(list(typed("parts"))), owner: to(typed("people", "teams")), other: to(typed()) },
      shown: { buyer: to(typed()), orders: object({ links: object({ related: string }) }) },
    });
    expect(find(widget, "part_ids")).toMatchObject({ type: "Set", elem: { related: "parts", pick: ["id"] } });
    for (const name of ["owner", "other"])
      expect(find(widget, name).attributes.map((one) => one.name)).toEqual(["id", "type"]);
    expect(widget.read?.params).toEqual([{ in: "Query", name: "include", value: "maker" }]);
    expect(summary(widget, "buyer_id")).toBe("String Output");
    expect(widget.attributes.filter(({ name }) => name.startsWith("order"))).toEqual([]);
  });

  test("stays as the spec has it when its attributes are not to be flattened", () => {
    const widget = widgetWith({}, { attributes: { flatten: false } });
    expect(widget.attributes.map(({ name }) => name)).toEqual(["id", "attributes", "links", "relationships", "type"]);
  });
});

test("an object that merely has a field called attributes keeps it", () => {
  const read = object({ data: object({ id: string, colour: string, attributes: object({ size: string }) }) });
  const [widget] = modelOf(document(collection("/widgets", { create: read, read }))).resources;
  expect(summary(widget, "attributes.size")).toBeDefined();
});
