// An API in which nearly every field of a machine is changed by a call of its own.
import { boolean, documentOf, integer, list, object, string } from "../../discover/api.js";

const choice = (...values: string[]) => ({ type: "string", enum: values });
const protection = object({ delete: boolean, rebuild: boolean });
const window = object({ day: string, hour: integer });
const inputs = {
  name: string,
  note: string,
  plan: string,
  region: string,
  image: string,
  version: string,
  pool_id: integer,
  backups: boolean,
  ipv6: boolean,
  window,
  networks: list(integer),
};
const machine = object({ id: integer, ...inputs, protection, power: string, firmware: string });
const task = object({ id: integer, status: choice("running", "success", "error") });
const started = { gives: object({ task }), status: 201 };
const action = (type: string, fields = {}, ...required: string[]) =>
  object({ type: choice(type), ...fields }, "type", ...required);

const label = object({ id: string, text: string, color: string });
const disk = object({ id: string, title: string, size: integer });
const pump = object({ id: string, speed: integer, zone: string, well: string });
const tank = { name: string, size: integer, grade: string };
const ofTank = (fields = {}) => object({ name: string, ...fields }, "name", ...Object.keys(fields));
const change = object({ op: string, path: string, value: {} }, "op", "path");

export const SPEC = documentOf({
  "GET /machines": { gives: list(machine) },
  "POST /machines": {
    takes: object({ ...inputs, password: string, public: { ...boolean, default: true } }, "name", "plan", "region"),
    gives: machine,
  },
  "GET /machines/{id}": { gives: machine },
  "PATCH /machines/{id}": { takes: object({ id: integer, note: string }), gives: machine },
  "DELETE /machines/{id}": { status: 204 },
  "POST /machines/{id}/resize": {
    takes: object({ new_size: string, grow_disk: boolean, region: string }, "new_size", "grow_disk", "region"),
    ...started,
  },
  "POST /machines/{id}/upgrade": {
    takes: object({ version: string, when: choice("now", "tonight") }, "version", "when"),
    status: 204,
  },
  "POST /machines/{id}/rebuild": { takes: object({ image: string }, "image"), ...started },
  "POST /machines/{id}/change_protection": { takes: protection, status: 204 },
  "POST /machines/{id}/attach": { takes: object({ pool_id: integer }, "pool_id"), status: 204 },
  "POST /machines/{id}/detach": { status: 204 },
  "POST /machines/{id}/attach_to_network": { takes: object({ network: integer }, "network"), status: 204 },
  "POST /machines/{id}/detach_from_network": { takes: object({ network: integer }, "network"), status: 204 },
  "POST /machines/{id}/enable_public": { status: 204 },
  "POST /machines/{id}/disable_public": { status: 204 },
  "PUT /machines/{id}/password": { takes: object({ value: string }, "value"), status: 204 },
  "GET /machines/{id}/window": { gives: window },
  "PUT /machines/{id}/window": { takes: window, gives: window },
  "POST /machines/{id}/actions": {
    takes: {
      oneOf: [
        action("rename", { params: object({ name: string }, "name") }, "params"),
        action("snapshot", { name: string }),
        action("enable_backups"),
        action("disable_backups"),
        action("enable_ipv6"),
      ],
    },
    status: 204,
  },
  "GET /tasks/{id}": { gives: object({ task }) },

  "POST /disks": { takes: disk, gives: disk },
  "GET /disks/{id}": { gives: disk },
  "PUT /disks/{id}": { takes: disk, gives: disk },
  "DELETE /disks/{id}": { status: 204 },
  "POST /disks/{id}/resize": { takes: object({ size: integer }, "size"), status: 204 },

  "POST /pumps": { takes: object({ speed: integer, zone: string, well: string }), gives: pump },
  "GET /pumps/{id}": { gives: pump },
  "DELETE /pumps/{id}": { status: 204 },
  "POST /pumps/{id}/tweak": { takes: object({ speed: integer }), status: 204 },

  "POST /CreateTank": { takes: object(tank, "name"), gives: object(tank) },
  "POST /GetTank": { takes: ofTank(), gives: object(tank) },
  "POST /DeleteTank": { takes: ofTank(), status: 204 },
  "POST /SetTankSize": { takes: ofTank({ size: integer }), status: 204 },
  "POST /RenameTank": { takes: ofTank({ new_name: string }), status: 204 },
  "POST /ChangeTankGrade": { query: { "name!": string, "new_grade!": string, "drain!": boolean }, status: 204 },

  "POST /labels": { takes: object({ text: string, color: string }, "text"), gives: label },
  "GET /labels/{id}": { gives: label },
  "PATCH /labels/{id}": { takes: list(change), media: "application/json-patch+json", gives: label },
  "DELETE /labels/{id}": { status: 204 },
  "POST /badges": { takes: object({ text: string, color: string }, "text"), gives: label },
  "GET /badges/{id}": { gives: label },
  "PUT /badges/{id}": { takes: { type: "object" }, gives: label },
  "DELETE /badges/{id}": { status: 204 },
});
