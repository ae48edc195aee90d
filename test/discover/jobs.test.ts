import { expect, test } from "vitest";
import { crud, discoveryOf, list, newThing, object, plain, string, thing } from "./api.js";

const task = object({
  id: string,
  site: string,
  state: { ...string, enum: ["created", "active", "ready", "finished"] },
});
const started = { gives: object({ task }), status: 202 };

function jobsOf(collection: string, polls: string[]) {
  const operations = {
    ...crud(collection, "thing_id"),
    [`POST ${collection}`]: { takes: newThing, gives: object({ thing, task }), status: 202 },
    [`DELETE ${collection}/{thing_id}`]: started,
    ...Object.fromEntries(polls.map((path) => [`GET ${path}`, { gives: task }])),
  };
  const found = plain(discoveryOf(operations).objects.find(({ id }) => id === `POST ${collection}`));
  return [found.creates[0].job, found.delete.job];
}

test.each([
  ["its own scope", "/sites/{site}/things", ["/tasks/{id}", "/sites/{site}/tasks/{id}"], "/sites/{site}/tasks/{id}"],
  ["a fixed scope", "/eu/west/things", ["/us/tasks/{id}", "/eu/west/tasks/{id}"], "/eu/west/tasks/{id}"],
  [
    "no scope that it cannot fill",
    "/sites/{site}/things",
    ["/racks/{rack}/tasks/{id}", "/a/b/c/tasks/{id}"],
    "/a/b/c/tasks/{id}",
  ],
  ["no scope that goes with the object", "/things", ["/things/{thing_id}/tasks/{id}", "/tasks/{id}"], "/tasks/{id}"],
  ["the scope that the job names", "/things", ["/sites/{site}/tasks/{id}"], "/sites/{site}/tasks/{id}"],
])("a write's job is polled in %s", (_, collection, polls, path) => {
  expect(jobsOf(collection, polls)).toMatchObject([{ path }, { path }]);
});

test("a job that is created, active or ready is not done", () => {
  expect(jobsOf("/things", ["/tasks/{id}"])[0].done).toEqual(["finished"]);
});

test("an object in a bare list of one is unwrapped, and a list of its children is not", () => {
  const readOf = (shown) =>
    plain(discoveryOf({ ...crud("/things"), "GET /things/{id}": { gives: list(shown) } }).objects[0]).read;
  expect(readOf(thing).unwrap).toEqual(["0"]);
  expect(readOf(object({ id: string, name: string, email: string })).unwrap).toBeUndefined();
});
