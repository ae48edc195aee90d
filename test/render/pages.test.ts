import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { blankAttribute } from "../../src/model/attributes/walk.js";
import { meaningOf } from "../../src/render/docs/meanings.js";
import { render } from "../../src/render/index.js";
import { collection, document, integer, list, modelOf, object, ref, string } from "../model/specs.js";

const filesOf = (source) => new Map(render(modelOf(source)).map(({ path, content }) => [path, content]));
const same = (schema) => ({ create: schema, update: schema, read: schema });
const fields = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`field_${at}`, string]));
const widgetPage = (properties) =>
  filesOf(document(collection("/widgets", same(object({ id: string, ...properties }))))).get(
    "docs/resources/widget.md",
  );

const MEANINGS = new URL("../../templates/go/internal/runtime/api/testdata/meanings.json", import.meta.url);
const KINDS = {
  time: { format: "Time" },
  flag: { type: "Bool" },
  parent: { is: new Set(["Parent"]) },
  variant: { is: new Set(["Variant"]) },
  reference: { refers: { resource: "site", attribute: "id" } },
};

test.each(JSON.parse(readFileSync(MEANINGS, "utf8")))("a page words $name as the schema does", (one) => {
  const attribute = { ...blankAttribute("", [], [], []), type: "String", name: one.name, ...KINDS[one.kind] };
  expect(meaningOf(attribute, "the widget")).toBe(one.text);
});

test.each([
  [{ ...string, minLength: 34, maxLength: 34 }, " Must have 34 characters."],
  [{ ...string, minLength: 1, maxLength: 64 }, " Must have at most 64 characters."],
  [{ ...integer, minimum: 1, maximum: 10 }, " Must be from 1 to 10."],
  [{ ...integer, exclusiveMinimum: 0, maximum: 10 }, " Must be more than 0 and at most 10."],
  [{ ...integer, maximum: Number.MAX_SAFE_INTEGER }, ""],
  [{ ...list(string), minItems: 1, default: [] }, " Must have at least 1 element."],
])("the limits of %j are put plainly", (size, text) => {
  expect(widgetPage({ size })).toContain(`) The size of the widget.${text}\n`);
});

test("a parent's page links to the children that it embeds, and every attribute has a description", () => {
  const schemas = {
    Shelf: object({ id: string, name: string, boxes: list(ref("Box")), size: object({ width: integer }) }),
    Box: object({ id: string, ...fields(6) }),
  };
  const paths = {
    ...collection("/shelves", same(ref("Shelf"))),
    ...collection("/shelves/{shelf}/boxes", same(ref("Box"))),
  };
  const files = filesOf(document(paths, schemas));
  const shelf = files.get("docs/resources/shelf.md");
  expect(shelf).toMatch(/`boxes` .* Its fields are those of \[`shop_\w*box`\]\(\.\.\/resources\/\w*box\.md\)\./);
  expect(shelf).not.toContain("field_0");
  expect(shelf).toContain("  - `width` (Number, Optional) The width of `size`.");
  const pages = [...files].filter(([path]) => path.startsWith("docs/")).map(([, text]) => text);
  expect(pages.join("")).not.toMatch(/^ *- `\w+` \([^)]*\)$/m);
});

test("a data source has the read's words for a field, and no page repeats the spec's marks", () => {
  const sized = (description) => object({ id: string, size: { ...string, description } });
  const steps = { create: sized("Optional. The size to make."), read: sized("The present size.") };
  const files = filesOf(document(collection("/widgets", steps)));
  expect(files.get("docs/resources/widget.md")).toContain("- `size` (String) The size to make.");
  expect(files.get("docs/data-sources/widget.md")).toContain("- `size` (String) The present size.");
});

test("a large object is spelled out once on a page", () => {
  const page = widgetPage({ front: object(fields(9)), rear: object(fields(9)), side: object(fields(10)) });
  expect(page).toContain("The rear of the widget. Its fields are those of `front`.");
  expect(page.match(/`field_0`/g)).toHaveLength(2);
});

describe("subcategories", () => {
  const groupsOf = (tagsByPath) => {
    const paths = Object.entries(tagsByPath).flatMap(([path, tag]) => {
      const items = collection(path, same(object({ id: string, name: string })));
      if (tag) items[path].post.tags = [tag];
      return Object.entries(items);
    });
    const pages = [...filesOf(document(Object.fromEntries(paths)))].filter(([path]) => /^docs\/resources/.test(path));
    return pages.map(([, text]) => /^subcategory: "(.*)"/m.exec(text)[1]).sort();
  };

  test("are the tags, as titles", () => {
    expect(groupsOf({ "/keys": "ssh_keys", "/zones": "DNS and more", "/bins": "" })).toEqual([
      "Bins",
      "DNS and more",
      "SSH Keys",
    ]);
  });

  test.each(["", "projects"])("come from the paths when the only tag is %j", (tag) => {
    const paths = ["dnsZones", "dnsZones/{zone}/records", "topics"].map((path) => `/v1/projects/{project}/${path}`);
    expect(groupsOf(Object.fromEntries(paths.map((path) => [path, tag])))).toEqual([
      "DNS Zones",
      "DNS Zones",
      "Topics",
    ]);
  });
});
