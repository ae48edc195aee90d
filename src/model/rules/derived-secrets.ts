// What derives from a secret is secret.

import pluralize from "pluralize";
import type { FieldSettings } from "../../config/config-schema.js";
import type { Inference } from "../../shared/decision.js";
import { shapeOf } from "../../shared/path-shape.js";
import { alwaysHide } from "../attributes/secret-values.js";
import { infer } from "../decisions.js";
import { itemCallOf, placeholdersIn } from "../provider/links.js";
import type { Attribute, DataSource, Resource } from "../provider-model.js";
import { wordsOf } from "../spelling.js";
import { childrenOf, inputsIn } from "../tree.js";
import { byName, schemaOf } from "./evidence.js";
import { besidePassword, isSecretName, passwordFormat } from "./secrets.js";

const ADDRESS = /(^|_)(url|uri|link|href|self)$/;
const WAY_IN = /(^|_)(url|uri|link|endpoint|connection|conn|command)s?$/;
const CONNECTION = /^((private|public|internal|external|service|server)_)?(url|uri)$/;

type Settings = ReadonlyMap<Attribute, FieldSettings>;
type Secret = Inference<true>;

/** Hides the keys that are secrets, the outputs that spell them out, and an address beside a password. */
export function hideDerived(resource: Resource, settings: Settings): void {
  const keys = resource.attributes.filter(({ name }) => resource.keys.includes(name));
  const others = resource.attributes.filter((one) => !keys.includes(one));
  // All keys are judged before any is hidden, since one that is hidden counts in the judging of another.
  for (const [key, found] of keys.map((one) => [one, secretKey(one, resource)] as const)) hide(resource, key, found);

  const secrets = resource.attributes.filter(({ is }) => is.has("Sensitive")).map(({ name }) => name);
  const key = secrets.find((name) => resource.keys.includes(name));
  const password = secrets.find((name) => /^((admin|root|master|db|database)_)?password$/.test(name));
  for (const output of others.filter(({ is, type }) => is.has("Output") && type === "String")) {
    const words = wordsOf(output.name);
    if (key && ADDRESS.test(words)) hide(resource, output, addressWithKey(output, key));
    if (password && CONNECTION.test(words)) hide(resource, output, besidePassword(output, password));
  }
  hideAddressesOfCreate(resource, others, settings);
  hideFormattedId(resource);
}

function hide(resource: Resource, attribute: Attribute, found: Secret | undefined): void {
  if (infer(resource, attribute.id, "sensitive", found)) attribute.is.add("Sensitive");
}

function addressWithKey(address: Attribute, key: string): Secret {
  const named = byName(address.name, `a URL that contains the secret key "${key}"`, schemaOf(address));
  return { rule: "address-with-secret-key", value: true, ...named };
}

/** An address that only the create returns often has a password or a token in it, which could not be masked without losing it. */
function hideAddressesOfCreate(resource: Resource, attributes: Attribute[], settings: Settings, isOnce = false): void {
  for (const one of attributes) {
    const once = isOnce || (one.is.has("Output") && one.is.has("NeverRead"));
    const isAddress = WAY_IN.test(wordsOf(one.name)) || /^ur[il]$/.test(one.schemas.read?.format ?? "");
    if (once && isAddress && (one.elem ?? one).type === "String") {
      const evidence = "it looks like an address and only the create returns it, so it may have a token in it";
      const pointer = schemaOf(one)?.pointer;
      hide(resource, one, { rule: "address-from-create", value: true, confidence: "guess", evidence, pointer });
    }
    const isOpen = settings.get(one)?.sensitive === undefined && (once || !one.is.has("Output"));
    if (isOpen) hideAddressesOfCreate(resource, childrenOf(one), settings, once);
  }
}

function hideFormattedId(resource: Resource): void {
  const { id, attributes } = resource;
  const part = attributes.find(
    ({ name, is }) => is.has("Sensitive") && (id?.includes(`{${name}}`) || id?.includes(`{+${name}}`)),
  );
  const formatted = part && attributes.find(({ name }) => name === "id");
  if (formatted) alwaysHide(resource, formatted, copyOf(`id_format puts the secret "${part.name}" into it`, part));
}

function copyOf(evidence: string, attribute: Attribute): Secret {
  return { rule: "copy-of-secret", value: true, confidence: "likely", evidence, pointer: schemaOf(attribute)?.pointer };
}

function secretKey(key: Attribute, resource: Resource): Secret | undefined {
  const { name, type, is, enum: values, schemas } = key;
  const stated = Object.values(schemas).find((schema) => schema?.format === "password");
  if (stated) return passwordFormat(stated);
  // Beside a secret key, an access key only says whose it is.
  if (resource.attributes.some((other) => other.is.has("Sensitive") && /(^|_)secret(_|$)/.test(other.name)))
    return undefined;
  // A "key" that only a path has says which object is meant.
  if (!schemas.create && !schemas.read && name.endsWith("_key")) return undefined;
  if (type !== "String" || values || !isSecretName(name)) return undefined;
  // In /secrets/{secret} the parameter is the secret's name, unless the server makes it up and shows it under that name.
  const segments = [resource.read, ...resource.create].flatMap((call) => call?.path.split("/") ?? []);
  const isNamesake = segments.some(
    (segment) => !segment.includes("{") && name.endsWith(pluralize.singular(wordsOf(segment))),
  );
  const isSecret = !isNamesake || (is.has("Output") && !!schemas.read);
  return isSecret ? { rule: "secret-key", value: true, ...byName(name, "a secret", schemaOf(key)) } : undefined;
}

const secretKeysOf = ({ attributes, keys }: Resource) =>
  attributes.filter(({ name, is }) => is.has("Sensitive") && keys.includes(name));

/** A key that is a secret is one wherever it is given or listed. */
export function hideCopies(resources: readonly Resource[], dataSources: readonly DataSource[]): void {
  const secrets = new Set(resources.flatMap((one) => secretKeysOf(one).map(({ name }) => `${one.name}.${name}`)));
  if (secrets.size === 0) return;
  const hideIfSecret = (owner: Resource | DataSource, copy: Attribute, resource: string, key: string) => {
    const original = `${resource}.${key}`;
    if (secrets.has(original)) alwaysHide(owner, copy, copyOf(`it holds ${original}, which is a secret`, copy));
  };
  for (const resource of resources) {
    for (const { attribute } of inputsIn(resource.attributes)) {
      if (attribute.refers) hideIfSecret(resource, attribute, attribute.refers.resource, attribute.refers.attribute);
    }
    hideFormattedId(resource);
  }
  const byShape = new Map(resources.map((resource) => [shapeOf(itemCallOf(resource)?.path ?? "?"), resource]));
  const byId = new Map(resources.map((resource) => [resource.finding.id, resource]));
  for (const source of dataSources) {
    const names = placeholdersIn(source.read.path);
    const segments = shapeOf(source.read.path).split("/");
    for (const parent of segments.flatMap((_, at) => byShape.get(segments.slice(0, at + 1).join("/")) ?? [])) {
      for (const [at, key] of placeholdersIn(itemCallOf(parent)?.path ?? "").entries()) {
        const argument = source.arguments.find(({ name }) => name === names[at]);
        if (argument) hideIfSecret(source, argument, parent.name, key);
      }
    }
    const listed = byId.get(source.finding.of ?? "");
    if (!listed) continue;
    for (const key of secretKeysOf(listed)) {
      const copies = source.attributes.filter(({ wire }) => String(wire) === String(key.readAs ?? key.wire));
      for (const copy of copies) hideIfSecret(source, copy, listed.name, key.name);
    }
  }
}
