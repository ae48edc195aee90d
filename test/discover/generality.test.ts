// What is found must depend on the API, and not on how its spec is written or on what its things are called.
import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { discover } from "../../src/discover/index.js";
import { readSpec } from "../../src/load/index.js";
import { documentOf } from "./api.js";
import { shapes } from "./shapes.js";
import { operationsIn, renamer, TRANSFORMS } from "./transforms.js";

const SAMPLES = new URL("../../samples/", import.meta.url);
const [RENAMED, , UNDESCRIBED] = Object.keys(TRANSFORMS);

const documents = [
  ...shapes.map(([title, operations]) => [title, documentOf(operations)]),
  ...readdirSync(SAMPLES, { recursive: true })
    .filter((file) => /openapi\.\w+$/.test(file))
    .map((file) => [file, parse(readFileSync(new URL(file, SAMPLES), "utf8"))]),
].map(([title, document]) => {
  // The mark says which operation is which, whatever becomes of its path.
  for (const { method, path, operation } of operationsIn(document)) operation["x-was"] = `${method} ${path}`;
  return { title, document, isSample: !shapes.some(([shape]) => shape === title) };
});

function objectsOf(document, rename = (name) => name) {
  const call = (step) => step?.operation.extensions["x-was"];
  const fieldsOf = (schema) => [...(schema?.properties.keys() ?? [])].map(rename).sort();
  return discover(readSpec(document))
    .objects.filter(({ withheld }) => !withheld)
    .map(({ kind, creates, read, update, fieldUpdates, delete: remove, identifiers }) => ({
      kind,
      creates: creates.map(call).sort(),
      calls: [read, update, remove].map(call),
      fieldUpdates: fieldUpdates.map(call).sort(),
      keys: identifiers.flatMap(({ role, sent, returned }) =>
        role === "key" ? rename(`${sent?.join(".")} ${returned?.join(".")}`) : [],
      ),
      sent: fieldsOf(creates[0].request?.schema),
      shown: fieldsOf(read?.response?.schema),
    }))
    .sort((a, b) => a.creates[0].localeCompare(b.creates[0]));
}

function expectSame({ document, isSample }, names, seed) {
  // A shape has prose only where it is about what prose decides.
  const used = names.filter(
    (name) => isSample || name !== UNDESCRIBED || !/"(summary|description)":"\w/.test(JSON.stringify(document)),
  );
  const changed = used.reduce((before, name) => TRANSFORMS[name](structuredClone(before), seed), document);
  expect(objectsOf(changed)).toEqual(objectsOf(document, used.includes(RENAMED) ? renamer(document, seed) : undefined));
}

test.each(Object.keys(TRANSFORMS))("the same objects are found with %s", (name) => {
  const isChanged = ({ document }) =>
    JSON.stringify(TRANSFORMS[name](structuredClone(document), 0)) !== JSON.stringify(document);
  expect(documents.some(isChanged)).toBe(true);
  const failures = documents.flatMap((one, seed) => {
    try {
      return expectSame(one, [name], seed) ?? [];
    } catch ({ actual, expected, message }) {
      return { title: one.title, ...(actual ? { actual, expected } : { message }) };
    }
  });
  expect(failures).toEqual([]);
});

test("the same objects are found with any of these together", () => {
  const together = fc.subarray(Object.keys(TRANSFORMS), { minLength: 2 });
  fc.assert(fc.property(fc.constantFrom(...documents), together, fc.nat(1000), expectSame), { seed: 7, numRuns: 400 });
});
