import { describe, expect, test } from "vitest";
import { resourceExample } from "../../src/examples/index.js";
import { buildModel } from "../../src/model/index.js";
import { exampleText } from "../../src/render/docs/examples.js";
import {
  collection,
  decisionsOf,
  document,
  find,
  integer,
  list,
  modelOf,
  object,
  operation,
  string,
  summary,
} from "./specs.js";

const map = { type: "object", additionalProperties: string };
const metadata = object({
  name: string,
  team: string,
  labels: map,
  uid: string,
  resourceVersion: string,
  managedFields: list(object({ manager: string })),
});
const fixed = { ...string, description: "Cannot be updated." };
const manifest = (fields, version = "v1", kind = "BuildJob", group = "ci.example.com") => ({
  ...object({ apiVersion: string, kind: string, metadata, ...fields }),
  "x-kubernetes-group-version-kind": [{ group, version, kind }],
});
const anything = (schema) => ({ requestBody: { content: { "*/*": { schema } } } });
const patches = (...types) => ({
  requestBody: { content: Object.fromEntries(types.map((type) => [`application/${type}+json`, { schema: {} }])) },
});

/** All that such an API serves of one kind. */
function served(version, shown, noun = "buildjobs", group = "ci") {
  const many = operation(undefined, object({ metadata: object({ continue: string }), items: list(shown) }));
  const [one, write] = [operation(undefined, shown), operation(undefined, shown, anything(shown))];
  const remove = operation(object({ kind: string, apiVersion: string, graceSeconds: integer }));
  const at = `/apis/${group}/${version}/teams/{team}/${noun}`;
  const patch = operation(undefined, shown, patches("json-patch", "merge-patch", "strategic-merge-patch"));
  const scale = object({ metadata, spec: object({ replicas: integer }) });
  return {
    [at]: { get: many, post: write, delete: remove },
    [`${at}/{name}`]: { get: one, put: write, patch, delete: remove },
    [`${at}/{name}/status`]: { get: one, put: write },
    [`${at}/{name}/scale`]: { get: operation(undefined, scale), put: operation(scale, scale) },
    [`/apis/${group}/${version}/${noun}`]: { get: many },
    [`/apis/${group}/${version}/watch/teams/{team}/${noun}`]: { get: operation(undefined, object({ type: string })) },
  };
}

const fields = {
  runnerName: string,
  spec: object({
    image: fixed,
    port: { ...string, format: "int-or-string" },
    template: object({ metadata, image: fixed }),
  }),
  status: object({ finished: integer }),
};
const ITEM = "/apis/ci/v1/teams/{team}/buildjobs/{name}";

describe("an object that is named in its own metadata", () => {
  const versions = ["v1", "v2beta1", "v1alpha3"].map((version) => served(version, manifest(fields, version)));
  const model = modelOf(document(Object.assign({}, ...versions)));
  const [job] = model.resources;

  test("is one resource for all of its versions, parts and watches", () => {
    expect(model.resources.map(({ name }) => name)).toEqual(["build_job"]);
    expect(job.operations).toMatchObject({ read: `GET ${ITEM}`, update: `PUT ${ITEM}`, delete: `DELETE ${ITEM}` });
    expect(job.delete?.body).toBeUndefined();
    expect(job.keys).toEqual(["team", "name"]);
    const lists = model.dataSources.filter(({ finding }) => finding.of === job.finding.id);
    expect(lists.map(({ name }) => name)).toEqual(["all_build_jobs", "build_jobs"]);
    expect(model.dataSources.filter(({ read }) => /watch|status|scale/.test(read.path))).toEqual([]);
    expect(model.skipped.find(({ operation }) => operation === `PUT ${ITEM}/scale`)?.reason).toContain("a part of");
  });

  test("is configured with its name and its parent inside the metadata", () => {
    expect(find(job, "name").givenAt).toBe("metadata.name");
    expect(find(job, "team").givenAt).toBe("metadata.team");
    expect(summary(job, "name")).toBe("String Required Immutable");
    expect(exampleText(model, { ...resourceExample(model, job), parents: [] })).toMatch(
      /^resource "shop_build_job" "example" {\n {2}metadata = {\n( {4}(name|team) = ".+"\n){2} {2}}\n}/,
    );
  });

  test("leaves to the server what is the server's", () => {
    expect(find(job, "api_version").default).toBe("ci.example.com/v1");
    expect(find(job, "kind").default).toBe("BuildJob");
    expect(summary(job, "kind")).toBe("String Optional SendEmpty");
    expect(summary(job, "status")).toBe("Object Output Volatile");
    expect(summary(job, "metadata.uid")).toBe("String Output");
    expect(summary(job, "metadata.resource_version")).toBe("String Output Volatile Echoed");
    expect(summary(job, "metadata.labels")).toBe("Map Optional Additive");
    expect(find(job, "metadata.managed_fields")).toBeUndefined();
    expect(find(job, "spec.template.metadata.resource_version")).toBeUndefined();
    expect(find(job, "spec.port").format).toBe("IntegerOrText");
  });

  test("is not replaced for what its template says of other objects", () => {
    expect(summary(job, "spec.image")).toBe("String Optional Immutable");
    expect(summary(job, "spec.template.image")).toBe("String Optional");
  });

  test("takes the settings that overrule those guesses", () => {
    const stated = { status: { output: false }, "metadata.managedFields": { exclude: false } };
    const resources = { build_job: { key: "metadata.name", fields: stated } };
    const [own] = modelOf(document(versions[0]), { resources }).resources;
    expect(summary(own, "status")).toBe("Object Optional");
    expect(summary(own, "metadata.managed_fields")).toBe("List Optional");
    expect(find(own, "name").givenAt).toBe("metadata.name");
  });
});

