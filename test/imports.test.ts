import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const SRC = new URL("../src/", import.meta.url);

const EVERY_ROW_ABOVE = "all above";
/** In the order of the pipeline. Beside what it lists, each folder below `vocabulary` may import the first two. */
const MAY_IMPORT = {
  shared: [],
  vocabulary: ["shared"],
  config: [],
  load: [],
  discover: ["load"],
  decide: ["config", "load", "discover"],
  model: EVERY_ROW_ABOVE,
  effects: ["config", "decide", "model"],
  compare: ["config", "model"],
  keep: EVERY_ROW_ABOVE,
  examples: ["config", "load", "model"],
  adopt: ["config", "load", "model", "compare"],
  render: EVERY_ROW_ABOVE,
  write: ["model", "compare"],
  tools: ["load"],
  build: ["model", "tools"],
  verify: ["model"],
  probe: EVERY_ROW_ABOVE,
  explain: ["config", "load", "discover", "decide", "model"],
  report: EVERY_ROW_ABOVE,
  commands: EVERY_ROW_ABOVE,
  cli: EVERY_ROW_ABOVE,
};
const FOLDERS = Object.keys(MAY_IMPORT);

/** From each file to those that it imports, for their types or their values, at once or later. */
const imports = new Map(
  readdirSync(SRC, { recursive: true, encoding: "utf8" })
    .map((file) => file.replaceAll("\\", "/"))
    .filter((file) => file.endsWith(".ts"))
    .map((file) => {
      const found = readFileSync(new URL(file, SRC), "utf8").matchAll(/(?:from |import\(?\s*)"(\.[^"]*)\.js"/g);
      return [file, [...found].map(([, path]) => posix.join(posix.dirname(file), `${path}.ts`))];
    }),
);
const folderOf = (file) => (file.includes("/") ? file.split("/")[0] : undefined);

function allowedIn(folder) {
  const row = FOLDERS.indexOf(folder);
  const listed = MAY_IMPORT[folder] === EVERY_ROW_ABOVE ? FOLDERS.slice(0, row) : MAY_IMPORT[folder];
  return [folder, ...listed, ...(row > 1 ? FOLDERS.slice(0, 2) : [])];
}

test("the table has a row for every folder", () => {
  expect(new Set([...imports.keys()].flatMap((file) => folderOf(file) ?? []))).toEqual(new Set(FOLDERS));
});

test.each(FOLDERS)("%s imports only what its row allows", (folder) => {
  const isAllowed = (file) => file === "package.ts" || allowedIn(folder).includes(folderOf(file));
  const strays = [...imports]
    .filter(([file]) => folderOf(file) === folder)
    .flatMap(([file, targets]) => targets.filter((one) => !isAllowed(one)).map((one) => `${file} imports ${one}`));
  expect(strays).toEqual([]);
});

test("no files import each other in a circle, but for the recursion between an attribute and its value", () => {
  const reaches = (from, goal, seen = new Set()) =>
    imports.get(from).some((next) => next === goal || (!seen.has(next) && reaches(next, goal, seen.add(next))));
  const inCircles = [...imports.keys()].filter((file) => reaches(file, file));
  expect(inCircles.sort()).toEqual(["model/attributes/attributes.ts", "model/attributes/values.ts"]);
});
