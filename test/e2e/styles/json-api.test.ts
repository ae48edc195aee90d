import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { buildProvider, CLIS, type Provider, tfsmith, Workspace } from "../../support/index.js";
import { startBookshop } from "./json-api-server.js";

const sample = (file: string) => join(import.meta.dirname, "../../../samples/bookshop", file);
let provider: Provider;
beforeAll(async () => {
  provider = await buildProvider({ name: "bookshop", spec: sample("openapi.yaml") });
});

test.each(CLIS)("the bookshop sample goes through its life beside bystanders with %s", async (cli) => {
  const { origin, close, rows, shelved, refusals } = await startBookshop();
  onTestFinished(close);
  rows.authors.push(...["a", "b", "c"].map((id) => ({ id, name: "Writer" })));
  rows.books.push({ id: "d", title: "Atlas", author: "a" });
  const bystanders = structuredClone(rows);

  const workspace = new Workspace(cli, provider, { endpoint: origin });
  const first = readFileSync(sample("main.tf"), "utf8");
  expect((await workspace.apply(first)).warnings).toEqual([]);
  const [writer, helper, book, shelf] = ["author.writer", "author.helper", "book.atlas", "shelf.maps"].map(
    (address) => workspace.state(`bookshop_${address}`).id,
  );
  const made = { id: book, title: "Atlas", pageCount: 320, author: writer, editor: helper, translators: [helper] };
  expect(rows.books[1]).toEqual(made);
  expect([...shelved]).toEqual([`${shelf}/${book}`]);
  shelved.add(`${shelf}/d`);
  await workspace.expectEmptyPlan();

  const second = first
    .replace('"Atlas"', '"Globe"')
    .replace(/ *editor_id.*\n/, "")
    .replace("[bookshop_author.helper.id]", '["b", bookshop_author.writer.id]');
  expect((await workspace.apply(second)).actions).toEqual({ "bookshop_book.atlas": "update" });
  expect(rows.books[1]).toEqual({ ...made, title: "Globe", editor: null, translators: [writer, "b"] });

  rows.books[1].author = "c";
  const listing = `data "bookshop_authors" "all" {}\noutput "ids" { value = data.bookshop_authors.all.items[*].id }`;
  expect((await workspace.apply(`${second}\n${listing}`)).actions).toEqual({ "bookshop_book.atlas": "update" });
  expect(rows.books[1].author).toBe(writer);
  expect(workspace.output("ids")).toEqual(rows.authors.map(({ id }) => id));

  const ids = {
    "bookshop_author.writer": writer,
    "bookshop_author.helper": helper,
    "bookshop_book.atlas": book,
    "bookshop_shelf.maps": shelf,
    "bookshop_shelf_book.atlas": `${shelf}/${book}`,
  };
  const imported = await workspace.fresh().importBlocks(ids).plan(second);
  expect(Object.values(imported.actions)).toEqual(Object.keys(ids).map(() => "import"));

  await workspace.destroy();
  expect(rows).toEqual(bystanders);
  expect([...shelved]).toEqual([`${shelf}/d`]);
  expect(refusals).toEqual([]);
});

test("the bookshop sample's generated tests pass on the mock", async () => {
  const { stdout, all } = await tfsmith(["verify", "--dir", provider.dir, "--json"]);
  const statuses = JSON.parse(stdout).results.map(({ name, status }) => `${name} ${status}`);
  expect(statuses, all).toEqual(["author passed", "book passed", "shelf passed", "shelf_book passed"]);
});
