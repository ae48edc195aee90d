import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { onTestFinished } from "vitest";

export const BIN = fileURLToPath(new URL("../../bin/tfsmith.js", import.meta.url));

/** A spec with one collection for each name. Those in `undeletable` raise the question of what destroy does. */
export function specOf(names: string[], undeletable: string[] = []) {
  const json = (schema) => ({ description: "ok", content: { "application/json": { schema } } });
  const paths = {};
  const schemas = {};
  for (const name of [...names, ...undeletable]) {
    const properties = { id: { type: "string", readOnly: true }, name: { type: "string" }, size: { type: "integer" } };
    schemas[name] = { type: "object", required: ["name"], properties };
    const body = json({ $ref: `#/components/schemas/${name}` });
    const tags = [names.includes(name) ? "stock" : "records"];
    paths[`/${name}s`] = { post: { tags, requestBody: body, responses: { 201: body } } };
    paths[`/${name}s/{id}`] = {
      parameters: [{ name: "id", in: "path", required: true, schema: { type: "string" } }],
      get: { tags, responses: { 200: body } },
      patch: { tags, requestBody: body, responses: { 200: body } },
      ...(names.includes(name) && { delete: { tags, responses: { 204: { description: "gone" } } } }),
    };
  }
  paths["/search"] = { post: { responses: { 204: { description: "ok" } } } };
  return {
    openapi: "3.0.3",
    info: { title: "Acme API", version: "1" },
    security: [{ bearer: [] }],
    paths,
    components: { schemas, securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
  };
}

/** A folder for one test, which holds `api.json`, and the means to run tfsmith in it. */
export function workspace(spec: unknown = specOf(["widget", "gadget"])) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "tfsmith é ")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const put = (path, content) =>
    writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  const read = (path) => readFileSync(join(root, path), "utf8");
  const files = (dir) =>
    readdirSync(join(root, dir), { recursive: true, encoding: "utf8" }).filter((path) =>
      statSync(join(root, dir, path)).isFile(),
    );
  put("api.json", spec);
  return {
    root,
    put,
    read,
    list: (dir = ".") => readdirSync(join(root, dir)).sort(),
    contents: (dir) => Object.fromEntries(files(dir).map((path) => [path, read(join(dir, path))])),
    times: (dir) => [".", ...files(dir)].map((path) => statSync(join(root, dir, path)).mtimeMs),
    run: (line: string | string[], options = {}) =>
      execa(process.execPath, [BIN, ...(Array.isArray(line) ? line : line.split(" "))], {
        cwd: root,
        reject: false,
        ...options,
      }),
  };
}
