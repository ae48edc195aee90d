// A spec that declares no request body for any call, and a server that wants one.
import { afterAll, beforeAll, expect, test } from "vitest";
import { documentOf, integer, object, string } from "../../discover/api.js";
import { buildProvider, type FakeApi, type Provider, startFakeApi, tfsmith, Workspace } from "../../support/index.js";

const SHOWN = { desk: object({ id: integer, name: string, color: string }), lamp: undefined };
const callsOf = (name) => ({
  create: `POST /${name}s`,
  read: `GET /${name}s/{id}`,
  update: `PUT /${name}s/{id}`,
  delete: `DELETE /${name}s/{id}`,
});
const SPEC = documentOf(
  Object.fromEntries(
    Object.entries(SHOWN).flatMap(([name, gives]) =>
      Object.entries(callsOf(name)).map(([role, id]) => [id, role === "read" ? { gives } : {}]),
    ),
  ),
);

let provider: Provider;
let server: FakeApi;
beforeAll(async () => {
  provider = await buildProvider({ name: "office", spec: SPEC });
  const objects = Object.keys(SHOWN).map((name) => ({ name, ...callsOf(name), keyType: "number", required: ["name"] }));
  server = await startFakeApi({ objects });
});
afterAll(() => server?.close());

test.each([
  ["desk", "the fields that its read shows", (color) => `name = "mine"\ncolor = "${color}"`],
  ["lamp", "a free-form body", (color) => `body = { name = "mine", color = "${color}" }`],
])("a %s is written as %s", async (name, _, fields) => {
  await server.api("POST", `/${name}s`, { name: "theirs", color: "grey" });
  const [bystander] = structuredClone(server.objects(name).all());
  const workspace = new Workspace("tofu", provider, { endpoint: server.url });
  const config = (color) => `resource "office_${name}" "it" {\n${fields(color)}\n}`;
  await workspace.apply(config("red"));
  await workspace.expectEmptyPlan();
  expect((await workspace.apply(config("blue"))).actions).toEqual({ [`office_${name}.it`]: "update" });
  expect(server.objects(name).all()).toMatchObject([bystander, { name: "mine", color: "blue" }]);
  await workspace.destroy();
  expect(server.objects(name).all()).toEqual([bystander]);
});

test("the generated tests pass on the mock", async () => {
  const { results } = JSON.parse((await tfsmith(["verify", "--dir", provider.dir, "--json"])).stdout);
  expect(results).toMatchObject([{ status: "passed" }, { status: "passed" }]);
});
