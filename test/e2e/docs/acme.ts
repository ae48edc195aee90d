// The spec that the recipes are about, and an API that departs from it in the ways that they describe.
import { type ApiTable, Refusal, startFakeApi } from "../../support/index.js";

const string = { type: "string" };
const output = { type: "string", readOnly: true };
const json = (properties, required = []) => ({
  description: "The object",
  content: { "application/json": { schema: { type: "object", required, properties } } },
});
const inPath = (path: string) =>
  [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true, schema: string }));

/** The paths of one object, whose first input is required. */
function object(collection: string, item: string, inputs, { outputs = { id: output }, updated = inputs } = {}) {
  const shown = json({ ...outputs, ...inputs });
  return {
    [collection]: {
      parameters: inPath(collection),
      post: { requestBody: json(inputs, Object.keys(inputs).slice(0, 1)), responses: { 201: shown } },
    },
    [item]: {
      parameters: inPath(item),
      get: { responses: { 200: shown } },
      ...(updated && { patch: { requestBody: json(updated), responses: { 200: shown } } }),
      delete: { responses: { 204: { description: "Deleted" } } },
    },
  };
}

export const SPEC = {
  openapi: "3.1.0",
  info: { title: "Acme", version: "1.0" },
  security: [{ bearer: [] }],
  components: { securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
  paths: {
    ...object("/redirects", "/hosts/{hostname}", { source: string, target: string }, { outputs: {}, updated: null }),
    ...object("/servers", "/servers/{id}", { name: string, size: string }, { updated: { name: string } }),
    ...object("/articles", "/articles/{id}", { title: string, slug: string }),
    ...object(
      "/teams/{team}/members",
      "/teams/{team}/members/{login}",
      { login: string, role: string },
      { outputs: {} },
    ),
    ...object("/projects", "/projects/{project}", { title: string }, { outputs: { id: output, code: output } }),
    ...object("/widgets", "/widgets/{id}", { name: string }),
    ...object("/reports", "/reports/{id}", { name: string }),
  },
};

const row = (name: string, collection: string, item: string) => ({
  name,
  create: `POST ${collection}`,
  read: `GET ${item}`,
  update: `PATCH ${item}`,
  delete: `DELETE ${item}`,
});

const API: ApiTable = {
  objects: [
    { ...row("redirect", "/redirects", "/hosts/{hostname}"), keys: { hostname: "source" } },
    row("server", "/servers", "/servers/{id}"),
    {
      ...row("article", "/articles", "/articles/{id}"),
      rewrite: (article) => ({ ...article, slug: article.slug.toLowerCase().match(/\w+/g).join("-") }),
    },
    { ...row("member", "/teams/{team}/members", "/teams/{team}/members/{login}"), keys: { login: "login" } },
    { ...row("project", "/projects", "/projects/{project}"), keys: { project: "code" } },
    { ...row("widget", "/widgets", "/widgets/{id}"), auth: ({ headers }) => headers["x-api-key"] === "my-key" },
    { ...row("report", "/reports", "/reports/{id}"), auth: ({ headers }) => headers["x-api-key"] === "session-key" },
  ],
  routes: {
    "POST /sessions": ({ body }) => {
      if (body.password !== "my-password") throw new Refusal(401, "the password is wrong");
      return { body: { key: "session-key" } };
    },
  },
};

/** Starts the API, with the objects that the recipes import. */
export async function startAcme() {
  const api = await startFakeApi(API);
  api.objects("member").add({ login: "ann", role: "admin" }, { team: "ops" });
  api.objects("project").add({ id: "7", code: "web", title: "Web shop" });
  return api;
}
