// The fields that the server returns, and that the spec lacks.
import { isMapping } from "../../config/schema-shape.js";
import type { Schema } from "../../load/spec.js";
import { kindOf, membersOf } from "../../model/schemas/shape.js";
import type { Subject } from "../experiment.js";
import { type Finding, line, type ProbedResource } from "../probed-resource.js";
import { hasTestPrefix } from "../values.js";

type Unlisted = NonNullable<Finding["unlisted"]>[number];

const DEEPEST = 4;
const NAME = /^[a-z_$@][\w$@-]{0,63}$/i;

export function noteUnlisted(probed: ProbedResource, { made }: Subject): void {
  const { finding } = probed.resource;
  const { read } = made;
  const shown = finding.read?.response;
  // A link's schema is cut down to its own fields.
  if (!read || !shown || shown.beside || finding.kind === "association") return;
  const sent = [...finding.creates, finding.update].flatMap((step) => step?.request?.schema ?? []);
  const unlisted = unlistedIn(read.document, shown.schema, sent, []);
  if (unlisted.length === 0) return;
  const names = unlisted.map(({ place }) => place.join(".")).join(", ");
  const text = `a read returns ${names}, which the spec lacks`;
  probed.findings.push({ kind: "unlisted", text, evidence: [line(probed, read)], unlisted });
}

/** An object that lists no fields, or allows any, has keys that are data. */
function unlistedIn(document: unknown, schema: Schema, sent: readonly Schema[], above: string[]): Unlisted[] {
  if (!isMapping(document) || kindOf(schema) !== "object" || schema.values || above.length >= DEEPEST) return [];
  const members = membersOf(schema);
  return Object.entries(document).flatMap(([name, value]) => {
    const [place, known] = [[...above, name], members.get(name)?.schema];
    const inputs = sent.flatMap((one) => membersOf(one).get(name)?.schema ?? []);
    if (known) return kindOf(known) === "list" ? [] : unlistedIn(value, known, inputs, place);
    const typed = NAME.test(name) && !hasTestPrefix(name) ? schemaOf(value) : undefined;
    return typed ? [{ place, schema: { ...typed, ...(inputs.length === 0 && { readOnly: true }) } }] : [];
  });
}

/** Null says nothing of a type, and one whole number does not show that all are. */
function schemaOf(value: unknown): object | undefined {
  if (value === null) return undefined;
  if (Array.isArray(value)) return { type: "array", items: schemaOf(value[0] ?? null) ?? {} };
  return { type: typeof value === "string" && value.startsWith("\0number ") ? "number" : typeof value };
}
