import type { Attribute, ProviderModel, Resource } from "../../model/provider-model.js";
import { inSchema } from "../../model/resources/nested-keys.js";
import { markdown, markdownBlock, yamlString } from "../escape.js";
import { fill } from "../templates.js";
import { schemaSections } from "./attribute-docs.js";

export type Documented = Pick<Resource, "name" | "doc" | "tag" | "deprecated">;

/** What a page holds below its heading. The texts in its lists are Markdown already. */
interface Contents {
  kind: string;
  example: string | undefined;
  attributes: readonly Attribute[];
  callouts?: string[];
  links?: string[];
  timeouts?: { step: string; limit: string }[];
  imports?: { forms: string[]; examples: string[] }[];
}

/** The registry's page for anything that a provider serves. */
export function page(model: ProviderModel, { name, doc, tag, deprecated }: Documented, contents: Contents): string {
  const { kind, example, attributes, callouts = [], links = [], timeouts = [], imports = [] } = contents;
  const type = kind === "Function" ? name : `${model.name}_${name}`;
  return fill("object.md", {
    type,
    kind,
    pageTitle: yamlString(`${type} ${kind} - ${model.name}`),
    subcategory: yamlString(tag ?? ""),
    summary: yamlString(doc),
    doc: markdown(doc),
    callouts: deprecated ? [`!> **Deprecated:** ${markdown(deprecated)}`, ...callouts] : callouts,
    usage: example === undefined ? [] : [markdownBlock("terraform", example)],
    links,
    sections: schemaSections(inSchema(attributes)),
    timeouts,
    imports,
  });
}
