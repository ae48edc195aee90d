import { type Block, Encoded, Listed, PREFIX, Reference, type Values, Variable } from "../examples/expressions.js";
import type { Attribute, ProviderModel } from "../model/provider-model.js";
import { childrenOf } from "../model/tree.js";
import { memoize } from "../shared/memoize.js";
import { hclString } from "./escape.js";
import { aligned } from "./go/align.js";
import { inFace, traversal } from "./hcl-blocks.js";

/** What differs between a configuration in the docs and one in a test. */
export interface Dialect {
  model: ProviderModel;
  /** The labels of the object that it is about, and of those that it needs. */
  subject: string;
  parent: string;
  /** The text of the prefix, within a quoted string. */
  prefix: string;
  /** Collects the names of the variables that are used. */
  variables?: Set<string>;
}

/** Blocks as `terraform fmt` would leave them. */
export function hclBlocks(blocks: readonly Block[], dialect: Dialect): string {
  return blocks.map((block) => hclBlock(block, dialect)).join("\n");
}

function labelOf({ isSubject }: Block, { subject, parent }: Dialect): string {
  return isSubject ? subject : parent;
}

function addressOf(block: Block, dialect: Dialect): string {
  return `${dialect.model.name}_${block.type}.${labelOf(block, dialect)}`;
}

function asWritten({ values, givenAt }: Block): Values {
  if (!givenAt?.size) return values;
  const written = new Map(values);
  for (const [name, path] of givenAt) {
    const [holder = "", field = ""] = path.split(".");
    const fields = written.get(holder) ?? {};
    written.set(holder, new Map([...entriesOf(fields), [field, values.get(name)]]));
    written.delete(name);
  }
  return written;
}

const entriesOf = (value: object): [string, unknown][] => (value instanceof Map ? [...value] : Object.entries(value));

/** The body of a block: its assignments, and then each nested block after a blank line. */
function blockBody(values: object, attributes: readonly Attribute[], dialect: Dialect, last: [string, string][] = []) {
  const entries: [string, string][] = [];
  const nested: string[] = [];
  for (const [name, value] of entriesOf(values)) {
    const attribute = attributes.find((one) => one.name === name && one.is.has("Block"));
    if (!attribute) entries.push([name, hclValue(value, dialect)]);
    for (const fields of attribute ? [value ?? []].flat() : []) {
      const body = blockBody(fields as object, childrenOf(attribute as Attribute), dialect);
      nested.push(`  ${name} ${body.replace(/\n(?!\n)/g, "\n  ")}\n`);
    }
  }
  const assigned = hclBody([...entries, ...last]);
  if (nested.length === 0) return assigned;
  return `${assigned === "{}" ? "{" : assigned.slice(0, -1)}\n${nested.join("\n")}}`;
}

function hclBlock(given: Block, dialect: Dialect): string {
  const block = inFace(dialect.model, given);
  const last: [string, string][] = block.dependsOn ? [["depends_on", `[${addressOf(block.dependsOn, dialect)}]`]] : [];
  const body = blockBody(asWritten(block), block.attributes, dialect, last);
  const head = `${block.mode} "${dialect.model.name}_${block.type}" "${labelOf(block, dialect)}"`;
  if (block.mode === "action") return `${head} {\n  config ${body.replaceAll("\n", "\n  ")}\n}\n`;
  if (!block.ignores?.length) return `${head} ${body}\n`;
  const ignored = `  lifecycle {\n    ignore_changes = [${block.ignores.join(", ")}]\n  }\n}`;
  return `${head} ${body.replace(/\}$/, `\n${ignored}`)}\n`;
}

const partsAroundPrefix = memoize((value) =>
  value.split(PREFIX).map((part, at, all) => {
    const text = hclString(part).slice(1, -1);
    // Dollars just before the prefix would turn it into an escape.
    return at < all.length - 1 ? text.replace(/\$$/, "\\u0024") : text;
  }),
);

function hclValue(value: unknown, dialect: Dialect): string {
  if (value instanceof Listed) {
    const first = `data.${addressOf(value.block, dialect)}.${value.items}[0].${value.attribute}`;
    return `try(${first}, ${hclValue(value.otherwise, dialect)})`;
  }
  if (value instanceof Reference) {
    const path = traversal(inFace(dialect.model, value.block).attributes, value.attribute);
    return `${addressOf(value.block, dialect)}.${path}`;
  }
  if (value instanceof Variable) {
    dialect.variables?.add(value.name);
    return `var.${value.name}`;
  }
  if (value instanceof Encoded) return `jsonencode(${hclValue(value.value, dialect)})`;
  if (typeof value === "string") return `"${partsAroundPrefix(value).join(dialect.prefix)}"`;
  if (Array.isArray(value)) return `[${value.map((element) => hclValue(element, dialect)).join(", ")}]`;
  if (value === null || typeof value !== "object") return String(value);
  const entries = entriesOf(value);
  const keyOf = (key: string) => (/^(?!(for|null|true|false)$)[A-Za-z_]\w*$/.test(key) ? key : hclString(key));
  return hclBody(entries.map(([key, inner]) => [keyOf(key), hclValue(inner, dialect)]));
}

/** Assignments in braces. Those of one line each are aligned with their neighbours. */
export function hclBody(entries: readonly [string, string][]): string {
  if (entries.length === 0) return "{}";
  const line = (name: string, text: string, width: number) =>
    `  ${name.padEnd(width)} = ${text.includes("\n") ? text.replaceAll("\n", "\n  ") : text}\n`;
  return `{\n${aligned(entries, line)}}`;
}
