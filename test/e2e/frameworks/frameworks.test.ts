// Specs that frameworks made from the small apps in apps/.
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { buildProvider, startFakeApi, Workspace } from "../../support/index.js";
import { routes } from "../shapes/lifecycle.js";

async function start(name: string, table: Parameters<typeof startFakeApi>[0]) {
  const provider = await buildProvider({ name, spec: join(import.meta.dirname, `${name}.json`) });
  const server = await startFakeApi(table);
  onTestFinished(server.close);
  return { server, workspace: new Workspace("tofu", provider, { endpoint: server.url }) };
}

/** These servers keep times with no offset. */
const naive = (time: string) => time.replace(/Z$/, "");

test("FastAPI: -Input and -Output schemas, optional unions, untyped responses and naive times", async () => {
  const { server, workspace } = await start("kennel", {
    objects: [
      {
        name: "dog",
        ...routes("/dogs", "dog", "PUT"),
        create: "POST /dogs/",
        list: "GET /dogs/",
        defaults: { size: "small", mark: null },
        generated: () => ({ created_at: "2030-01-02T03:04:05.678901" }),
        present: (dog) => ({ ...dog, diet: { grams: 100, ...dog.diet, calories: 300 } }),
        paging: { style: "offset", param: "skip", size: 100 },
      },
      {
        name: "walk",
        ...routes("/dogs/{dog}/walks"),
        parent: "dog",
        keyType: "number",
        rewrite: (walk) => ({ ...walk, starts_at: naive(walk.starts_at) }),
      },
    ],
  });
  const config = (dog: string, walk: string) => `
    resource "kennel_dog" "it" {
      name = "Rex"
      diet = { food = "fish" }
      ${dog}
    }
    resource "kennel_dog_walk" "it" {
      dog_id    = kennel_dog.it.id
      starts_at = "2030-05-06T07:00:00Z"
      ${walk}
    }
    data "kennel_dogs" "all" { depends_on = [kennel_dog.it] }`;

  expect(Object.keys((await workspace.schema()).resource_schemas)).toEqual(["kennel_dog", "kennel_dog_walk"]);
  expect((await workspace.apply(config('mark = { chip = { number = "7" } }', 'note = "park"'))).warnings).toEqual([]);
  expect(server.objects("dog").one().mark).toEqual({ kind: "chip", number: "7" });
  expect(workspace.state("kennel_dog.it")).toMatchObject({
    id: "dog-1",
    created_at: "2030-01-02T03:04:05.678901Z",
    diet: { calories: 300 },
  });
  expect(workspace.state("data.kennel_dogs.all").items).toMatchObject([{ name: "Rex" }]);
  await workspace.expectEmptyPlan();

  const { actions } = await workspace.apply(config('size = "large"', ""));
  expect(actions).toEqual({ "kennel_dog.it": "update", "kennel_dog_walk.it": "update" });
  expect(server.objects("dog").one()).toMatchObject({ size: "large", mark: null });
  expect(server.objects("walk").one().note).toBeNull();
  await workspace.expectEmptyPlan();
  await workspace.destroy();
  expect(server.objects("dog").all()).toEqual([]);
});

test("springdoc: */*, one schema for both directions, a version, Pageable and untyped responses", async () => {
  const { server, workspace } = await start("library", {
    objects: [
      {
        name: "book",
        ...routes("/api/books", "id", "PUT"),
        keyType: "number",
        generated: () => ({ createdAt: "2030-01-02T03:04:05" }),
        rewrite: (book, { previous }) => ({
          ...book,
          version: previous ? book.version + 1 : 0,
          dueAt: book.dueAt && naive(book.dueAt),
        }),
        envelope: { list: "content" },
        paging: { style: "page", first: 0, size: 2, sizeParam: "size", total: "totalElements" },
      },
      { name: "shelf", ...routes("/api/shelves", "id", "PUT"), keyType: "number" },
    ],
  });
  for (const title of ["A", "B", "C", "D"]) server.objects("book").add({ title });
  const config = (title: string, size: number) => `
    resource "library_book" "it" {
      title  = "${title}"
      genres = ["sea", "travel"]
      due_at = "2030-05-06T07:00:00Z"
    }
    resource "library_shelf" "it" { capacity = { top = ${size} } }
    data "library_books" "all" { depends_on = [library_book.it] }`;

  expect((await workspace.apply(config("E", 1))).warnings).toEqual([]);
  expect(workspace.state("data.library_books.all").items.map(({ title }) => title)).toEqual([..."ABCDE"]);
  await workspace.expectEmptyPlan();

  expect((await workspace.apply(config("F", 2))).warnings).toEqual([]);
  expect(workspace.state("library_book.it")).toMatchObject({ id: 5, version: 1, created_at: "2030-01-02T03:04:05Z" });
  expect(server.objects("shelf").one()).toEqual({ id: 1, capacity: { top: 2 } });
  await workspace.expectEmptyPlan();
  await workspace.destroy();
  expect(server.objects("shelf").all()).toEqual([]);
});