describe("a kind's name in two groups", () => {
  const [OLD, NEW] = ["ci", "runs"].map((group) => `POST /apis/${group}/v1/teams/{team}/buildjobs`);
  const kept = (description) => ({ oldName: { ...string, description } });
  const twoGroups = ({ said, more = {}, version = "v1" }) =>
    document({
      ...served("v1", { ...manifest(fields), description: said }),
      ...served(version, manifest({ ...fields, ...more }, version, "BuildJob", "runs"), "buildjobs", "runs"),
    });
  const createsOf = ({ resources }) => Object.fromEntries(resources.map(({ name, finding }) => [name, finding.id]));
  const compatible = kept("Kept for compatibility with the ci.example.com/v1 BuildJob.");

  test.each([
    ["the old one names its successor", { said: "Deprecated in favour of runs/v1beta1 BuildJob." }],
    ["a field of the new one names the old", { more: compatible }],
  ])("is one resource where %s", (_, how) => {
    const model = modelOf(twoGroups(how));
    expect(createsOf(model)).toEqual({ build_job: NEW });
    expect(model.skipped.find(({ operation }) => operation === OLD)?.reason).toContain(`${NEW}, in another group`);
  });

  test("stays in the old group until the new one is as mature", () => {
    expect(createsOf(modelOf(twoGroups({ more: compatible, version: "v1beta1" })))).toEqual({ build_job: OLD });
  });

  test.each([
    ["nothing links them", {}],
    ["one only refers to the other", { more: kept("The ci.example.com/v1 BuildJob that started it.") }],
    ["a third group is meant", { more: kept("Kept for compatibility with the other.example.com/v1 BuildJob.") }],
  ])("is two resources where %s, though their fields are alike", (_, how) => {
    expect(createsOf(modelOf(twoGroups(how)))).toEqual({ build_job: OLD, runs_build_job: NEW });
  });

  test("stays two resources in a project that has both", () => {
    const { names } = modelOf(twoGroups({}));
    const model = buildModel(decisionsOf(twoGroups({ more: compatible }), {}, names), names);
    expect(createsOf(model)).toEqual({ build_job: OLD, runs_build_job: NEW });
  });
});

test("of several untyped patches, the update is the standard merge patch", () => {
  const paths = served("v1", manifest(fields));
  delete paths[ITEM].put;
  const [update] = modelOf(document(paths)).resources[0].update;
  expect(update).toMatchObject({ method: "PATCH", body: "MergePatch" });
  expect(update.contentType).toBeUndefined();
});

test("a secret's data is hidden in its lists too, and the name of an entry in it is not", () => {
  const key = { ...string, description: "The key of the secret to select from." };
  const paths = served("v1", manifest({ data: map, source: object({ key }) }, "v1", "Secret"), "secrets");
  const [secret] = modelOf(document(paths)).resources;
  expect(summary(secret, "data")).toBe("Map Optional Sensitive");
  expect(summary(secret, "source.key")).toBe("String Optional");
  const { dataSources } = modelOf(document(paths), { resources: { secret: { exclude: true } } });
  const lists = dataSources.filter(({ items }) => items);
  expect(lists.map((one) => summary(one, "data"))).toEqual(["Map Output Sensitive", "Map Output Sensitive"]);
});

test("an id that the server puts into the metadata is the key, unless the object has its own", () => {
  const keyOf = (more) => {
    const read = object({ metadata: object({ guid: string }), title: string, ...more });
    const [widget] = modelOf(document(collection("/widgets", { create: object({ title: string }), read }))).resources;
    return find(widget, widget.keys[0]).wire;
  };
  expect(keyOf({})).toEqual(["metadata", "guid"]);
  expect(keyOf({ id: string })).toEqual(["id"]);
  expect(keyOf({ widgetId: string, metadata: object({ id: string }) })).toEqual(["widgetId"]);
});
