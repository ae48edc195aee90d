// An API whose ships have nested blocks, and whose berths had a hand-written provider before.
import { boolean, document, integer, list, object, operation, string } from "../../model/specs.js";
import type { ApiTable } from "../../support/fake-api/table.js";

const readOnly = (schema: object) => ({ ...schema, readOnly: true });
const map = { type: "object", additionalProperties: string };

const ship = object(
  {
    id: readOnly(string),
    name: string,
    hull: object({ material: string, paint: string, plans: {} }, ["material"]),
    crew: list(object({ name: string, rank: string, cabin: object({ deck: integer }) }, ["name"])),
    flags: list(object({ country: string, size: integer }, ["country"])),
    radio: object({ call_sign: string }, ["call_sign"]),
    pilot: object({ licence: string, shift: string }),
    status: readOnly(object({ afloat: boolean })),
  },
  ["name", "hull"],
);

const berth = {
  name: string,
  note: string,
  depth: integer,
  covered: boolean,
  power: string,
  tags: map,
  labels: map,
  gate_code: string,
  mode: integer,
  tide: object({ source: string }),
  ropes: list(object({ name: string, length: integer, knots: list(string) }, ["name"])),
};
const made = object({ ...berth, zone: string, auto_init: boolean, voucher: string }, ["name"]);
const shown = object({ ...berth, zone: string }, ["name"]);

export const SPEC = document(
  {
    "/ships": { post: operation(ship, ship) },
    "/ships/{id}": { get: operation(undefined, ship), put: operation(ship, ship), delete: operation() },
    "/ports/{port}/berths": { post: operation(made, shown) },
    "/ports/{port}/berths/{name}": {
      get: operation(undefined, shown),
      put: operation(object(berth, ["name"]), shown),
      delete: operation(),
    },
    "/weather/{region}": { get: operation(undefined, object({ sky: string, wind: object({ knots: integer }) })) },
  },
  {},
  { securitySchemes: { token: { type: "http", scheme: "bearer" } }, security: [{ token: [] }] },
);

export const TABLE: ApiTable = {
  auth: ({ headers }) => headers.authorization === "Bearer sesame",
  objects: [
    {
      name: "ship",
      create: "POST /ships",
      read: "GET /ships/{id}",
      update: "PUT /ships/{id}",
      delete: "DELETE /ships/{id}",
      generated: () => ({ status: { afloat: true } }),
      // It fills blocks in at a create alone, so an update that left one out would erase it.
      rewrite: (fields, { previous }) =>
        previous
          ? fields
          : {
              pilot: { licence: "coastal", shift: "day" },
              ...fields,
              crew: fields.crew?.map((member: object) => ({ cabin: { deck: 3 }, ...member })),
            },
    },
    {
      name: "berth",
      create: "POST /ports/{port}/berths",
      read: "GET /ports/{port}/berths/{name}",
      update: "PUT /ports/{port}/berths/{name}",
      delete: "DELETE /ports/{port}/berths/{name}",
      keys: { name: "name" },
      createOnly: ["zone"],
      hidden: ["auto_init", "voucher"],
    },
  ],
  routes: { "GET /weather/{region}": () => ({ body: { sky: "clear", wind: { knots: 4 } } }) },
};

export const HOOK = `package provider

import "context"

func init() {
	Hooks.Configure = func(_ context.Context, block map[string]any) error {
		if login, ok := block["login"].(map[string]any); ok {
			block["token"] = login["pass"]
		}
		return nil
	}
}
`;
