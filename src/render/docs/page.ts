import { summarise } from "../../model/prose.js";
import type { Attribute, ProviderModel, Resource } from "../../model/provider-model.js";
import { inSchema } from "../../model/resources/nested-keys.js";
import { inWords } from "../../model/spelling.js";
import { markdown, markdownBlock, yamlString } from "../escape.js";
import { fill } from "../templates.js";
import { schemaSections, sentence } from "./attribute-docs.js";
import { embeddedResource } from "./embedded.js";

/** The registry shows this much in search results. */
const SUMMARY_LENGTH = 200;

export type Documented = Pick<Resource, "name" | "doc" | "deprecated">;

/** What a page holds below its heading. The texts in its lists are Markdown already. */
interface Contents {
  kind: string;
  subcategory: string;
  /** What the attributes belong to, if that is not the object that the page is named after. */
  owner?: string;
  /** Set when the API has no read. */
  isUnread?: boolean;
  example: string | undefined;
  attributes: readonly Attribute[];
  callouts?: string[];
  links?: string[];
  timeouts?: { step: string; limit: string }[];
  imports?: { forms: string[]; examples: string[] }[];
}

/** The registry's page for anything that a provider serves. */
export function page(model: ProviderModel, { name, doc, deprecated }: Documented, contents: Contents): string {
  const { kind, example, attributes, callouts = [], links = [], timeouts = [], imports = [] } = contents;
  const type = kind === "Function" ? name : `${model.name}_${name}`;
  const { owner = `the ${inWords(name)}`, isUnread = false } = contents;
  const sections = schemaSections(inSchema(attributes), {
    owner,
    isUnread,
    link: (resource) => `[\`${model.name}_${resource}\`](../resources/${resource}.md)`,
    embedded: (attribute) => embeddedResource(model, attribute),
  });
  return fill("object.md", {
    type,
    kind,
    pageTitle: yamlString(`${type} ${kind} - ${model.name}`),
    subcategory: yamlString(contents.subcategory),
    summary: yamlString(summarise(doc, SUMMARY_LENGTH)?.replace(/\[([^\]]*)\]\(http[^)]*\)/g, "$1") ?? ""),
    doc: sentence(doc),
    callouts: deprecated ? [`!> **Deprecated:** ${markdown(deprecated)}`, ...callouts] : callouts,
    usage: example === undefined ? [] : [markdownBlock("terraform", example)],
    links,
    sections,
    timeouts: new Set(timeouts.map(({ limit }) => limit)).size > 1 ? timeouts : [],
    sameTimeouts: new Set(timeouts.map(({ limit }) => limit)).size === 1 ? [timeouts[0]?.limit] : [],
    imports,
  });
}
