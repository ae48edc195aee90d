import type { Attribute, DataSource, ProviderModel, Resource } from "../model/provider-model.js";
import { importKeysOf } from "../model/walk.js";
import { schemaSections } from "./attribute-docs.js";
import { markdown, markdownCode, markdownLink, shellWord, yamlString } from "./escape.js";
import { fill, type RenderedFile } from "./templates.js";

const DESTROYS = {
  Forget: "Destroying this resource only removes it from the state. The object remains.",
  Refuse: "This resource cannot be destroyed. Remove it from the state to stop managing it.",
  Reset: "Destroying this resource undoes the attributes that are configured. The object remains.",
};
const DEFAULT_TIMEOUT = 20 * 60_000;

/** The registry's page for each resource and each data source. */
export function objectPages(model: ProviderModel): RenderedFile[] {
  const page = (folder: string, name: string, content: string): RenderedFile => ({
    path: `docs/${folder}/${name}.md`,
    content,
    owner: "tfsmith",
  });
  return [
    ...model.resources.map((resource) => page("resources", resource.name, resourcePage(model, resource))),
    ...model.resources.flatMap((resource) => {
      if (!resource.read) return [];
      const doc = `Reads an existing \`${model.name}_${resource.name}\`.`;
      return page("data-sources", resource.name, dataSourcePage(model, { ...resource, doc }, lookupOf(resource)));
    }),
    ...model.dataSources.map((source) =>
      page("data-sources", source.name, dataSourcePage(model, source, attributesOf(model, source))),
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

function resourcePage(model: ProviderModel, resource: Resource): string {
  const top = heading(model, resource, "Resource");
  const notes = [
    ...resource.notes,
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
            example: shellWord((forms[0] ?? "").replace(/\{(\w+)\}/g, (_, key: string) => key.toUpperCase())),
          },
        ]
      : [],
  });
}

function durationText(milliseconds: number): string {
  if (milliseconds % 60_000 === 0) return `${milliseconds / 60_000}m`;
  return milliseconds % 1000 === 0 ? `${milliseconds / 1000}s` : `${milliseconds}ms`;
}

function dataSourcePage(model: ProviderModel, subject: Subject, attributes: Attribute[]): string {
  const sections = schemaSections(attributes);
  return fill("object.md", {
    ...heading(model, subject, "Data Source"),
    links: [],
    sections,
    timeouts: [],
    imports: [],
  });
}

/** What a resource's read returns, as outputs. */
function returned(attributes: readonly Attribute[]): Attribute[] {
  return attributes.filter(({ is }) => !is.has("NeverRead") && !is.has("Constant")).map(asOutput);
}

function asOutput(attribute: Attribute): Attribute {
  const { elem, attributes, is } = attribute;
  const traits = is.has("Sensitive") ? (["Output", "Sensitive"] as const) : (["Output"] as const);
  return { ...attribute, is: new Set(traits), elem: elem && asOutput(elem), attributes: returned(attributes) };
}

/** The data source that the runtime derives from a resource: what its read needs goes in, and the rest comes out. */
function lookupOf({ attributes, keys, read }: Resource): Attribute[] {
  const isArgument = ({ name }: Attribute) => keys.includes(name) || !!read?.params.some(({ from }) => from === name);
  const args = attributes.filter(isArgument).map((key): Attribute => {
    return { ...key, default: undefined, is: new Set(key.is.has("Shared") ? ["Optional", "Shared"] : ["Required"]) };
  });
  return [...args, ...returned(attributes.filter((attribute) => !isArgument(attribute)))];
}

function attributesOf(model: ProviderModel, source: DataSource): Attribute[] {
  if (source.items === undefined) return [...source.arguments, ...source.attributes];
  const listed = model.resources.find(({ name }) => name === source.of);
  const base = { id: "", path: [], wire: [], attributes: [], schemas: {} };
  const fields = listed ? returned(listed.attributes) : source.attributes;
  const elem: Attribute = { ...base, name: "", type: "Object", is: new Set(), attributes: fields };
  const doc = "The elements of every page.";
  return [...source.arguments, { ...base, name: source.items, type: "List", is: new Set(["Output"]), elem, doc }];
}
