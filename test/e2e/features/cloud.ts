// One small API with every feature that a provider can have.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { boolean, crud, documentOf, integer, list, object, string } from "../../discover/api.js";
import { Refusal, startFakeApi } from "../../support/index.js";

export const SETTINGS = parse(readFileSync(join(import.meta.dirname, "settings.yaml"), "utf8"));

const map = { type: "object", additionalProperties: string };
const fullName = (what: string, form: string) => ({
  ...string,
  description: `The name of the ${what}. Format is \`${form}\`.`,
});
const TOPIC = "/projects/{project}/topics/{topic}";
const topic = object({
  name: { ...fullName("topic", TOPIC.slice(1)), readOnly: true },
  labels: map,
  tags: map,
  hint: string,
  password: { ...string, writeOnly: true },
  turbo: boolean,
});
const feed = { title: string, topic: fullName("topic", TOPIC.slice(1)) };
const condition = object({ title: string, expression: string });
const policy = object({
  version: integer,
  etag: string,
  bindings: list(object({ role: string, members: list(string), condition })),
});
const token = object({ id: integer, name: string, token: { ...string, readOnly: true } });

export const SPEC = documentOf({
  "GET /projects/{project}/topics": { gives: object({ topics: list(topic) }) },
  [`PUT ${TOPIC}`]: { takes: topic, gives: topic },
  [`GET ${TOPIC}`]: { gives: topic },
  [`PATCH ${TOPIC}`]: { takes: topic, gives: topic },
  [`DELETE ${TOPIC}`]: { status: 204 },
  [`POST ${TOPIC}:restart`]: { takes: object({ reason: string }), status: 204 },
  [`GET ${TOPIC}:getIamPolicy`]: { query: { "options.requestedPolicyVersion": integer }, gives: policy },
  [`POST ${TOPIC}:setIamPolicy`]: { takes: object({ policy }), gives: policy },
  // A parent that is not generated, the other verb, and a slash.
  "POST /regions/{region}/getIamPolicy": {
    takes: object({ options: object({ requestedPolicyVersion: integer }) }),
    gives: policy,
  },
  "POST /regions/{region}/setIamPolicy": { takes: object({ policy }), gives: policy },
  ...crud("/projects/{project}/feeds", "id", object({ id: integer, ...feed }), object(feed, "topic")),
  ...crud("/labs"),
  ...crud("/vaults"),
  "GET /vaults/{id}:getIamPolicy": { gives: policy },
  "POST /vaults/{id}:setIamPolicy": { takes: object({ policy }), gives: policy },
  "POST /tokens": { takes: object({ name: string }, "name"), gives: token, status: 201 },
  "GET /tokens/{id}": { gives: object({ id: integer, name: string }) },
  "DELETE /tokens/{id}": { status: 204 },
  "GET /greeting": { gives: object({ text: string }) },
  "GET /quota": { gives: object({ left: integer }) },
});

const row = (name: string, collection: string) => ({
  name,
  keyType: "number" as const,
  create: `POST ${collection}`,
  list: `GET ${collection}`,
  read: `GET ${collection}/{id}`,
  update: `PATCH ${collection}/{id}`,
  delete: `DELETE ${collection}/{id}`,
});

export async function startCloud() {
  const policies = new Map();
  const policyOf = (name: string) => policies.get(name) ?? { etag: "0", bindings: [] };
  const get = ({ params }) => ({ body: policyOf(params.topic ?? params.region) });
  const set = ({ params, body: { policy: sent } }) => {
    const name = params.topic ?? params.region;
    if (sent.etag !== policyOf(name).etag) throw new Refusal(409, "there were concurrent policy changes");
    if (sent.bindings.some((one) => one.condition) && sent.version !== 3)
      throw new Refusal(400, "conditions need version 3");
    policies.set(name, { ...sent, etag: String(Number(sent.etag) + 1) });
    return { body: policyOf(name) };
  };
  const fake = await startFakeApi({
    objects: [
      {
        name: "topic",
        create: `PUT ${TOPIC}`,
        read: `GET ${TOPIC}`,
        update: `PATCH ${TOPIC}`,
        delete: `DELETE ${TOPIC}`,
        list: "GET /projects/{project}/topics",
        envelope: { list: "topics" },
        hidden: ["password"],
        generated: (_, { params }) => ({ name: `projects/${params.project}/topics/${params.topic}` }),
      },
      row("feed", "/projects/{project}/feeds"),
      row("vault", "/vaults"),
      { ...row("token", "/tokens"), generated: (serial) => ({ token: `issued-secret-${serial}` }) },
    ],
    routes: {
      [`GET ${TOPIC}:getIamPolicy`]: get,
      [`POST ${TOPIC}:setIamPolicy`]: set,
      "POST /regions/{region}/getIamPolicy": get,
      "POST /regions/{region}/setIamPolicy": set,
      [`POST ${TOPIC}:restart`]: () => ({}),
      "GET /greeting": () => ({ body: { text: "hello" } }),
    },
  });
  return { ...fake, policies, policyOf };
}
