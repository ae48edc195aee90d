import { publishedExample, shownValue } from "../../examples/published.js";
import { withSecretValues } from "../../model/attributes/secret-values.js";
import type { Attribute, ProviderModel, Resource } from "../../model/provider-model.js";
import { functionsOf, isListable, listArguments, operationAttributes } from "../../model/views.js";
import { hclString, markdownCode } from "../escape.js";
import type { RenderedFile } from "../templates.js";
import { exampleText } from "./examples.js";
import { page } from "./page.js";
import { subcategoryOf } from "./subcategories.js";

/** The pages and examples of ephemeral resources, actions, list resources and functions. */
export function operationPages(model: ProviderModel): RenderedFile[] {
  const files = (
    kind: string,
    resource: Resource,
    name: string,
    doc: string,
    example: string,
    attributes: Attribute[],
  ): RenderedFile[] => {
    const type = kind === "Function" ? name : `${model.name}_${name}`;
    const slug = kind.toLowerCase().replace(" ", "-");
    const text = page(
      model,
      { name, doc },
      {
        kind,
        subcategory: subcategoryOf(model, resource),
        owner: kind === "Action" ? "the request" : undefined,
        example,
        attributes,
      },
    );
    return [
      { path: `docs/${slug}s/${name}.md`, content: text, owner: "tfsmith" },
      {
        path: `examples/${slug}s/${type}/${slug}.${kind === "List Resource" ? "tfquery.hcl" : "tf"}`,
        content: example,
        owner: "tfsmith",
      },
    ];
  };
  const operation = (kind: string, mode: "ephemeral" | "action", resource: Resource, doc: string) => {
    return files(
      kind,
      resource,
      resource.name,
      doc,
      exampleText(model, publishedExample(model, resource, mode)),
      mode === "action" ? withSecretValues(operationAttributes(resource), "action") : operationAttributes(resource),
    );
  };

  return [
    ...model.ephemerals.flatMap((one) => {
      const doc = one.delete
        ? `Makes a \`${model.name}_${one.name}\` for the length of a run, and then deletes it.`
        : one.doc;
      return operation("Ephemeral Resource", "ephemeral", one, doc);
    }),
    ...model.actions.flatMap((one) => operation("Action", "action", one, one.doc)),
    ...model.resources.filter(isListable).flatMap((one) => {
      const example = `list "${model.name}_${one.name}" "all" {\n  provider = ${model.name}\n}\n`;
      const doc = `Finds each \`${model.name}_${one.name}\` for \`terraform query\`. A parent that is left out is listed too.`;
      return files("List Resource", one, one.name, doc, example, listArguments(one));
    }),
    ...model.resources.flatMap((one) =>
      functionsOf(one).flatMap(({ name, what, template, parts }) => {
        const call = (called: string, args: string[]) =>
          `output "example" {\n  value = provider::${model.name}::${called}(${args.map(hclString).join(", ")})\n}\n`;
        const { subject: block } = publishedExample(model, one);
        const sample = (part: string) => shownValue(model, block, part).replaceAll("/", "-");
        const whole = template.replace(/\{\+?(\w+)\}/g, (_, part: string) => sample(part));
        const subject = `the ${what} of a \`${model.name}_${one.name}\`, ${markdownCode(template)}`;
        return [
          ...files(
            "Function",
            one,
            name,
            `Builds ${subject}, from these parts in order.`,
            call(name, parts.map(sample)),
            [],
          ),
          ...files(
            "Function",
            one,
            `parse_${name}`,
            `Splits ${subject}, into an object of strings.`,
            call(`parse_${name}`, [whole]),
            [],
          ),
        ];
      }),
    ),
  ];
}
