// What a field's description and surroundings say of whether it can be changed, and whether it is a secret.
import { expect, test } from "vitest";
import { boolean, collection, document, find, list, modelOf, object, string, widget } from "./specs.js";

function traitsOf(description) {
  const fields = { zone: { ...string, description } };
  return find(widget({ create: fields, update: fields, read: fields }), "zone").is;
}

test.each([
  ["Where it runs. This property cannot be updated after creating the load balancer.", true],
  ["This value may not be changed after the Repository has been created.", true],
  ["The zone must be lowercase, and is immutable.", true],
  ["The widget's zone cannot be changed later.", true],
  ["Where it runs (immutable).", true],
  ["Once created, it can't be modified.", true],
  ["Can only be set at creation time.", true],
  ["*Create-Only* Where it runs.", true],
  ["Read Only after creation.", true],
  ["You cannot change the zone.", true],
  ["It is not immutable.", false],
  ["Reserved keys have a prefix and cannot be changed.", false],
  ["If the account is locked, it cannot be changed.", false],
  ["It cannot be changed while the widget runs.", false],
  ["It cannot be changed to a smaller one.", false],
  ["Read-only after creation of the first license.", false],
  ["Once set, it cannot be changed.", false],
  ["This field cannot be updated. Use the move call instead.", false],
  ["The project's immutable id.", false],
  ["The owner cannot be changed.", false],
])("%s replaces: %s", (description, replaces) => {
  expect(traitsOf(description).has("Immutable")).toBe(replaces);
});

test("an update's own description goes before the create's", () => {
  const [create, update] = ["It cannot be changed.", "The new zone."].map((description) => ({
    zone: { ...string, description },
  }));
  expect(find(widget({ create, update, read: create }), "zone").is).not.toContain("Immutable");
});

test.each([
  ["PEM-encoded private key of the second pair.", true],
  ["Full secret key. Only included in the first answer.", true],
  ["What we log in with. This value is sensitive.", true],
  ["It is shown only once.", true],
  ["Treat it like a password.", true],
  ["This value is not sensitive.", false],
  ["Group names are case sensitive.", false],
  ["The name of the secret.", false],
  ["The last 4 digits of the secret key.", false],
  ["The secret to select from.", false],
  ["The public half of the private key.", false],
  ["It is shown once the build ends.", false],
])("%s is a secret: %s", (description, isSecret) => {
  expect(traitsOf(description).has("Sensitive")).toBe(isSecret);
});

const kinds = { ...string, enum: ["plain", "encrypted"] };

test.each([
  ["tokens", {}, { sha1: string }, "sha1", true],
  ["keys", {}, { key: string }, "key", true],
  ["ssh_keys", {}, { key: string }, "key", false],
  ["keys", { key: string }, {}, "key", false],
  ["commits", {}, { sha1: string }, "sha1", false],
  ["variables", { value: string, secured: boolean }, {}, "value", true],
  ["variables", { value: string, type: kinds }, {}, "value", true],
  ["variables", { value: string }, {}, "value", false],
  ["sources", { secureJsonData: { type: "object", additionalProperties: string } }, {}, "secure_json_data", true],
  ["sources", { encrypted_value: string }, {}, "encrypted_value", true],
  ["sources", { login: { ...string, "x-encrypted": true } }, {}, "login", true],
  ["sites", { private_key: object({ pem: string }) }, {}, "private_key.pem", true],
  ["sites", { public_key: object({ pem: string }) }, {}, "public_key.pem", false],
  ["hooks", { authScheme: object({ key: string, value: string }) }, {}, "auth_scheme.value", true],
  ["users", { password: object({ hash: object({ salt: string }) }) }, {}, "password.hash.salt", true],
  ["users", { recovery_question: object({ answer: string }) }, {}, "recovery_question.answer", true],
  ["alerts", { slack: object({ url: string }) }, {}, "slack.url", true],
  ["hooks", { config: object({ url: string }) }, {}, "config.url", true],
  ["hook_configs", { url: string }, {}, "url", true],
  ["site_configs", { url: string }, {}, "url", false],
  ["sites", { config: object({ url: string }) }, {}, "config.url", false],
  ["hooks", { custom_headers: list(object({ name: string, value: string })) }, {}, "custom_headers.value", true],
])("in %s, case %#", (name, inputs, outputs, path, isSecret) => {
  const [create, read] = [{ title: string }, { id: string, ...outputs }].map((own) => object({ ...own, ...inputs }));
  const [resource] = modelOf(document(collection(`/${name}`, { create, read }))).resources;
  expect(find(resource, path).is.has("Sensitive")).toBe(isSecret);
});
