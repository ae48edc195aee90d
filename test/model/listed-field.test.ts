import { expect, test } from "vitest";
import { boolean, document, find, integer, list, modelOf, object, operation, string } from "./specs.js";

function guestsOf(written, read, extra = {}) {
  const put = operation(object(written), undefined, { summary: "Set the guests" });
  return modelOf(document({ "/guests": { put, get: operation(undefined, object(read), extra) } })).resources[0];
}

const texts = list(string);
const person = object({ id: string, email: string, role: string });

test.each([
  ["its only field", { emails: texts }, { results: texts, total: integer }, "emails"],
  ["named like the path, beside a flag", { guests: texts, notify: boolean }, { results: texts }, "guests"],
  ["of objects", { invited: list(object({ email: string, role: string })) }, { results: list(person) }, "invited"],
  ["of the elements' ids", { guest_ids: texts }, { results: list(person) }, "guest_ids"],
])("a read that is one list shows the written list that is %s", (_, written, read, name) => {
  const resource = guestsOf(written, read);
  expect(find(resource, name).readAs).toEqual(["results"]);
  expect(find(resource, name).is).not.toContain("NeverRead");
  // Where only a key is written, the rest of each element is still an output.
  expect(find(resource, "results") !== undefined).toBe(name === "guest_ids");
  expect(resource.decisions.find(({ setting }) => setting === "read_as").inferred.rule).toBe("only-list");
});

const paged = { parameters: [{ name: "page", in: "query", schema: integer }] };

test.each([
  ["holds another kind", { emails: texts }, { results: list(integer) }, {}],
  ["may be either of two", { emails: texts, guests: texts }, { results: texts }, {}],
  ["may be about something else", { emails: texts, notify: boolean }, { results: texts }, {}],
  ["is one field of an object", { emails: texts }, { id: string, rooms: texts }, {}],
  ["comes in pages", { emails: texts }, { results: texts, total: integer }, paged],
])("a list that %s is not taken for the written one", (_, written, read, extra) => {
  expect(find(guestsOf(written, read, extra), "emails").is).toContain("NeverRead");
});

test("such a PUT is a resource with no word of what it does, unless it says that it adds", () => {
  const resources = (summary?: string) => {
    const put = operation(object({ emails: texts }), undefined, { summary });
    return modelOf(document({ "/guests": { put, get: operation(undefined, object({ results: texts })) } })).resources;
  };
  expect([resources().length, resources("Add guests").length]).toEqual([1, 0]);
});
