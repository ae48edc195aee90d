import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadSpec, readSpec } from "../../src/load/index.js";
import { InputError } from "../../src/shared/errors.js";
import { documentWith, firstSchema, ref } from "./documents.js";

function folder(files) {
  const root = mkdtempSync(join(tmpdir(), "tfsmith-load-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(
      join(root, name),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return (name) => join(root, name);
}

async function serve(routes) {
  const headers = [];
  const server = createServer((request, response) => {
    headers.push(request.headers);
    const route = routes[request.url.split("?")[0]] ?? 404;
    if (typeof route === "number") response.writeHead(route).end();
    else if (typeof route === "string") response.writeHead(302, { location: route }).end();
    else response.end(JSON.stringify(route));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, headers };
}

const load = async (content, options) => (await loadSpec(folder({ spec: content })("spec"), options)).spec;
const yamlWith = (schema) =>
  `swagger: 2.0\ninfo: {title: Café, version: 1.10}\npaths:\n  /a:\n    get:\n      responses:\n        200:\n          schema: ${schema}\n`;
const plain = yamlWith("{type: string}");

test.each([
  ["a byte order mark", `\ufeff${plain}`],
  ["UTF-16", Buffer.from(`\ufeff${plain}`, "utf16le")],
  ["Latin-1", Buffer.from(plain, "latin1")],
  ["CRLF", plain.replaceAll("\n", "\r\n")],
  ["a merge key", yamlWith("{<<: {type: string}}")],
  ["a repeated key", yamlWith("{type: integer, type: string}")],
])("reads %s", async (kind, content) => {
  const spec = await load(content);
  expect(spec).toMatchObject({ title: "Café", version: "1.10" });
  expect(firstSchema(spec).type).toBe("string");
  expect(spec.warnings).toHaveLength(kind === "a repeated key" ? 1 : 0);
});

test.each([
  [yamlWith("{type: string, default: 2024-01-02}"), "2024-01-02"],
  [yamlWith("{type: string, default: 007}"), "007"],
  [yamlWith("{type: number, default: 1.50}"), 1.5],
  [yamlWith("{type: integer, default: 9007199254740993}"), undefined],
  [yamlWith("{type: number, default: 0.12345678901234567890123}"), undefined],
  [JSON.stringify(documentWith({ default: 0.5 })).replace("0.5", "0.12345678901234567890123"), undefined],
])("a default is what was written, or nothing (%#)", async (content, expected) => {
  expect(firstSchema(await load(content)).default).toBe(expected);
});

const aliases = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);

test.each([
  ["", /is empty/],
  ["```yaml\nopenapi: 3.0.0\n```", /code fence/],
  ["// Pets\n{}", /comment/],
  ["openapi:\u00a03.0.0\ninfo:\n  title: Pets", /no-break/],
  ["<!DOCTYPE html><html>", /HTML page/],
  [{ info: { _postman_id: "1" }, item: [] }, /Postman/],
  [{ swaggerVersion: "1.2" }, /Swagger 1.2/],
  [{ asyncapi: "3.0.0" }, /AsyncAPI/],
  ['{\n"openapi": "3.0', /spec:2: .*cut off/],
  ['openapi: 3.0.0\ninfo: "Pe', /spec:\d: .*cut off/],
  [yamlWith("{$ref: '#/definitions/Pet'}"), /spec:8: .*definitions\/Pet.*cut off/],
  [`${"[".repeat(5000)}${"]".repeat(5000)}`, /nests more than/],
  [`a0: &a0 x\n${aliases.join("\n")}`, /aliases/],
])("refuses what cannot be read (%#)", async (content, message) => {
  const error = await load(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test.each([
  ["0.1234567890123456789", undefined],
  ["1234567890.1234567891e2 ", undefined],
  ["0.12345678901234568", 0.12345678901234568],
  ["1.50000000000000000000", 1.5],
])("a JSON default of %s is kept only if it is not rounded", async (literal, kept) => {
  const description = "Such as 0.1234567890123456789, or less.";
  const text = JSON.stringify(documentWith({ type: "number", description, default: "?" })).replace('"?"', literal);
  expect(firstSchema(await load(text))).toMatchObject({ description, default: kept });
});

test("refuses a folder and a missing file", async () => {
  const path = folder({});
  await expect(loadSpec(path("."))).rejects.toThrow(/is a folder/);
  await expect(loadSpec(path("gone"))).rejects.toThrow(/no such file/);
});

test("joins files, names their schemas and confines a missing one", async () => {
  const path = folder({
    "api.json": documentWith({ $ref: "models/pet.yaml" }),
    "models/pet.yaml": "properties: {$ref: 'all fields.yaml#/fields'}",
    "models/all fields.yaml": "fields: {owner: {$ref: '#/Owner'}, toy: {$ref: toy.yaml}}\nOwner: {type: object}",
  });
  const pet = firstSchema((await loadSpec(path("api.json"))).spec);
  expect(pet.name).toBe("pet");
  expect(pet.properties.get("owner")).toMatchObject({ name: "Owner", type: "object" });
  expect(pet.properties.get("toy").broken).toMatch(/models\/toy.yaml.*no such file/);
});

test.each(["..", "link", "file URL"])("a $ref leaves the folder by %s only with the flag", async (way) => {
  const path = folder({ "outside.json": { type: "integer" }, "in/api.json": "" });
  symlinkSync(path("outside.json"), path("in/link.json"));
  const $ref = { "..": "../outside.json", link: "link.json" }[way] ?? pathToFileURL(path("outside.json")).href;
  writeFileSync(path("in/api.json"), JSON.stringify(documentWith({ $ref })));
  await expect(loadSpec(path("in/api.json"))).rejects.toThrow(/api.json:1: .*--allow-external-refs/);
  expect(firstSchema((await loadSpec(path("in/api.json"), { allowExternalRefs: true })).spec).type).toBe("integer");
});

test("credentials stay with the spec's host and out of the copy", async () => {
  const other = await serve({ "/pet.json": { type: "integer" } });
  const own = await serve({ "/api": documentWith({ $ref: "pet.json" }), "/pet.json": `${other.url}/pet.json` });
  const url = `${own.url.replace("//", "//me:secret@")}/api?key=secret`;
  const headers = { "x-key": "secret" };
  await expect(loadSpec(url, { headers })).rejects.toThrow(/another host/);
  expect(other.headers).toEqual([]);

  const { copy } = await loadSpec(url, { headers, allowExternalRefs: true });
  expect(own.headers[0]).toMatchObject({ ...headers, authorization: `Basic ${btoa("me:secret")}` });
  expect(JSON.stringify(other.headers)).not.toMatch(/secret|Basic/);
  expect(copy.text).not.toContain("secret");
  expect(firstSchema(readSpec(JSON.parse(copy.text)))).toMatchObject({ name: "pet", type: "integer" });
});

test("a download goes through HTTP_PROXY, unless NO_PROXY has its host", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const own = await serve({ "/api": documentWith({ type: "string" }) });
  const proxy = await serve({ [`${own.url}/api`]: documentWith({ type: "integer" }) });
  for (const name of ["http_proxy", "https_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, undefined);
  const type = async () => firstSchema((await loadSpec(`${own.url}/api`)).spec).type;

  vi.stubEnv("HTTP_PROXY", proxy.url);
  expect(await type()).toBe("integer");
  vi.stubEnv("NO_PROXY", "127.0.0.1");
  expect(await type()).toBe("string");
  vi.stubEnv("HTTP_PROXY", "http://me:secret@");
  await expect(type()).rejects.toThrow(/^HTTP_PROXY or HTTPS_PROXY is not a URL such as [^@]*$/);
});

test("a remote spec reaches no local file, and HTTP failures are named", async () => {
  const $ref = pathToFileURL(folder({ "pet.json": {} })("pet.json")).href;
  const { url } = await serve({ "/api": documentWith({ $ref }), "/locked": 401 });
  await expect(loadSpec(`${url}/api`)).rejects.toThrow(/local file/);
  await expect(loadSpec(`${url}/locked?key=secret`)).rejects.toThrow(/locked answered HTTP 401.*--header/);
  await expect(loadSpec(`${url}/gone`)).rejects.toThrow(/HTTP 404/);
});

test("applies an overlay", async () => {
  const actions = [
    { target: "$.components.schemas.Pet", copy: "$.components.schemas.Base" },
    { target: "$..[?@.type == 'integer']", update: { readOnly: true } },
    { target: "$.paths['/b']", remove: true },
    { target: "$.nothing", remove: true },
  ];
  const overlays = [folder({ overlay: { overlay: "1.1.0", actions } })("overlay")];
  const spec = await load(documentWith(ref("Pet"), { Pet: {}, Base: { type: "integer" } }), { overlays });
  expect(spec.operations).toHaveLength(1);
  expect(firstSchema(spec)).toMatchObject({ type: "integer", readOnly: true });
  expect(spec.warnings).toEqual([{ message: expect.stringMatching(/overlay:1: .*nothing.* matches nothing/) }]);
});

test("validation warns in a line, and only when asked", async () => {
  const document = { ...documentWith({}), info: { title: "Pets", version: "1", license: { name: "MIT" } }, colour: 1 };
  expect((await load(document)).warnings).toEqual([]);
  expect((await load(document, { validate: true })).warnings).toEqual([
    { message: 'not valid OpenAPI: "colour" is not allowed here', pointer: "#" },
  ]);
}, 30_000);
