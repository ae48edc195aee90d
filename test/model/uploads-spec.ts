// An invented API that takes files in each of the ways that specs describe, and JSON Patches that are not declared as such.
import { collection, document, integer, list, object, operation, string } from "./specs.js";

export const binary = { type: "string", format: "binary" };
export const FORM = "multipart/form-data";

/** An operation that takes one schema under some media types. */
export function taking(mediaTypes: string[], schema: object, answer?: object, encoding?: object) {
  const content = Object.fromEntries(mediaTypes.map((type) => [type, { schema, ...(encoding && { encoding }) }]));
  return { ...operation(undefined, answer), requestBody: { required: true, content } };
}

export const changes = list(object({ op: string, path: string, value: { type: "object" } }, ["op", "path", "value"]));

const bundle = object({ id: string, label: string });
const newBundle = object(
  { archive: binary, extras: list(binary), label: string, tags: list(string), limits: object({ size: integer }) },
  ["archive"],
);
const guide = object({ id: string, title: string, size: integer });
const guideForm = (required: string[]) =>
  taking(["application/json", FORM], object({ title: string, manual: binary }, required), guide, {
    manual: { contentType: "application/pdf" },
  });
const coloured = {
  create: object({ title: string, colour: string }, ["title"]),
  read: object({ id: string, title: string, colour: string }),
};
const yaml = { "application/x-yaml": { schema: string } };

export const uploadsSpec = document({
  "/bundles": { post: taking([FORM], newBundle, bundle) },
  "/bundles/{id}": { get: operation(undefined, bundle), delete: operation() },
  "/guides": { post: guideForm(["title", "manual"]) },
  "/guides/{id}": { get: operation(undefined, guide), patch: guideForm([]), delete: operation() },
  "/guides/{id}/scan": { post: taking([FORM], object({ page: binary }, ["page"])) },
  "/policies/{name}": {
    put: taking(["application/x-yaml"], string),
    get: { responses: { 200: { description: "", content: yaml } } },
    delete: operation(),
  },
  ...collection("/flags", { ...coloured, update: changes }),
  ...collection("/banners", { ...coloured, update: object({ comment: string, patch: changes }) }),
});
