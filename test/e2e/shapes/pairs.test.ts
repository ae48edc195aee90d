// Values that one call has in another place or form than the next.
import { boolean, crud, integer, object, string } from "../../discover/api.js";
import { proveShapes, routes, type Shape } from "./lifecycle.js";

function shape(title, name, { takes, gives, updates = takes, method = "PATCH" }, row, rest): Shape {
  const { [`PATCH /${name}s/{id}`]: _, ...operations } = crud(`/${name}s`, "id", gives, takes);
  return {
    title,
    name,
    operations: { ...operations, [`${method} /${name}s/{id}`]: { takes: updates, gives } },
    objects: [{ name, ...routes(`/${name}s`, "id", method), keyType: "number", ...row }],
    creates: [[`POST /${name}s`, rest.config]],
    importId: "1",
    deletes: [[`DELETE /${name}s/1`]],
    ...rest,
  };
}

const readOnly = { ...string, readOnly: true };
const policy = object({ id: readOnly, type: { ...readOnly, enum: ["policy"] }, summary: readOnly }, "id", "type");
const pager = object({ id: { ...integer, readOnly: true }, name: string, policy }, "name", "policy");
const crate = object({ id: integer, name: string, view_count: integer }, "name");

proveShapes("pairs", "tofu", [
  shape(
    "a flag that is read as {enabled}, and a field that is read inside config",
    "gate",
    {
      takes: object({ name: string, locked: boolean, tier: string }, "name"),
      gives: object({
        id: integer,
        name: string,
        locked: object({ enabled: boolean }),
        config: object({ tier: string, host: string }),
      }),
    },
    { present: ({ locked, tier, ...rest }) => ({ ...rest, locked: { enabled: locked }, config: { tier, host: "h" } }) },
    {
      config: { name: "a", locked: true, tier: "low" },
      state: { config: { host: "h" } },
      change: { locked: false, tier: "high" },
      updates: [["PATCH /gates/1", { name: "a", locked: false, tier: "high" }]],
      stored: [{ id: 1, name: "a", locked: false, tier: "high" }],
    },
  ),
  shape(
    "an id that is read as an object with outputs of its own",
    "host",
    {
      takes: object({ name: string, address: integer }, "name"),
      gives: object({ id: integer, name: string, address: object({ id: integer, ip: string }) }),
    },
    { present: ({ address, ...rest }) => ({ ...rest, address: { id: address, ip: `192.0.2.${address}` } }) },
    {
      config: { name: "a", address: 7 },
      state: { address_details: { id: 7, ip: "192.0.2.7" } },
      change: { address: 8 },
      updates: [["PATCH /hosts/1", { name: "a", address: 8 }]],
      stored: [{ id: 1, name: "a", address: 8 }],
    },
  ),
  shape(
    "an update that has a field inside settings",
    "pump",
    {
      takes: object({ name: string, speed: integer }, "name"),
      updates: object({ name: string, settings: object({ speed: integer }) }),
      gives: object({ id: integer, name: string, speed: integer }),
    },
    { rewrite: ({ settings, ...rest }) => ({ ...rest, ...settings }) },
    {
      config: { name: "a", speed: 1 },
      change: { speed: 2 },
      updates: [["PATCH /pumps/1", { name: "a", settings: { speed: 2 } }]],
      stored: [{ id: 1, name: "a", speed: 2 }],
    },
  ),
  shape(
    "a create that has a field inside an object",
    "runner",
    {
      takes: object({ name: string, image: object({ id: string }, "id") }, "name", "image"),
      updates: object({ name: string, image_id: string }),
      gives: object({ id: integer, name: string, image: object({ id: string }) }),
    },
    { rewrite: ({ image_id, ...rest }) => ({ ...rest, ...(image_id && { image: { id: image_id } }) }) },
    {
      config: { name: "a", image_id: "old" },
      creates: [["POST /runners", { name: "a", image: { id: "old" } }]],
      change: { image_id: "new" },
      updates: [["PATCH /runners/1", { name: "a", image_id: "new" }]],
      stored: [{ id: 1, name: "a", image: { id: "new" } }],
    },
  ),
  shape(
    "a reference whose id is read-only",
    "pager",
    { takes: pager, gives: pager },
    {},
    {
      config: { name: "a", policy: { id: "day" } },
      creates: [["POST /pagers", { name: "a", policy: { id: "day", type: "policy" } }]],
      change: { policy: { id: "night" } },
      updates: [["PATCH /pagers/1", { name: "a", policy: { id: "night", type: "policy" } }]],
      stored: [{ id: 1, name: "a", policy: { id: "night", type: "policy" } }],
    },
  ),
  shape(
    "a field that is wrongly taken for the server's, which a PUT must not erase",
    "crate",
    { takes: crate, gives: crate, method: "PUT" },
    { rewrite: (stored, { previous }) => (previous ? stored : { ...stored, view_count: 3 }) },
    {
      config: { name: "a" },
      state: { view_count: 3 },
      change: { name: "b" },
      updates: [["PUT /crates/1", { id: 1, name: "b", view_count: 3 }]],
      stored: [{ id: 1, name: "b", view_count: 3 }],
    },
  ),
]);
