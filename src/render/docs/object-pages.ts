import { dataSourceExample } from "../../examples/published.js";
import { importByName } from "../../model/lookups.js";
import { overlapNotes } from "../../model/provider/overlaps.js";
import type {
  Attribute,
  DeclaredDataSource,
  DeclaredResource,
  ProviderModel,
  Resource,
} from "../../model/provider-model.js";
import { importKeysOf, scopesOf } from "../../model/tree.js";
import { attributesOf, lookupOf } from "../../model/views.js";
import { markdown, markdownBlock, markdownCode, markdownLink } from "../escape.js";
import { writtenSourceOf } from "../hcl-blocks.js";
import type { RenderedFile } from "../templates.js";
import { exampleText, resourceExamples } from "./examples.js";
import { type Documented, page } from "./page.js";
import { subcategoryOf } from "./subcategories.js";

const DESTROYS = {
  Forget: "Destroying this resource only removes it from the state. The object remains.",
  Refuse:
    "This resource cannot be destroyed or replaced. To stop managing it, use a `removed` block with `destroy = false`.",
  Reset: "Destroying this resource undoes the attributes that are configured. The object remains.",
};
const DEFAULT_TIMEOUT = 20 * 60_000;

/** The registry's page and the examples for each resource and each data source. */
export function objectPages(model: ProviderModel): RenderedFile[] {
  const resources = [...model.resources, ...model.retired.resources];
  const files: RenderedFile[] = [];
  for (const resource of resources) {
    const { name, deprecated } = resource;
    const examples = "finding" in resource ? resourceExamples(model, resource as Resource) : new Map();
    files.push(...filesOf(model, "resources", name, resourcePage(model, resource, examples), examples));
    const doc = `Reads an existing \`${model.name}_${name}\`.`;
    const source = { name: resource.face?.sourceName ?? name, doc, deprecated };
    if (resource.read) files.push(...dataSourceFiles(model, resource, source, lookupOf(resource)));
  }
  for (const source of [...model.dataSources, ...model.retired.dataSources]) {
    files.push(...dataSourceFiles(model, source, source, attributesOf(source, resources)));
  }
  return files;
}

function filesOf(
  model: ProviderModel,
  folder: string,
  name: string,
  text: string,
  examples: ReadonlyMap<string, string>,
): RenderedFile[] {
  const files: RenderedFile[] = [{ path: `docs/${folder}/${name}.md`, content: text, owner: "tfsmith" }];
  examples.forEach((content, file) => {
    files.push({ path: `examples/${folder}/${model.name}_${name}/${file}`, content, owner: "tfsmith" });
  });
  return files;
}

function dataSourceFiles(
  model: ProviderModel,
  declared: DeclaredResource | DeclaredDataSource,
  subject: Documented,
  attributes: Attribute[],
): RenderedFile[] {
  const example = exampleText(model, dataSourceExample(model, declared, attributes));
  const text = page(model, subject, {
    kind: "Data Source",
    subcategory: subcategoryOf(model, declared),
    owner: "arguments" in declared ? "the result" : undefined,
    callouts: otherNames(model, declared).map((note) => `-> **Note:** ${note}`),
    example,
    attributes: "arguments" in declared ? attributes : writtenSourceOf(declared),
  });
  return filesOf(model, "data-sources", subject.name, text, new Map().set("data-source.tf", example));
}

function otherNames(model: ProviderModel, { face }: DeclaredResource | DeclaredDataSource): string[] {
  return (face?.names ?? []).map((name) => `\`${model.name}_${name}\` is another name for it.`);
}

function resourcePage(model: ProviderModel, resource: DeclaredResource, examples: ReadonlyMap<string, string>): string {
  const notes = [
    ...resource.notes,
    ...overlapNotes(model, resource),
    ...otherNames(model, resource),
    ...resource.formerly.map(
      (name) => `It was called \`${model.name}_${name}\`, and takes a \`moved\` block from that type.`,
    ),
    ...(resource.face?.movedFrom ?? []).map(
      ({ type, provider }) => `It takes a \`moved\` block from \`${type}\` of the provider \`${provider}\`.`,
    ),
    ...(resource.delete ? [] : [DESTROYS[resource.onDestroy ?? (resource.kind === "Singleton" ? "Forget" : "Refuse")]]),
    ...(resource.whyNoDelete ? [resource.whyNoDelete] : []),
    ...(resource.adoptExisting ? ["Creating this resource takes over an object that is already there."] : []),
    ...(resource.read ? [] : ["The API does not show this object, so changes made elsewhere go unseen."]),
  ];
  const usual =
    importKeysOf(resource)
      .map((key) => `{${key}}`)
      .join("/") || resource.name;
  const scopes = scopesOf(resource).map((name) => `${name}={${name}}`);
  const forms = [
    usual,
    ...(scopes.length > 0 ? [`${usual}?${scopes.join("&")}`] : []),
    ...resource.importFormats,
    ...importByName(resource),
  ];
  return page(model, resource, {
    kind: "Resource",
    subcategory: subcategoryOf(model, resource),
    isUnread: !resource.read,
    callouts: [
      ...resource.warnings.map((warning) => `~> **Warning:** ${markdown(warning)}`),
      ...notes.map((note) => `-> **Note:** ${markdown(note)}`),
    ],
    example: examples.get("resource.tf"),
    links: resource.links.map(({ title, url }) => markdownLink(title, url)),
    attributes: resource.attributes,
    timeouts: (["create", "read", "update", "delete"] as const).map((step) => ({
      step,
      limit: durationText(resource.timeouts[step] || DEFAULT_TIMEOUT),
    })),
    imports: resource.read
      ? [
          {
            forms: forms.map(markdownCode),
            examples: [...examples]
              .slice(1)
              .map(([file, text]) => markdownBlock(file.endsWith(".sh") ? "shell" : "terraform", text)),
          },
        ]
      : [],
  });
}

function durationText(milliseconds: number): string {
  if (milliseconds % 60_000 === 0) return `${milliseconds / 60_000}m`;
  return milliseconds % 1000 === 0 ? `${milliseconds / 1000}s` : `${milliseconds}ms`;
}
