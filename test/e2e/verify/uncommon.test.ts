// Sound providers whose specs ask more of the mock and of the test values than a plain collection does.
import { expect, test } from "vitest";
import { boolean, crud, documentOf, integer, list, object, string } from "../../discover/api.js";
import { generateProject, tfsmith } from "../../support/index.js";

const withHeader = (operations: Record<string, object>, header: object) =>
  Object.fromEntries(Object.entries(operations).map(([id, operation]) => [id, { ...operation, header }]));

const removal = (schema: object) => ({
  status: 204,
  requestBody: { required: true, content: { "application/json": { schema } } },
});
const dish = object({ name: string, price: integer }, "name", "price");
const aims = ["near", "far"];
const goal = object({ id: integer, name: string, aims: { ...list({ ...string, enum: aims }), enum: aims } });
const gateway = object({ site: object({ id: string, region: string }, "id", "region"), note: string }, "site");

const SHAPES = {
  // Every call needs a secret, which the test's notes must not hold.
  locker: withHeader(crud("/lockers"), { "Secret!": string }),
  // Only the response says what an element has.
  paper: crud(
    "/papers",
    "id",
    object({ id: integer, title: string, authors: list(object({ id: integer, full_name: string })) }),
    object({ title: string, authors: list({ type: "object" }) }, "title"),
  ),
  // The delete needs a body, with nothing in it or with a value of its own.
  guest: { ...crud("/guests"), "DELETE /guests/{id}": removal(object({ heir: string })) },
  host: { ...crud("/hosts"), "DELETE /hosts/{id}": removal(object({ heir: string }, "heir")) },
  // An answer has a flag for its success, and a list has the enum of its elements.
  goal: {
    ...crud("/goals", "id", goal, goal),
    "POST /goals": { takes: goal, gives: object({ success: boolean, data: goal }) },
  },
  // A parent cannot be made without an element of the list that shows its children.
  menu: crud("/menus", "id", object({ id: integer, dishes: list(dish) }), object({ dishes: list(dish) }, "dishes")),
  menu_dish: {
    "PUT /menus/{id}/dishes/{name}": { takes: dish },
    "DELETE /menus/{id}/dishes/{name}": { status: 204 },
  },
  // The only response is the default one, and it describes nothing.
  ticket: {
    "POST /tickets": { takes: object({ name: string }), gives: {}, status: "default" },
    "DELETE /tickets/{id}": { status: 204 },
  },
  // The read needs a list, which is then a part of the import ID.
  presence: {
    "GET /presence": { query: { "zones!": list(string) }, gives: object({ state: string }) },
    "PUT /presence": { takes: object({ state: string }, "state"), gives: object({ state: string }) },
  },
  // The key is that of another object, which the create refers to.
  gateway: {
    "POST /gateways": { takes: gateway, gives: gateway },
    "GET /gateways/{siteId}": { gives: gateway },
    "DELETE /gateways/{siteId}": { status: 204 },
  },
  // A read has nothing but a list that the server fills.
  script: {
    "PUT /scripts/{name}": { takes: string, media: "text/plain" },
    "GET /scripts/{name}": { gives: object({ warnings: list(string) }) },
    "DELETE /scripts/{name}": { status: 204 },
  },
};

test("their generated tests pass", async () => {
  const dir = await generateProject({
    name: "uncommon",
    spec: documentOf(Object.assign({}, ...Object.values(SHAPES))),
  });
  const { stdout, stderr } = await tfsmith(["verify", "--dir", dir, "--json"]);
  expect(stdout, stderr).toMatch(/^\{/);
  const outcomes = JSON.parse(stdout).results.map(({ name, status, reason }) => [name, reason ?? status]);
  expect(Object.fromEntries(outcomes)).toEqual(Object.fromEntries(Object.keys(SHAPES).map((name) => [name, "passed"])));
});
