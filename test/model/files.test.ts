import { expect, test } from "vitest";
import { collection, document, find, list, modelOf, object, operation, string, summary } from "./specs.js";
import { binary, changes, FORM, taking } from "./uploads-spec.js";

const shown = object({ id: string, title: string, size: string, logo: { type: "string", format: "uri" } });

function thing(post, item = {}, fields = undefined) {
  const paths = {
    "/things": { post },
    "/things/{id}": { get: operation(undefined, shown), delete: operation(), ...item },
  };
  return modelOf(document(paths), fields && { resources: { thing: { fields } } }).resources[0];
}

test.each([
  [FORM, "Multipart", undefined],
  ["application/form-data", "Multipart", undefined],
  ["multipart/formdata", "Multipart", undefined],
  ["multipart/related", "Multipart", "multipart/related"],
  ["multipart/x-www-form-urlencoded", "FormBody", undefined],
  ["", "JSONBody", undefined],
  ["application/xml", "FileBody", "application/xml"],
  ["image/*", "FileBody", "image/*"],
])("fields under the media type %j are sent as %s", (mediaType, body, contentType) => {
  const [call] = thing(taking([mediaType], object({ title: string }), shown)).create;
  expect([call.body, call.contentType]).toEqual([body, contentType]);
});

test.each([
  ["binary", { logo: binary }, undefined, ["logo"]],
  ["a list of binaries", { logo: list(binary) }, undefined, ["logo"]],
  ["an image by its encoding", { logo: string }, { logo: { contentType: "image/png" } }, ["logo"]],
  ["text by its encoding", { file: string }, { file: { contentType: "text/plain" } }, []],
  ["named so", { file: string, profile: string }, undefined, ["file"]],
  ["named so beside a binary", { file: string, logo: binary }, undefined, ["logo"]],
  ["base64", { file: { type: "string", format: "byte" } }, undefined, []],
])("the files of a form where a field is %s", (_, fields, encoding, names) => {
  const { attributes } = thing(taking([FORM], object({ title: string, ...fields }), shown, encoding));
  expect(attributes.filter((one) => (one.elem ?? one).format === "File").map(({ name }) => name)).toEqual(names);
});

const form = object({ title: string, logo: binary, note: string });

test("a file replaces the object unless the update can carry it", () => {
  const post = taking([FORM], form, shown);
  expect(summary(thing(post, { patch: operation(form, shown) }), "logo")).toBe("Object Optional CreateOnly NeverRead");
  const updated = thing(post, { patch: taking([FORM], form, shown) });
  expect(summary(updated, "logo")).toBe("Object Optional NeverRead");
  expect(find(updated, "size").changesWith).toEqual(["logo"]);
  expect(find(updated, "logo_url")).toMatchObject({ wire: ["logo"], changesWith: ["logo"] });
});

test("a setting says what is a file", () => {
  const stated = thing(taking([FORM], form, shown), {}, { logo: { type: "string" }, note: { type: "file" } });
  expect([find(stated, "logo").type, find(stated, "note").format]).toEqual(["String", "File"]);
});

test("bytes in JSON alone stay a string, and an upload is no update of an object with fields", () => {
  const resource = thing(operation(form, shown), { put: taking(["image/png"], binary) });
  expect([find(resource, "logo").type, resource.update]).toEqual(["String", []]);
});

test("an upload below the item does not set the URL of the same name", () => {
  const paths = collection("/things", { create: object({ title: string }), read: shown });
  const put = taking([FORM], object({ logo: binary }));
  const [resource] = modelOf(document({ ...paths, "/things/{id}/set_logo": { put } })).resources;
  expect([resource.update, summary(resource, "logo")]).toEqual([[], "String Output"]);
});

test("one file is the whole create, beside the fields that an update sets", () => {
  const resource = thing(taking(["image/png"], binary, shown), { patch: operation(object({ title: string }), shown) });
  expect(summary(resource, "file")).toBe("Object Required CreateOnly NeverRead Whole");
  expect([summary(resource, "title"), resource.keys]).toEqual(["String Optional UpdateOnly", ["id"]]);
});

test("a Swagger 2 form with a file is multipart, whatever else it consumes", () => {
  const parameters = [{ in: "formData", name: "logo", type: "file", required: true }];
  const responses = { 200: { description: "", schema: shown } };
  const paths = {
    "/things": { post: { consumes: ["application/octet-stream", FORM], parameters, responses } },
    "/things/{id}": { get: { responses }, delete: { responses } },
  };
  const [resource] = modelOf({ swagger: "2.0", info: { title: "Shop", version: "1" }, paths }).resources;
  expect([resource.create[0].body, find(resource, "logo").format]).toEqual(["Multipart", "File"]);
});

test.each([
  ["one", binary],
  ["a list", list(binary)],
])("an upload of %s is no key, and makes no link", (_, file) => {
  const paths = {
    "/things": { post: taking([FORM], object({ file }, ["file"]), shown) },
    "/things/{file}": { get: operation(undefined, shown), delete: operation() },
  };
  const [resource] = modelOf(document(paths)).resources;
  expect([resource.kind, resource.keys, resource.create[0].wrap]).toEqual(["Owned", ["id"], []]);
});

test("calls that add to a file and remove from it are no object", () => {
  const call = { post: taking([FORM], object({ file: binary, password: string }, ["file", "password"])) };
  expect(modelOf(document({ "/add_password": call, "/remove_password": call })).resources).toEqual([]);
});

const patched = (update, settings = undefined) => {
  const paths = collection("/things", { create: object({ title: string }), update, read: shown });
  return modelOf(document(paths), settings && { resources: { thing: settings } }).resources[0];
};

test.each([
  ["a list of changes", changes, []],
  ["an object around one", object({ comment: string, patch: changes }), ["patch"]],
])("an update that takes %s is a JSON Patch of the object's fields", (_, update, wrap) => {
  const resource = patched(update);
  expect(resource.update).toMatchObject([{ body: "JSONPatch", contentType: "application/json", wrap }]);
  expect([summary(resource, "title"), find(resource, "comment")]).toEqual(["String Optional", undefined]);
  expect(resource.decisions).toContainEqual(expect.objectContaining({ setting: "update.sends", value: "json_patch" }));
});

test.each([
  ["SCIM's schemas are beside the list", object({ schemas: list(string), Operations: changes }), undefined],
  ["another field is required", object({ title: string, steps: changes }, ["title"]), undefined],
  ["a setting says so", object({ comment: string, patch: changes }), { update: { sends: "whole" } }],
])("it is none where %s", (_, update, settings) => {
  expect(patched(update, settings).update).toMatchObject([{ body: "JSONBody" }]);
});

test("a JSON Patch changes what is read and the secrets, and is no way to an option of the create", () => {
  const create = object({ title: string, secret: string, template: string, send_email: { type: "boolean" } });
  const source = document(collection("/things", { create, update: changes, read: shown }));
  const [resource] = modelOf(source).resources;
  const isPatched = (one, name) => !find(one, name).is.has("CreateOnly");
  expect(Object.keys(create.properties).filter((name) => isPatched(resource, name))).toEqual(["title", "secret"]);
  expect(summary(resource, "send_email")).toContain("CreateOption");
  const [stated] = modelOf(source, { resources: { thing: { fields: { template: { immutable: false } } } } }).resources;
  expect(isPatched(stated, "template")).toBe(true);
});
