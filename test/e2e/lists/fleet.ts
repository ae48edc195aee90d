// An API with a list of each kind, and with links that need the name of a role beside its id.
import { crud, documentOf, integer, list, object, string } from "../../discover/api.js";
import { type ApiTable, type FakeApi, type Fields, type Handler, type Json, Refusal } from "../../support/index.js";

const done = { status: 204 };
const route = object({ destination: string, gateway: string }, "destination", "gateway");
const written = {
  name: string,
  networks: list(integer),
  volume_ids: list(integer),
  routes: list(route),
  pools: list(string),
  notes: list(string),
  keys: list(string),
  disks: list(string),
};
const server = object({ id: string, ...written, tags: list(string), aliases: list(string), mirrors: list(string) });
const volumes = object({ volume_ids: { ...list(integer), maxItems: 2 } }, "volume_ids");
const network = object({ network: integer }, "network");
const members = object({ members: list(object({ member_id: string, type: { ...string, enum: ["server", "disk"] } })) });
const action = (field: string, ...names: string[]) => ({
  oneOf: names.map((name) => object({ type: { ...string, enum: [name] }, [field]: string }, "type", field)),
});
const newWorker = object({ name: string, size: string, count: integer }, "name", "size");
const worker = object({ id: { ...string, readOnly: true }, ...newWorker.properties }, "name", "size");
const role = { $ref: "#/components/schemas/Role" };
const named = object({ name: string }, "name");

export const OPERATIONS = {
  ...crud("/servers", "id", server, object(written, "name")),
  "PATCH /servers/{id}": { takes: object({ name: string }), gives: server },
  "PUT /servers/{id}/tags": { takes: object({ names: list(string) }), ...done },
  "PUT /servers/{id}/replicas": { takes: list(string), ...done },
  "PUT /servers/{id}/notes": { takes: list(string), ...done },
  "PUT /servers/{id}/aliases/{alias}": done,
  "DELETE /servers/{id}/aliases/{alias}": done,
  "POST /servers/{id}/volumes": { takes: volumes, ...done },
  "DELETE /servers/{id}/volumes": { takes: volumes, ...done },
  "POST /servers/{id}/actions/attach_to_network": { takes: network, ...done },
  "POST /servers/{id}/actions/detach_from_network": { takes: network, ...done },
  "POST /servers/{id}/actions/add_route": { takes: route, ...done },
  "POST /servers/{id}/actions/update_route": { takes: route, ...done },
  "POST /servers/{id}/actions/delete_route": { takes: object({ destination: string }, "destination"), ...done },
  "POST /pools/{pool}/members": { takes: members, ...done },
  "DELETE /pools/{pool}/members": { takes: members, ...done },
  "POST /servers/{id}/actions": { takes: action("key", "add_key", "remove_key"), ...done },
  "POST /disks/{disk}/actions": { takes: action("server_id", "attach", "detach"), ...done },

  ...crud(
    "/clusters",
    "id",
    object({ id: string, name: string, workers: list(worker) }),
    object({ name: string, workers: list(worker) }),
  ),
  "PATCH /clusters/{id}": { takes: object({ name: string }), ...done },
  ...crud("/clusters/{cluster_id}/workers", "id", worker, newWorker),
  "PATCH /clusters/{cluster_id}/workers/{id}": { takes: object({ name: string, count: integer }), ...done },

  ...crud("/users", "id", object({ id: string, name: string }), named),
  ...crud("/roles", "id", role, named),
  "GET /users/{id}/roles": { gives: list(role) },
  "POST /users/{id}/roles": { takes: list(role), ...done },
  "DELETE /users/{id}/roles": { takes: list(role), ...done },
  "GET /users/{id}/badges": { gives: list(object({ id: string })) },
  "PUT /users/{id}/badges": { takes: object({ badges: list(string) }), ...done },
  "PUT /users/{id}/badges/{badge_id}": done,
  "DELETE /users/{id}/badges/{badge_id}": done,
};

export const SPEC = documentOf(OPERATIONS, {
  components: { schemas: { Role: object({ id: string, name: string, description: string }) } },
});

const rowOf = (name: string, more = {}) => {
  const item = `/${name}s/{id}`;
  const steps = { read: `GET ${item}`, update: `PATCH ${item}`, delete: `DELETE ${item}`, list: `GET /${name}s` };
  return { name, create: `POST /${name}s`, ...steps, ...more };
};

