import { expect, onTestFinished, test } from "vitest";
import { documentOf, object, string } from "../../discover/api.js";
import { buildProvider, type Fields, startFakeApi, Workspace } from "../../support/index.js";

const shelf = object({ shelfName: string }, "shelfName");
const book = object({ shelfName: string, bookName: string }, "shelfName", "bookName");
const spec = documentOf({
  "POST /CreateShelf": { takes: shelf },
  "POST /GetShelf": { takes: shelf, gives: shelf },
  "POST /UpdateShelf": { takes: object({ shelfName: string, newShelfName: string }, "shelfName") },
  "POST /DeleteShelf": { takes: shelf },
  "POST /CreateBook": { takes: book },
  "POST /GetBook": { takes: book, gives: book },
  "POST /DeleteBook": { takes: book },
});
const config = (name: string) => `
  resource "library_shelf" "it" { shelf_name = "${name}" }
  resource "library_book" "it" {
    shelf_name = library_shelf.it.shelf_name
    book_name  = "atlas"
  }`;

test("renaming a parent whose key is an argument keeps its children", async () => {
  const rows: Fields[] = [];
  const create = ({ body }) => {
    rows.push({ ...body });
    return {};
  };
  const get = ({ body }) => {
    const found = rows.find((row) => row.shelfName === body.shelfName && row.bookName === body.bookName);
    return found ? { body: found } : { status: 400, body: { code: "ResourceNotFound" } };
  };
  const rename = ({ body }) => {
    for (const row of rows.filter(({ shelfName }) => shelfName === body.shelfName)) row.shelfName = body.newShelfName;
    return {};
  };
  const server = await startFakeApi({
    routes: {
      "POST /CreateShelf": create,
      "POST /CreateBook": create,
      "POST /GetShelf": get,
      "POST /GetBook": get,
      "POST /UpdateShelf": rename,
    },
  });
  onTestFinished(server.close);
  const workspace = new Workspace("terraform", await buildProvider({ name: "library", spec }), {
    endpoint: server.url,
  });
  await workspace.apply(config("north"));

  const { actions } = await workspace.apply(config("south"));
  expect(actions).toEqual({ "library_shelf.it": "update", "library_book.it": "update" });
  expect(rows).toEqual([{ shelfName: "south" }, { shelfName: "south", bookName: "atlas" }]);

  // The child is found again after an apply that reached only its parent.
  await workspace.apply(config("east"), { args: ["-target=library_shelf.it"] });
  expect((await workspace.apply()).actions["library_book.it"] ?? "none").not.toMatch(/create|replace/);
  expect(rows).toEqual([{ shelfName: "east" }, { shelfName: "east", bookName: "atlas" }]);
});
