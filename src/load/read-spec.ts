import { InputError } from "../shared/errors.js";
import { openDocument } from "./document.js";
import { asMapping, asText, extensionsOf } from "./json.js";
import { readOperations } from "./operations.js";
import { recognize } from "./recognize.js";
import { readSecuritySchemes } from "./security.js";
import { readServers } from "./servers.js";
import type { Operation, Schema, Spec } from "./spec.js";

/** A spec of which nothing can be used, because of the fault at `pointer`. */
export class UnusableSpecError extends InputError {
  readonly pointer?: string;

  constructor(readonly fault: string) {
    super(`no operation of the spec can be used: ${fault}`);
    this.pointer = /\(at (.*)\)$/s.exec(fault)?.[1];
  }
}

/** Reads a parsed Swagger 2.0 or OpenAPI 3.x document whose `$ref`s stay inside it. */
export function readSpec(value: unknown): Spec {
  const root = recognize(value, "the spec");
  const document = openDocument(root);
  const operations = readOperations(document);
  const fault = operations.length > 0 ? faultOfAll(operations) : document.warnings[0]?.message;
  if (fault) throw new UnusableSpecError(fault);
  const securitySchemes = readSecuritySchemes(document);
  const info = asMapping(root.info);
  return {
    title: asText(info.title) ?? "",
    version: asText(info.version) ?? "",
    description: asText(info.description),
    servers: readServers(document, root),
    securitySchemes,
    operations,
    extensions: extensionsOf(root),
    warnings: [...new Map(document.warnings.map((warning) => [JSON.stringify(warning), warning])).values()],
    document: root,
  };
}

/** The first fault, if every operation that carries data has one. */
function faultOfAll(operations: Operation[]): string | undefined {
  let first: string | undefined;
  for (const { broken, body, responses } of operations) {
    const contents = [body?.contents[0], ...responses.map((r) => (r.status.startsWith("2") ? r.content : undefined))];
    const schemas = contents.flatMap((content) => content?.schema ?? []);
    const fault = broken ?? schemas.map(faultOf).find(Boolean);
    if (!fault && schemas.length > 0) return undefined;
    first ??= fault;
  }
  // An operation with no data still works, so a fault counts only where data is at stake.
  const carriesData = (operation: Operation) => operation.body || operation.responses.some((each) => each.content);
  return operations.some(carriesData) || operations.every((operation) => operation.broken) ? first : undefined;
}

/** Looks through a list and an envelope, which are nothing without what they hold. */
function faultOf(schema: Schema): string | undefined {
  const inner = schema.properties.size === 1 ? [...schema.properties.values()][0] : undefined;
  return schema.broken ?? schema.items?.broken ?? inner?.broken ?? inner?.items?.broken;
}