export function tableOf(api: () => FakeApi): ApiTable {
  const stored = (kind: string, id: string | undefined): Fields => {
    const found = api()
      .objects(kind)
      .all()
      .find((one) => one.id === id);
    if (!found) throw new Refusal(404, `no such ${kind}`);
    return found;
  };
  const edit =
    (field: string, change: (held: Json[], body: Json, params: Fields) => Json[], kind = "server"): Handler =>
    ({ params, body }) => {
      const one = stored(kind, params.id ?? body.server_id ?? body.members[0].member_id);
      one[field] = change(one[field] ?? [], body, params);
      return done;
    };
  const without = (held: Json[], ...gone: Json[]) => held.filter((one) => !gone.includes(one));
  const elsewhere = (held: Json[], { destination }: Json) => held.filter((one) => one.destination !== destination);
  /** Either the id or the name alone finds no role. */
  const rolesIn = (body: Json[]) =>
    body.map(({ id, name }) => {
      if (stored("role", id).name !== name) throw new Refusal(404, "Role not found");
      return id;
    });

  return {
    objects: [
      rowOf("server"),
      rowOf("user", { hidden: ["roles", "badges"] }),
      rowOf("role"),
      rowOf("cluster", {
        rewrite: (one: Fields) => ({
          ...one,
          workers: one.workers.map((each: Fields) => ({ id: `w-${each.name}`, ...each })),
        }),
      }),
    ],
    routes: {
      "PUT /servers/{id}/tags": edit("tags", (_, { names }) => names.toSorted()),
      "PUT /servers/{id}/replicas": edit("mirrors", (_, body) => body),
      "PUT /servers/{id}/aliases/{alias}": edit("aliases", (held, _, { alias }) => [...held, alias.toLowerCase()]),
      "DELETE /servers/{id}/aliases/{alias}": edit("aliases", (held, _, { alias }) => without(held, alias)),
      "POST /servers/{id}/volumes": edit("volume_ids", (held, body) => [...held, ...body.volume_ids]),
      "DELETE /servers/{id}/volumes": edit("volume_ids", (held, body) => without(held, ...body.volume_ids)),
      "POST /servers/{id}/actions/attach_to_network": edit("networks", (held, body) => [...held, body.network]),
      "POST /servers/{id}/actions/detach_from_network": edit("networks", (held, body) => without(held, body.network)),
      "POST /servers/{id}/actions/add_route": edit("routes", (held, body) => [...held, body]),
      "POST /servers/{id}/actions/update_route": edit("routes", (held, body) => [...elsewhere(held, body), body]),
      "POST /servers/{id}/actions/delete_route": edit("routes", elsewhere),
      "POST /pools/{pool}/members": edit("pools", (held, _, { pool }) => [...held, pool]),
      "DELETE /pools/{pool}/members": edit("pools", (held, _, { pool }) => without(held, pool)),
      "POST /servers/{id}/actions": edit("keys", (held, { type, key }) =>
        type === "add_key" ? [...held, key] : without(held, key),
      ),
      "POST /disks/{disk}/actions": edit("disks", (held, { type }, { disk }) =>
        type === "attach" ? [...held, disk] : without(held, disk),
      ),

      "POST /clusters/{id}/workers": ({ params, body }) => {
        stored("cluster", params.id).workers.push({ id: `w-${body.name}`, ...body });
        return { status: 201, body: { id: `w-${body.name}`, ...body } };
      },
      "* /clusters/{id}/workers/{worker}": ({ method, params, body }) => {
        const { workers } = stored("cluster", params.id);
        const at = workers.findIndex(({ id }: Fields) => id === params.worker);
        workers.splice(at, 1, ...(method === "DELETE" ? [] : [{ ...workers[at], ...body }]));
        return done;
      },

      "GET /users/{id}/badges": ({ params }) => ({
        body: stored("user", params.id).badges.map((id: string) => ({ id })),
      }),
      "PUT /users/{id}/badges": edit("badges", (_, { badges }) => badges, "user"),
      "PUT /users/{id}/badges/{badge}": edit("badges", (held, _, { badge }) => [...held, badge], "user"),
      "DELETE /users/{id}/badges/{badge}": edit("badges", (held, _, { badge }) => without(held, badge), "user"),
      "GET /users/{id}/roles": ({ params }) => ({
        body: (stored("user", params.id).roles ?? []).map((id: string) => stored("role", id)),
      }),
      "POST /users/{id}/roles": ({ params, body }) => {
        const user = stored("user", params.id);
        user.roles = [...(user.roles ?? []), ...rolesIn(body)];
        return done;
      },
      "DELETE /users/{id}/roles": ({ params, body }) => {
        const user = stored("user", params.id);
        user.roles = body.length === 0 ? [] : without(user.roles, ...rolesIn(body));
        return done;
      },
    },
  };
}
