import type { Block } from "../../examples/expressions.js";
import { dataSourceExample, resourceExample } from "../../examples/index.js";
import type { Attribute, ProviderModel, Resource } from "../../model/provider-model.js";
import { importKeysOf } from "../../model/tree.js";
import { hasIdentity } from "../../model/views.js";
import { hclString, shellWord } from "../escape.js";
import { type Dialect, hclBlocks, hclBody } from "../hcl.js";

export function exampleText(model: ProviderModel, blocks: readonly Block[]): string {
  const dialect: Dialect = { provider: model.name, subject: "example", parent: "example", prefix: "example-" };
  return hclBlocks(blocks, dialect);
}

export function dataSourceText(
  model: ProviderModel,
  name: string,
  given: readonly Attribute[],
  named: string[],
): string {
  return exampleText(model, [dataSourceExample(name, given, named)]);
}

/** The files of a resource's folder in `examples/`, under the names that the registry's tools know. */
export function resourceExamples(model: ProviderModel, resource: Resource): Map<string, string> {
  const { parents, subject } = resourceExample(model, resource);
  const files = new Map([["resource.tf", exampleText(model, [...parents, subject])]]);
  if (!resource.read) return files;

  const keys = importKeysOf(resource).flatMap((key) => resource.attributes.find(({ name }) => name === key) ?? []);
  const sample = ({ name, type }: Attribute) => {
    const value = subject.values.get(name);
    if (type !== "String") return type === "Bool" ? "true" : "1";
    const isPlain = typeof value === "string" && /^[\w{}.@-]+$/.test(value);
    return isPlain ? value.replaceAll("{prefix}", "example-") : `example-${name.replaceAll("_", "-")}`;
  };
  const address = `${model.name}_${resource.name}.example`;
  // Of the ways to name a link's other end, the example uses one.
  const isUsed = ({ name, is }: Attribute) =>
    !(is.has("Optional") && resource.read?.match?.includes(name)) || subject.values.has(name);
  const id = keys.map((key) => (isUsed(key) ? sample(key) : "")).join("/") || resource.name;
  const importBlock = (how: string, text: string) =>
    `import ${hclBody([
      ["to", address],
      [how, text],
    ])}\n`;
  files.set("import.sh", `terraform import ${address} ${shellWord(id)}\n`);
  files.set("import-by-string-id.tf", importBlock("id", hclString(id)));
  if (hasIdentity(resource)) {
    const identity = keys
      .filter(isUsed)
      .map((key): [string, string] => [key.name, key.type === "String" ? hclString(sample(key)) : sample(key)]);
    files.set("import-by-identity.tf", importBlock("identity", hclBody(identity)));
  }
  return files;
}
