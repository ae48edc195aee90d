import { expect, test } from "vitest";
import { integer, object, specOf, string } from "../discover/api.js";

test("a property of an object in the query gives way to a parameter of its name", () => {
  const query = { with: object({ id: string, amount: integer }), "id!": integer, rule: object({ amount: string }) };
  const [{ parameters }] = specOf({ "POST /matches": { query } }).operations;
  expect(parameters.map(({ name, schema }) => `${name} ${schema.type}`)).toEqual(["amount integer", "id integer"]);
});
