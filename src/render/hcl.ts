import { type Block, Encoded, Listed, PREFIX, Reference, type Values, Variable } from "../examples/expressions.js";
import { memoize } from "../shared/memoize.js";
import { hclString } from "./escape.js";
import { aligned } from "./go/align.js";

/** What differs between a configuration in the docs and one in a test. */
export interface Dialect {
  provider: string;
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
  return `${dialect.provider}_${block.type}.${labelOf(block, dialect)}`;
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

function hclBlock(block: Block, dialect: Dialect): string {
  const entries: [string, string][] = [];
  asWritten(block).forEach((value, name) => {
    entries.push([name, hclValue(value, dialect)]);
  });
  if (block.dependsOn) entries.push(["depends_on", `[${addressOf(block.dependsOn, dialect)}]`]);
  const head = `${block.mode} "${dialect.provider}_${block.type}" "${labelOf(block, dialect)}"`;
  if (block.mode === "action") return `${head} {\n  config ${hclBody(entries).replaceAll("\n", "\n  ")}\n}\n`;
  if (!block.ignores?.length) return `${head} ${hclBody(entries)}\n`;
  const ignored = `  lifecycle {\n    ignore_changes = [${block.ignores.join(", ")}]\n  }\n}`;
  return `${head} ${hclBody(entries).replace(/\}$/, `\n${ignored}`)}\n`;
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
  if (value instanceof Reference) return `${addressOf(value.block, dialect)}.${value.attribute}`;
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
