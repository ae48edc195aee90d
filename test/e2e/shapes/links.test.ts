// Singletons, which are there before Terraform, and associations, whose neighbours must stay.
import { boolean, integer, list, object, string } from "../../discover/api.js";
import { proveShapes } from "./lifecycle.js";

const settings = object({ theme: string, locale: string, beta: boolean });
const user = object({ id: integer, login: string, email: string });
const route = object({ destination: string, gateway: string }, "destination");
const gone = { status: 204 };
const silent = { create: gone, update: gone };

proveShapes("links", "tofu", [
  ...["PUT", "PATCH", "POST"].map((method) => {
    const name = `${method.toLowerCase()}_settings`;
    const others = { locale: "fr", beta: true };
    return {
      title: `a singleton that ${method} sets, keeping what is not configured`,
      name,
      operations: { [`GET /${name}`]: { gives: settings }, [`${method} /${name}`]: { takes: settings } },
      objects: [
        { name, singleton: true, read: `GET /${name}`, update: `${method} /${name}`, updateStyle: "overwrite" },
      ],
      seed: (server) => server.objects(name).add({ theme: "plain", ...others }),
      vanish: null,
      config: { theme: "dark" },
      creates: [[`${method} /${name}`, { theme: "dark", ...others }]],
      state: others,
      change: { theme: "light" },
      updates: [[`${method} /${name}`, { theme: "light", ...others }]],
      stored: [{ theme: "light", ...others }],
      importId: name,
      deletes: [],
    };
  }),
  {
    title: "a singleton below a parent, which a delete resets",
    name: "project_retention",
    operations: {
      "GET /projects/{id}/retention": { gives: object({ days: integer, archive: boolean }) },
      "PUT /projects/{id}/retention": { takes: object({ days: integer, archive: boolean }) },
      "DELETE /projects/{id}/retention": gone,
    },
    objects: [
      {
        name: "project_retention",
        singleton: true,
        read: "GET /projects/{id}/retention",
        update: "PUT /projects/{id}/retention",
        delete: "DELETE /projects/{id}/retention",
      },
    ],
    seed: (server) => server.objects("project_retention").add({ days: 1, archive: true }, { id: "p" }),
    vanish: null,
    config: { project_id: "p", days: 7 },
    creates: [["PUT /projects/p/retention", { days: 7, archive: true }]],
    change: { days: 30 },
    updates: [["PUT /projects/p/retention", { days: 30, archive: true }]],
    stored: [{ days: 30, archive: true }],
    importId: "p",
    deletes: [["DELETE /projects/p/retention"]],
  },
  {
    title: "a switch that PUT turns on and DELETE off",
    name: "project_alerts",
    operations: {
      "GET /projects/{id}/alerts": gone,
      "PUT /projects/{id}/alerts": gone,
      "DELETE /projects/{id}/alerts": gone,
    },
    objects: [
      {
        name: "project_alerts",
        create: "PUT /projects/{id}/alerts",
        read: "GET /projects/{id}/alerts",
        delete: "DELETE /projects/{id}/alerts",
        answers: { ...silent, read: gone },
      },
    ],
    config: { project_id: "p" },
    creates: [["PUT /projects/p/alerts"]],
    stored: [{}],
    importId: "p",
    deletes: [["DELETE /projects/p/alerts"]],
  },
  {
    title: "an association with no body, whose read answers 204",
    name: "team_member",
    operations: {
      "PUT /teams/{id}/members/{username}": gone,
      "GET /teams/{id}/members/{username}": gone,
      "DELETE /teams/{id}/members/{username}": gone,
    },
    objects: [
      {
        name: "team_member",
        create: "PUT /teams/{id}/members/{u}",
        read: "GET /teams/{id}/members/{u}",
        delete: "DELETE /teams/{id}/members/{u}",
        keys: { u: "login" },
        answers: { ...silent, read: gone },
      },
    ],
    config: { team_id: "t", username: "ann" },
    creates: [["PUT /teams/t/members/ann"]],
    change: { username: "bob" },
    stored: [{ login: "bob" }],
    importId: "t/bob",
    deletes: [["DELETE /teams/t/members/bob"]],
  },
  {
    title: "an association with no body, found among the members",
    name: "room_guest",
    operations: {
      "PUT /rooms/{room}/guests/{username}": gone,
      "GET /rooms/{room}/guests": { gives: list(user) },
      "DELETE /rooms/{room}/guests/{username}": gone,
    },
    objects: [
      {
        name: "room_guest",
        create: "PUT /rooms/{room}/guests/{u}",
        list: "GET /rooms/{room}/guests",
        delete: "DELETE /rooms/{room}/guests/{u}",
        keys: { u: "login" },
        answers: silent,
      },
    ],
    seed: (server) => server.objects("room_guest").add({ login: "bob" }, { room: "r" }),
    vanish: (server) => server.objects("room_guest").remove({ u: "ann" }),
    config: { room: "r", username: "ann" },
    creates: [["PUT /rooms/r/guests/ann"]],
    stored: [{ login: "bob" }, { login: "ann" }],
    importId: "r/ann",
    deletes: [["DELETE /rooms/r/guests/ann"]],
    left: [{ login: "bob" }],
  },
  {
    title: "an association with a body",
    name: "org_membership",
    operations: {
      "GET /users/{username}": { gives: user },
      "PUT /orgs/{org}/memberships/{username}": { takes: object({ role: string }) },
      "GET /orgs/{org}/memberships/{username}": { gives: object({ role: string, user }) },
      "DELETE /orgs/{org}/memberships/{username}": gone,
    },
    objects: [
      {
        name: "org_membership",
        create: "PUT /orgs/{org}/memberships/{u}",
        update: "PUT /orgs/{org}/memberships/{u}",
        read: "GET /orgs/{org}/memberships/{u}",
        delete: "DELETE /orgs/{org}/memberships/{u}",
        keys: { u: "user.login" },
      },
    ],
    config: { org: "o", username: "ann", role: "member" },
    creates: [["PUT /orgs/o/memberships/ann", { role: "member" }]],
    change: { role: "admin" },
    updates: [["PUT /orgs/o/memberships/ann", { role: "admin" }]],
    stored: [{ role: "admin", user: { login: "ann" } }],
    importId: "o/ann",
    deletes: [["DELETE /orgs/o/memberships/ann"]],
  },
  {
    title: "an association whose body names the member, and whose list shows it by its id",
    name: "group_user",
    operations: {
      "POST /groups/{group_id}/users": { takes: object({ user_id: integer }, "user_id"), status: 204 },
      "GET /groups/{group_id}/users": { gives: list(user) },
      "DELETE /groups/{group_id}/users/{user_id}": gone,
    },
    objects: [
      {
        name: "group_user",
        create: "POST /groups/{g}/users",
        list: "GET /groups/{g}/users",
        delete: "DELETE /groups/{g}/users/{u}",
        keys: { u: "user_id" },
        present: ({ user_id }) => ({ id: user_id, login: "ann" }),
        answers: silent,
      },
    ],
    config: { group_id: "g", user_id: 7 },
    creates: [["POST /groups/g/users", { user_id: 7 }]],
    stored: [{ user_id: 7 }],
    importId: "g/7",
    deletes: [["DELETE /groups/g/users/7"]],
  },
  {
    title: "an association made by add and remove calls, and read through the parent",
    name: "network_route",
    operations: {
      "GET /networks/{id}": { gives: object({ id: string, routes: list(route) }) },
      "POST /networks/{id}/actions/add_route": { takes: route },
      "POST /networks/{id}/actions/delete_route": { takes: route },
    },
    objects: [
      {
        name: "network_route",
        create: "POST /networks/{id}/actions/add_route",
        delete: "POST /networks/{id}/actions/delete_route",
        list: "GET /networks/{id}",
        envelope: { list: "routes" },
        keys: { d: "destination" },
      },
    ],
    seed: (server) => server.objects("network_route").add({ destination: "::/0" }, { id: "n" }),
    vanish: (server) => server.objects("network_route").remove({ d: "10.1.0.0/16" }),
    config: { network_id: "n", destination: "10.1.0.0/16", gateway: "10.0.0.1" },
    creates: [["POST /networks/n/actions/add_route", { destination: "10.1.0.0/16", gateway: "10.0.0.1" }]],
    change: { gateway: "10.0.0.2" },
    stored: [{ destination: "::/0" }, { destination: "10.1.0.0/16", gateway: "10.0.0.2" }],
    importId: "n/10.1.0.0/16",
    deletes: [["POST /networks/n/actions/delete_route", { destination: "10.1.0.0/16", gateway: "10.0.0.2" }]],
    left: [{ destination: "::/0" }],
  },
  {
    title: "an association whose calls take a list of values",
    name: "balancer_server_id",
    operations: {
      "GET /balancers/{id}": { gives: object({ id: string, server_ids: list(integer) }) },
      "POST /balancers/{id}/server_ids": { takes: object({ server_ids: list(integer) }), status: 204 },
      "DELETE /balancers/{id}/server_ids": { takes: object({ server_ids: list(integer) }), status: 204 },
    },
    objects: [
      {
        name: "balancer_server_id",
        create: "POST /balancers/{id}/server_ids",
        delete: "DELETE /balancers/{id}/server_ids",
        list: "GET /balancers/{id}",
        envelope: { list: "server_ids" },
        keys: { s: "server_ids.0" },
        present: ({ server_ids }) => server_ids[0],
        answers: silent,
      },
    ],
    seed: (server) => server.objects("balancer_server_id").add({ server_ids: [4] }, { id: "b" }),
    vanish: (server) => server.objects("balancer_server_id").remove({ s: "5" }),
    config: { balancer_id: "b", server_id: 5 },
    creates: [["POST /balancers/b/server_ids", { server_ids: [5] }]],
    stored: [{ server_ids: [4] }, { server_ids: [5] }],
    importId: "b/5",
    deletes: [["DELETE /balancers/b/server_ids", { server_ids: [5] }]],
    left: [{ server_ids: [4] }],
  },
  {
    title: "an association whose whole body is a list of objects",
    name: "account_role",
    operations: {
      "GET /accounts/{account}/roles": { gives: list(object({ id: string, name: string })) },
      "POST /accounts/{account}/roles": { takes: list(object({ id: string, name: string })), status: 204 },
      "DELETE /accounts/{account}/roles": { takes: list(object({ id: string, name: string })), status: 204 },
    },
    objects: [
      {
        name: "account_role",
        create: "POST /accounts/{account}/roles",
        delete: "DELETE /accounts/{account}/roles",
        list: "GET /accounts/{account}/roles",
        envelope: { request: "0" },
        keys: { r: "id" },
        answers: silent,
      },
    ],
    config: { account: "a", id: "r1", name: "admin" },
    creates: [["POST /accounts/a/roles", [{ id: "r1", name: "admin" }]]],
    stored: [{ id: "r1", name: "admin" }],
    importId: "a/r1",
    deletes: [["DELETE /accounts/a/roles", [{ id: "r1", name: "admin" }]]],
  },
]);
