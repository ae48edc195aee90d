import type { Attribute, DeclaredResource, ProviderModel, Resource } from "../model/provider-model.js";
import { attributesOf, lookupOf } from "../model/views.js";
import { importKeysOf } from "../model/walk.js";
import { schemaSections } from "./attribute-docs.js";
import { markdown, markdownBlock, markdownCode, markdownLink, yamlString } from "./escape.js";
import { dataSourceText, resourceExamples } from "./examples.js";
import { fill, type RenderedFile } from "./templates.js";

const DESTROYS = {
  Forget: "Destroying this resource only removes it from the state. The object remains.",
  Refuse: "This resource cannot be destroyed. Remove it from the state to stop managing it.",
  Reset: "Destroying this resource undoes the attributes that are configured. The object remains.",
};
const DEFAULT_TIMEOUT = 20 * 60_000;

/** The registry's page and the examples for each resource and each data source. */
export function objectPages(model: ProviderModel): RenderedFile[] {
  const files = (folder: string, name: string, page: string, examples: ReadonlyMap<string, string>): RenderedFile[] =>
    [
      [`docs/${folder}/${name}.md`, page],
      ...[...examples].map(([file, text]) => [`examples/${folder}/${model.name}_${name}/${file}`, text]),
    ].map(([path = "", content = ""]) => ({ path, content, owner: "tfsmith" }));
  const dataSource = (subject: Subject, attributes: Attribute[]) => {
    const example = dataSourceText(model, subject.name, attributes);
    const page = dataSourcePage(model, subject, attributes, example);
    return files("data-sources", subject.name, page, new Map([["data-source.tf", example]]));
  };
  const resources = [...model.resources, ...model.retired.resources];
  return [
    ...resources.flatMap((resource) => {
      const examples = "finding" in resource ? resourceExamples(model, resource as Resource) : new Map();
      return files("resources", resource.name, resourcePage(model, resource, examples), examples);
    }),
    ...resources.flatMap((resource) => {
      const doc = `Reads an existing \`${model.name}_${resource.name}\`.`;
      return resource.read ? dataSource({ ...resource, doc }, lookupOf(resource)) : [];
    }),
    ...[...model.dataSources, ...model.retired.dataSources].flatMap((source) =>
      dataSource(source, attributesOf(source, resources)),
    ),
  ];
}

type Subject = Pick<Resource, "name" | "doc" | "tag" | "deprecated">;

function heading(model: ProviderModel, subject: Subject, kind: string) {
  const type = `${model.name}_${subject.name}`;
  return {
    type,
    kind,
    pageTitle: yamlString(`${type} ${kind} - ${model.name}`),
    subcategory: yamlString(subject.tag ?? ""),
    summary: yamlString(subject.doc),
    doc: markdown(subject.doc),
    callouts: subject.deprecated ? [`!> **Deprecated:** ${markdown(subject.deprecated)}`] : [],
  };
}

function resourcePage(model: ProviderModel, resource: DeclaredResource, examples: ReadonlyMap<string, string>): string {
  const top = heading(model, resource, "Resource");
  const notes = [
    ...resource.notes,
    ...resource.formerly.map(
      (name) => `It was called \`${model.name}_${name}\`, and takes a \`moved\` block from that type.`,
    ),
    ...(resource.delete ? [] : [DESTROYS[resource.onDestroy]]),
    ...(resource.read ? [] : ["The API does not show this object, so changes made elsewhere go unseen."]),
  ];
  const forms = [
    importKeysOf(resource)
      .map((key) => `{${key}}`)
      .join("/") || resource.name,
    ...resource.importFormats,
  ];
  return fill("object.md", {
    ...top,
    callouts: [
      ...top.callouts,
      ...resource.warnings.map((warning) => `~> **Warning:** ${markdown(warning)}`),
      ...notes.map((note) => `-> **Note:** ${markdown(note)}`),
    ],
    usage: [examples.get("resource.tf") ?? []].flat().map((text) => markdownBlock("terraform", text)),
    links: resource.links.map(({ title, url }) => markdownLink(title, url)),
    sections: schemaSections(resource.attributes),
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

function dataSourcePage(model: ProviderModel, subject: Subject, attributes: Attribute[], example: string): string {
  const sections = schemaSections(attributes);
  return fill("object.md", {
    ...heading(model, subject, "Data Source"),
    usage: [markdownBlock("terraform", example)],
    links: [],
    sections,
    timeouts: [],
    imports: [],
  });
}
