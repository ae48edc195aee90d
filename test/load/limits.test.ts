import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { limits } from "../../src/load/limits.js";
import { crud, documentOf, object, string } from "../discover/api.js";
import { scratchFolder, tfsmith } from "../support/index.js";

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const withSchemas = (count: number, schemaOf: (next: object) => object) => {
  const schemas = Object.fromEntries(Array.from({ length: count }, (_, at) => [`S${at}`, schemaOf(ref(`S${at + 1}`))]));
  const last = { [`S${count}`]: object({ id: string, name: string }) };
  return JSON.stringify(
    documentOf(crud("/widgets", "id", ref("S0"), ref("S0")), { components: { schemas: { ...schemas, ...last } } }),
  );
};
const named = <T>(count: number, make: (at: number) => T, letter = "p") =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${letter}${at}`, make(at)]));
const required = (properties: object) => ({ type: "object", properties, required: Object.keys(properties) });
const withField = (field: object, schemas = {}) => {
  const widget = required({ name: string, field });
  return JSON.stringify(documentOf(crud("/widgets", "id", widget, widget), { components: { schemas } }));
};
const alternatives = (count: number) => Object.values(named(count, (at) => required({ [`q${at}`]: string })));
const HEAD = "openapi: 3.0.3\ninfo: { title: a, version: a }\npaths: {}\n";
const doubling = (line: (at: number) => string) =>
  `${HEAD}x-0: &a0 { a: 1 }\n${Array.from({ length: 60 }, (_, at) => `x-${at + 1}: &a${at + 1} ${line(at)}\n`).join("")}`;
const many = (item: string) => item.repeat(Math.floor((limits.bytes - 100) / item.length));

/** Must do with 1 GB and 10 seconds. Those are of CPU time, which other tests running beside it do not stretch. */
async function init(text: string, size?: number) {
  const dir = scratchFolder("limits");
  writeFileSync(join(dir, "spec"), text);
  if (size) truncateSync(join(dir, "spec"), size);
  const report = 'process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(report)}` };
  const running = tfsmith(["init", "spec", "--out", "p", "--yes", "--no-build"], { cwd: dir, env });
  const timer = setTimeout(() => running.kill("SIGKILL"), 50_000);
  const { exitCode, stderr } = await running;
  clearTimeout(timer);
  expect(exitCode, stderr.slice(0, 500)).toBeDefined();
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.split("\n").at(-1) ?? "");
  expect(maxRSS).toBeLessThan(1024 * 1024);
  expect(userCPUTime + systemCPUTime).toBeLessThan(10e6);
  return { exitCode, stderr, dir };
}

test.each([
  ["size", () => HEAD, /limit of 64 MiB/, limits.bytes + 1],
  ["JSON nesting", () => `{"a":${"[".repeat(1e6)}${"]".repeat(1e6)}}`, /256 levels/],
  ["YAML nesting", () => `${HEAD}x-a: ${"[".repeat(1e6)}${"]".repeat(1e6)}`, /256/],
  ["JSON values", () => `{"a":[${many("{},")}1]}`, /values/],
  ["JSON values, in a file of a usual size", () => `{"a":[${"{},".repeat(5e6)}1]}`, /values/],
  ["YAML values", () => `${HEAD}x-a:\n${many("- {}\n")}`, /values/],
  ["YAML aliases", () => doubling((at) => `[*a${at}, *a${at}]`), /values/],
  ["a YAML alias in itself", () => `${HEAD}x-a: &a [*a]`, /alias/],
  ["a chain of $refs", () => withSchemas(100_000, (next) => next), /256/],
  ["a chain of allOf", () => withSchemas(20_000, (next) => ({ allOf: [next, object({ a: string })] })), /256/],
  [
    "a union's properties",
    () => withField({ ...required(named(3000, () => string)), oneOf: alternatives(3000) }),
    /200000 prop/,
  ],
  [
    "inherited properties",
    () =>
      withField(required(named(1100, (at) => ({ allOf: [ref("Base"), required({ [`q${at}`]: string })] }))), {
        Base: required(named(1000, () => string)),
      }),
    /1000000 properties/,
  ],
])("past the limit of %s, the refusal is quick and clear", async (_, text, message, size = undefined) => {
  expect(await init(text(), size)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
});

test.each([
  ["properties", (next) => object({ id: string, a: next, b: next, c: next })],
  ["allOf", (next) => ({ allOf: [next, next, object({ a: string })] })],
  ["oneOf", (next) => ({ oneOf: [next, object({ id: string, a: next }), object({ id: string, b: next })] })],
])("schemas that multiply through %s still give a provider", async (_, schemaOf) => {
  const { exitCode, stderr } = await init(withSchemas(60, schemaOf));
  expect(exitCode, stderr).toBe(0);
});

const fan = (next: object) => required(named(12, () => next));
const hundred = (items: object) => ({ type: "array", minItems: 100, items });
const chain = (link: (next: object) => object, last: object = string) => ({
  ...named(9, (at) => link(ref(`S${at + 1}`)), "S"),
  S9: last,
});
const longEnum = { type: "string", enum: Object.keys(named(40_000, () => 0)) };

test.each([
  ["required properties", () => withField(ref("S0"), chain(fan))],
  ["required properties of one schema", () => withField(ref("S0"), { S0: fan(ref("S0")) })],
  [
    "required alternatives",
    () =>
      withField(
        ref("S0"),
        chain((next) => ({ oneOf: [fan(next), required({ next })] })),
      ),
  ],
  ["minItems", () => withField(ref("S0"), chain(hundred))],
  [
    "minItems and maps",
    () =>
      withField(
        ref("S0"),
        chain((next) => hundred({ additionalProperties: hundred(next) })),
      ),
  ],
  ["a long example", () => withField(fan(fan(fan(ref("S")))), { S: { ...string, example: "x".repeat(400_000) } })],
  ["a long enum", () => withField(fan(fan(ref("S"))), { S: longEnum })],
  ["a long enum as a default", () => withField({ type: "array", items: longEnum, default: longEnum.enum })],
  ["a long union", () => withField({ oneOf: alternatives(4000) })],
])("%s: the provider comes quickly, with an example of a bounded size", async (_, text) => {
  const { exitCode, stderr, dir } = await init(text());
  expect(exitCode, stderr).toBe(0);
  const page = readFileSync(join(dir, "p/docs/resources/widget.md"), "utf8");
  expect(page).toMatch(/^ +field += /m);
  expect(page.length).toBeLessThan(1_000_000);
});
