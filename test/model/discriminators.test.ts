import { expect, test } from "vitest";
import { readSpec } from "../../src/load/index.js";
import { childrenOf } from "../../src/model/tree.js";
import { schemaWriter } from "../../src/render/mock/schemas.js";
import { document, find, object, operation, ref, string, summary, widget } from "./specs.js";

const kindOf = (...values: string[]) => ({ ...string, enum: values });

function routed(schemas, { discriminator = {}, beside = {}, ...rest } = {}) {
  const route = {
    ...beside,
    oneOf: Object.keys(schemas).map(ref),
    discriminator: { propertyName: "kind", ...discriminator },
  };
  return widget({ create: { route }, update: { route }, read: { route }, schemas, ...rest });
}

const tags = (resource) =>
  Object.fromEntries(childrenOf(find(resource, "route")).map((one) => [one.name, find(one, "kind")?.default]));

test("a discriminator with no mapping has the value of its enum that the schema's name has", () => {
  const kind = kindOf("ship", "air_ship", "route");
  const schemas = { ShipRouteBody: object({ kind, port: string }), AirshipRouteBody: object({ kind, mast: string }) };
  const resource = routed(schemas);
  expect(tags(resource)).toEqual({ ship: "ship", air_ship: "air_ship" });
  expect(resource.decisions).toContainEqual(
    expect.objectContaining({
      setting: "constant",
      value: "ship",
      inferred: expect.objectContaining({ rule: "tag-in-name" }),
    }),
  );
  const given = { widget: { "route/(ship_route_body)": "ship_route_body" } };
  expect(tags(routed(schemas, { given }))).toEqual({ ship_route_body: "ship", air_ship: "air_ship" });
});

test("the enum may stand beside the union", () => {
  const schemas = { Ship: object({ port: string }), Rail: object({ kind: string, yard: string }) };
  expect(tags(routed(schemas, { beside: object({ kind: kindOf("SHIP", "RAIL") }) }))).toEqual({
    ship: "SHIP",
    rail: "RAIL",
  });
});

test("a name that tells of no value leaves the choice to the user, and one with no enum is the value", () => {
  const kind = kindOf("ship", "rail");
  const resource = routed({ ShipRoute: object({ kind, port: string }), Overland: object({ kind, yard: string }) });
  expect(summary(resource, "route.overland.kind")).toBe("String Required");
  expect(find(resource, "route.overland.kind").enum).toEqual(["ship", "rail"]);
  const plain = { Ship: object({ kind: string, port: string }), Rail: object({ kind: string, yard: string }) };
  expect(tags(routed(plain))).toEqual({ ship: "Ship", rail: "Rail" });
});

test("variants that differ only in such a discriminator take the values of its enum", () => {
  const kind = kindOf("ship", "rail");
  const resource = routed({ ShipRoute: object({ kind, note: string }), RailRoute: object({ kind, note: string }) });
  expect(find(resource, "route.kind").enum).toEqual(["ship", "rail"]);
});

test.each(["Other", "#/components/schemas/Other"])("the defaultMapping %s has no value filled in", (defaultMapping) => {
  const discriminator = { mapping: { ship: "Ship" }, defaultMapping };
  const Ship = object({ kind: string, port: string });
  const resource = routed({ Other: object({ kind: string, note: string }), Ship }, { discriminator });
  expect(tags(resource)).toEqual({ other: undefined, ship: "ship" });
  expect(summary(resource, "route.other.kind")).toBe("String Optional");
  const bare = routed({ Other: object({ note: string }), Ship }, { discriminator });
  expect(tags(bare)).toEqual({ other: undefined, ship: "ship" });
});

test("a defaultMapping is a subtype of its base", () => {
  const discriminator = { propertyName: "kind", mapping: { ship: "Ship" }, defaultMapping: "Other" };
  const schemas = {
    Route: { ...object({ kind: string }), discriminator },
    Ship: { allOf: [ref("Route"), object({ port: string })] },
    Other: object({ note: string }),
  };
  const resource = widget({ create: { route: ref("Route") }, read: { route: ref("Route") }, schemas });
  expect(tags(resource)).toEqual({ ship: "ship", other: undefined });
});

test("the mock takes the create's value in an update whose variants have only their names", () => {
  const kind = kindOf("ship", "rail");
  const union = (...names: string[]) => ({ oneOf: names.map(ref), discriminator: { propertyName: "kind" } });
  const schemas = {
    NewShip: object({ kind, port: string }),
    NewRail: object({ kind, yard: string }),
    ShipChange: object({ port: string }),
    RailChange: object({ yard: string }),
  };
  const body = object({ create: union("NewShip", "NewRail"), update: union("ShipChange", "RailChange") });
  const [post] = readSpec(document({ "/routes": { post: operation(body) } }, schemas)).operations;
  const writer = schemaWriter();
  writer.write(post.body.contents[0].schema);
  const variants = [...writer.finish().values()].flatMap(({ anyOf }) => anyOf ?? []);
  expect(variants.map(({ properties }) => properties.kind.enum[0]).sort()).toEqual(["rail", "rail", "ship", "ship"]);
});
