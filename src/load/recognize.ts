import { InputError } from "../shared/errors.js";
import { asMapping, asText, isMapping, type Mapping } from "./json.js";

/** Returns the document if it is Swagger 2.0 or OpenAPI 3.x, and otherwise says what it is. */
export function recognize(value: unknown, name: string): Mapping {
  const fault = isMapping(value) ? faultOf(value) : notAMapping(value);
  if (fault) throw new InputError(`${name} ${fault}`);
  return value as Mapping;
}

function notAMapping(value: unknown): string {
  if (value === undefined || value === null) return "is empty";
  return `is not an OpenAPI document: it holds ${Array.isArray(value) ? "a list" : "plain text"}, not an object`;
}

function faultOf(root: Mapping): string | undefined {
  const version = asText(root.openapi ?? root.swagger ?? root.swaggerVersion)?.slice(0, 20);
  if (version === undefined) return otherFormat(root);
  if (version.startsWith("1")) return `is Swagger ${version}, which is too old: convert it to Swagger 2.0 or OpenAPI 3`;
  if (!(root.openapi === undefined ? /^2(\.|$)/ : /^3(\.|$)/).test(version)) {
    const key = root.openapi === undefined ? "swagger" : "openapi";
    return `has \`${key}: ${version}\`, but only \`swagger: "2.0"\` and \`openapi: 3.x\` can be read`;
  }
  if (isMapping(root.paths) || isMapping(root.webhooks)) return undefined;
  return "has no `paths` object, so it describes no operations. Is it cut off, or one part of a larger spec?";
}

function otherFormat(root: Mapping): string {
  const info = asMapping(asMapping(root.collection ?? root).info);
  if (info._postman_id !== undefined || /postman/.test(asText(info.schema) ?? "") || Array.isArray(root.item)) {
    return "is a Postman collection, not an OpenAPI document: convert it to OpenAPI first";
  }
  if (root.asyncapi !== undefined) return "is an AsyncAPI document, which describes messages and not an HTTP API";
  if (root.overlay !== undefined) return "is an overlay, not an OpenAPI document: pass it with --overlay";
  if (root.discoveryVersion !== undefined) return "is an API Discovery document: convert it to OpenAPI first";
  return "is not an OpenAPI document: it has no top-level `openapi` or `swagger` key";
}
