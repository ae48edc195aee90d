import { type Block, Reference, Variable } from "../../examples/expressions.js";
import type { Example } from "../../examples/index.js";
import { importParts, importPartsByName, publishedExample, SHOWN_PREFIX } from "../../examples/published.js";
import type { Attribute, ProviderModel, Resource } from "../../model/provider-model.js";
import { hasIdentity } from "../../model/views.js";
import { hclString, shellWord } from "../escape.js";
import { type Dialect, hclBlocks, hclBody } from "../hcl.js";

/** An example's blocks, after the variables that they take their secrets from. */
export function exampleText(model: ProviderModel, { parents, subject }: Example): string {
  const variables = new Set<string>();
  const dialect: Dialect = {
    model,
    subject: "example",
    parent: "example",
    prefix: SHOWN_PREFIX,
    variables,
  };
  const blocks = hclBlocks([...parents, subject].map(inReadingOrder), dialect);
  const declare = (name: string) => `variable "${name}" {\n  type      = string\n  sensitive = true\n}\n\n`;
  return [...variables].map(declare).join("") + blocks;
}

/** What the object belongs to, what it is called, its plain values, and then those of several lines. */
function inReadingOrder(block: Block): Block {
  const rank = ([name, value]: [string, unknown]) => {
    if (value instanceof Reference) return 0;
    if (/^(name|title|username)$/.test(name)) return 1;
    const first = Array.isArray(value) ? value[0] : value;
    return typeof first !== "object" || first instanceof Variable || first instanceof Reference ? 2 : 3;
  };
  return { ...block, values: new Map([...block.values].sort((a, b) => rank(a) - rank(b))) };
}

/** The files of a resource's folder in `examples/`, under the names that the registry's tools know. */
export function resourceExamples(model: ProviderModel, resource: Resource): Map<string, string> {
  const example = publishedExample(model, resource);
  const files = new Map([["resource.tf", exampleText(model, example)]]);
  if (!resource.read) return files;

  const address = `${model.name}_${resource.name}.example`;
  const parts = importParts(model, resource, example.subject);
  const id = parts.map(({ text }) => idPart(text)).join("/") || resource.name;
  const importBlock = (how: string, text: string) =>
    `import ${hclBody([
      ["to", address],
      [how, text],
    ])}\n`;
  const byName = importPartsByName(model, resource, example.subject)?.map(idPart).join("/");
  files.set("import.sh", `terraform import ${address} ${shellWord(byName ?? id)}\n`);
  files.set("import-by-string-id.tf", importBlock("id", hclString(id)));
  if (hasIdentity(resource)) {
    const literal = ({ type }: Attribute, text: string) =>
      type !== "String" && /^(-?[\d.]+|true|false)$/.test(text) ? text : hclString(text);
    const identity = parts.flatMap(({ key, text }): [string, string][] =>
      text ? [[key.name, literal(key, text)]] : [],
    );
    files.set("import-by-identity.tf", importBlock("identity", hclBody(identity)));
  }
  return files;
}

/** A slash parts the ID, so one within a part is escaped. */
const idPart = (text: string): string => text.replace(/[%/]/g, encodeURIComponent);
