// The specs that the manual's examples stand for.
import { readFileSync } from "node:fs";
import pluralize from "pluralize";
import { parse } from "yaml";
import { collection, document, list, object, operation, ref, string } from "../model/specs.js";

const OPERATION = /^(GET|POST|PUT|PATCH|DELETE) +(\S+)(?: +request (.*?))?(?: +response (.*))?$/;

/** The schema of `{name, color?, members: [{login}]}`. */
function schemaOf(sketch) {
  if (sketch === null || sketch === "string") return string;
  if (Array.isArray(sketch)) return list(schemaOf(sketch[0]));
  const fields = Object.entries(sketch).map(([name, value]) => [name.replace(/\?$/, ""), schemaOf(value)]);
  const required = Object.keys(sketch).filter((name) => !name.endsWith("?"));
  return object(Object.fromEntries(fields), required);
}

function fromOperations(text: string) {
  const paths = {};
  for (const line of text.trim().split("\n")) {
    const [, method, path, ...bodies] = OPERATION.exec(line);
    const [request, response] = bodies.map((body) => body && schemaOf(parse(body)));
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation(request, response) };
  }
  return document(paths);
}

/** `Server`, with or without `ServerCreate` and `ServerUpdate`, at `/servers`. */
function fromSchemas(schemas) {
  const name = Object.keys(schemas).at(-1);
  const [create, update] = [`${name}Create`, `${name}Update`].map((one) => schemas[one] && ref(one));
  const bodies = { create: create ?? ref(name), update: update ?? create ?? ref(name), read: ref(name) };
  return document(collection(`/${pluralize(name.toLowerCase())}`, bodies), schemas);
}

/** The spec that stands just before a block of HCL: in a code block, or behind a link to a sample. */
export function specBefore(markdown: string) {
  const [, sample] = /\(\.\.\/(samples\/\S+\.yaml)\):\s*$/.exec(markdown) ?? [];
  if (sample) return parse(readFileSync(sample, "utf8"));
  const [, language, text] = [...markdown.matchAll(/^```(\w+)\n(.*?)^```/gms)].at(-1);
  if (language === "text") return fromOperations(text);
  const written = parse(text);
  return written.paths ? { ...document({}), ...written } : fromSchemas(written);
}
