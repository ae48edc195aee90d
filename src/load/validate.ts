import { compareText } from "../shared/order.js";
import { danglingReason, openDocument, target } from "./document.js";
import { asText, type Mapping } from "./json.js";
import { bundledFiles } from "./pointer.js";
import { findReferences } from "./references.js";
import type { Warning } from "./spec.js";

const mostWarnings = 10;

/** One finding of the JSON Schema validator inside swagger-parser. */
interface Detail {
  instancePath?: string;
  keyword?: string;
  message?: string;
  params?: { additionalProperty?: string; unevaluatedProperty?: string; missingProperty?: string };
}

/** Where the document departs from the OpenAPI specification, one line each. It reads no file and no URL. */
export async function validate(root: Mapping): Promise<Warning[]> {
  return [...capped(danglingReferences(root)), ...capped(await schemaViolations(root))];
}

function capped(warnings: Warning[]): Warning[] {
  if (warnings.length <= mostWarnings) return warnings;
  return [...warnings.slice(0, mostWarnings), { message: `${warnings.length - mostWarnings} more of this kind` }];
}

function danglingReferences(root: Mapping): Warning[] {
  const document = openDocument(root);
  const seen = new Set<unknown>();
  const dangling = new Set<string>();
  const queue = new Set<unknown>([root]);
  for (const value of queue) {
    for (const { holder, key } of findReferences(value, seen)) {
      const node = target(document, holder[key] as string);
      if (node) queue.add(node.value);
      else dangling.add(holder[key] as string);
    }
  }
  return [...dangling].sort().map((reference) => ({ message: danglingReason(document, reference) }));
}

async function schemaViolations(root: Mapping): Promise<Warning[]> {
  const version = asText(root.openapi) ?? "2.0";
  // swagger-parser does not know later versions, and would take each `$ref` to an operation's file for a fault.
  if (!/^(2|3\.[01]|3$)/.test(version) || root[bundledFiles] !== undefined) return [];
  const { default: SwaggerParser } = await import("@apidevtools/swagger-parser");
  // It insists on exact spellings of the version, and changes what it is given.
  const stated =
    root.openapi === undefined ? { swagger: "2.0" } : { openapi: version.startsWith("3.1") ? "3.1.0" : "3.0.3" };
  const copy = structuredClone({ ...root, ...stated });
  try {
    await SwaggerParser.validate(copy as never, {
      resolve: { external: false, file: false, http: false },
      dereference: { circular: "ignore", excludedPathMatcher: () => true },
      validate: { spec: false },
    });
    return [];
  } catch (error) {
    const { details, message } = error as Error & { details?: Detail[] };
    return Array.isArray(details) ? summarize(details) : [{ message: oneLine(message) }];
  }
}

/** A fault fails every alternative of every enclosing schema, so only the first finding at the deepest place counts. */
function summarize(details: Detail[]): Warning[] {
  const specific = details.filter((detail) => !isNoise(detail));
  const enclosing = new Set<string>();
  for (const { instancePath = "" } of specific) {
    for (const slash of instancePath.matchAll(/\//g)) enclosing.add(instancePath.slice(0, slash.index));
  }
  const warnings = new Map<string, Warning>();
  for (const { instancePath = "", message, params } of specific) {
    if (enclosing.has(instancePath) || warnings.has(instancePath)) continue;
    const property = params?.additionalProperty ?? params?.unevaluatedProperty;
    const fault = property === undefined ? message : `${JSON.stringify(property)} is not allowed here`;
    warnings.set(instancePath, { message: oneLine(`not valid OpenAPI: ${fault}`), pointer: `#${instancePath}` });
  }
  return [...warnings].sort(([a], [b]) => compareText(a, b)).map(([, warning]) => warning);
}

function isNoise({ instancePath, keyword, params }: Detail): boolean {
  // The validator wants a licence's `url` or `identifier`, which OpenAPI 3.1 leaves optional.
  if (instancePath === "/info/license" && /^(url|identifier)$/.test(params?.missingProperty ?? "")) return true;
  return keyword === "oneOf" || params?.missingProperty === "$ref";
}

function oneLine(message: string): string {
  return message.replace(/\s+/g, " ").trim().slice(0, 200);
}
