import { stringify } from "yaml";
import { z } from "zod";
import { configSchema } from "./config-schema.js";
import { LEVELS, type Level } from "./reference-levels.js";
import { formsOf, sectionsOf } from "./schema-shape.js";

export interface Option {
  level: string;
  name: string;
  value: string;
  description?: string;
  /** The option with its example value, inside the options that lead to it from its level. */
  example?: Record<string, unknown>;
  /** Examples of the options that its level requires beside it. */
  required: Record<string, unknown>;
}

/** Every option of `tfsmith.yaml`. */
export function listOptions(): Option[] {
  return LEVELS.flatMap(({ schema, title }) => optionsOf(schema, "").map((option) => ({ level: title, ...option })));
}

function optionsOf(schema: z.core.$ZodType, prefix: string): Omit<Option, "level">[] {
  return sectionsOf(schema).flatMap((section) => {
    if (prefix !== "" && levelOf(section)) return [];
    if (section instanceof z.ZodRecord) {
      const [name = ""] = Object.keys(exampleOf(schema) ?? {});
      return optionsOf(section.valueType, `${prefix}NAME.`).map((inner) => within(name, inner, {}));
    }
    const options = Object.entries<z.ZodType>(section.shape);
    const required = Object.fromEntries(
      options.flatMap(([key, option]) => (option.safeParse(undefined).success ? [] : [[key, exampleOf(option)]])),
    );
    return options.flatMap(([key, option]) => [
      {
        name: prefix + key,
        value: valuesOf(option),
        description: metaOf(option)?.description,
        example: exampleOf(option) === undefined ? undefined : { [key]: exampleOf(option) },
        required,
      },
      ...optionsOf(option, `${prefix}${key}.`).map((inner) => within(key, inner, required)),
    ]);
  });
}

/** An option as it is seen from one key further out. */
function within(key: string, inner: Omit<Option, "level">, required: Option["required"]): Omit<Option, "level"> {
  return { ...inner, example: inner.example && { [key]: { ...inner.required, ...inner.example } }, required };
}

function metaOf(option: z.core.$ZodType): z.GlobalMeta | undefined {
  return z.globalRegistry.get(option) ?? (option instanceof z.ZodOptional ? metaOf(option.unwrap()) : undefined);
}

function exampleOf(option: z.core.$ZodType): unknown {
  return (metaOf(option)?.examples as unknown[] | undefined)?.[0];
}

/** To describe a schema makes a copy of it, which shares its definition. */
function levelOf(schema: z.core.$ZodType): Level | undefined {
  return LEVELS.find((level) => level.schema._zod.def === schema._zod.def);
}

function valuesOf(schema: z.core.$ZodType): string {
  const forms = (levelOf(schema) ? [schema] : formsOf(schema)).map((form) => {
    const level = levelOf(form)?.title.toLowerCase();
    if (level) return `[${level}](#${level.replace(" ", "-")})`;
    if (form instanceof z.ZodArray) return `list of ${valuesOf(form.element)}`;
    if (form instanceof z.ZodRecord) return `map of ${valuesOf(form.valueType)}`;
    if (form instanceof z.ZodEnum) return form.options.map((one) => `\`${one}\``).join(", ");
    if (form instanceof z.ZodLiteral) return `\`${form.value}\``;
    return form instanceof z.ZodLazy ? "any value" : form._zod.def.type;
  });
  return [...new Set(forms)].join(" or ");
}

/** A mapping as one line of YAML, as it would stand in its level. */
export function exampleText(example: Option["example"]): string {
  return stringify(example, { collectionStyle: "flow", lineWidth: 0 }).trim().slice(2, -2);
}

const INTRO = `# tfsmith.yaml reference

This page lists every setting, with an example. [Configuration](configuration.md) explains how the file works.

A path to a property is written with dots, as in \`owner.id\`. An operation is written as its method and its path in the spec, as in
\`GET /widgets/{id}\`. \`NAME\` stands for a key that you choose.

<!-- Written by "node scripts/write-reference.js", from src/config. -->
`;

/** The text of docs/reference.md. */
export function referenceText(): string {
  const options = listOptions();
  const sections = LEVELS.map(({ title, intro, example }) => {
    const rows = options
      .filter(({ level }) => level === title)
      .map((one) => `| \`${one.name}\` | ${one.value} | ${one.description} | \`${exampleText(one.example)}\` |\n`);
    const table = `| Setting | Value | Meaning | Example |\n| --- | --- | --- | --- |\n${rows.join("")}`;
    return `\n## ${title}\n\n${intro}\n\n\`\`\`yaml${example}\n\`\`\`\n\n${table}`;
  });
  return INTRO + sections.join("");
}

/** The JSON Schema of `tfsmith.yaml`, for editors. */
export function configJsonSchema(): string {
  const schema = z.toJSONSchema(configSchema, {
    io: "input",
    target: "draft-7",
    reused: "ref",
    // zod drops the examples of a setting that it transforms, since it takes them for outputs.
    override: ({ zodSchema, jsonSchema }) => Object.assign(jsonSchema, z.globalRegistry.get(zodSchema)),
  });
  return `${JSON.stringify({ title: "tfsmith.yaml", ...schema, patternProperties: { "^x-": {} } }, null, 2)}\n`;
}
