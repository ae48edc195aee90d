import { z } from "zod";
import * as vocabulary from "./config-schema.js";
import { localAttributeSchema } from "./face-settings.js";
import { moveSourceSchema, oldProviderSchema } from "./moving-settings.js";
import { formsOf, sectionsOf } from "./schema-shape.js";

const LEVELS = new Map<z.core.$ZodType, string>([
  [vocabulary.configSchema, "Top level"],
  [vocabulary.providerSchema, "Provider"],
  [vocabulary.authSchema, "Authentication"],
  [vocabulary.resourceSchema, "Resource"],
  [vocabulary.dataSourceSchema, "Data source"],
  [vocabulary.stepSchema, "Step"],
  [vocabulary.jobSchema, "Job"],
  [vocabulary.fieldSchema, "Field"],
  [localAttributeSchema, "Local attribute"],
  [moveSourceSchema, "Move source"],
  [oldProviderSchema, "Old code"],
  [vocabulary.observedSchema.in, "Observed"],
]);

export interface Option {
  level: string;
  name: string;
  value: string;
  description?: string;
}

/** Every option of `tfsmith.yaml`. */
export function listOptions(): Option[] {
  return [...LEVELS].flatMap(([schema, level]) => optionsOf(schema, level, ""));
}

function optionsOf(schema: z.core.$ZodType, level: string, prefix: string): Option[] {
  return sectionsOf(schema).flatMap((section) => {
    if (prefix !== "" && LEVELS.has(section)) return [];
    if (section instanceof z.ZodRecord) return optionsOf(section.valueType, level, `${prefix}NAME.`);
    return Object.entries<z.ZodType>(section.shape).flatMap(([key, option]) => [
      { level, name: prefix + key, value: valuesOf(option), description: descriptionOf(option) },
      ...optionsOf(option, level, `${prefix}${key}.`),
    ]);
  });
}

function descriptionOf(option: z.ZodType): string | undefined {
  return (
    option.description ?? (option instanceof z.ZodOptional ? descriptionOf(option.unwrap() as z.ZodType) : undefined)
  );
}

function valuesOf(schema: z.core.$ZodType): string {
  const forms = (LEVELS.has(schema) ? [schema] : formsOf(schema)).map((form) => {
    const level = LEVELS.get(form)?.toLowerCase();
    if (level) return `[${level}](#${level.replace(" ", "-")})`;
    if (form instanceof z.ZodArray) return `list of ${valuesOf(form.element)}`;
    if (form instanceof z.ZodRecord) return `map of ${valuesOf(form.valueType)}`;
    if (form instanceof z.ZodEnum) return form.options.map((one) => `\`${one}\``).join(", ");
    if (form instanceof z.ZodLiteral) return `\`${form.value}\``;
    return form instanceof z.ZodLazy ? "any value" : form._zod.def.type;
  });
  return [...new Set(forms)].join(" or ");
}

/** The text of docs/reference.md. */
export function referenceText(): string {
  const options = listOptions();
  const tables = [...LEVELS.values()].map((level) => {
    const rows = options
      .filter((option) => option.level === level)
      .map(({ name, value, description }) => `| \`${name}\` | ${value} | ${description} |\n`);
    return `\n## ${level}\n\n| Option | Value | Meaning |\n| --- | --- | --- |\n${rows.join("")}`;
  });
  const intro =
    "Every option, as written by `node scripts/write-reference.js`. [Configuration](configuration.md) is the guide.";
  return `# tfsmith.yaml reference\n\n${intro}\n${tables.join("")}`;
}

/** The JSON Schema of `tfsmith.yaml`, for editors. */
export function configJsonSchema(): string {
  const schema = z.toJSONSchema(vocabulary.configSchema, { io: "input", target: "draft-7", reused: "ref" });
  return `${JSON.stringify({ title: "tfsmith.yaml", ...schema, patternProperties: { "^x-": {} } }, null, 2)}\n`;
}
