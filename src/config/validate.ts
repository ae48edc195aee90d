import { z } from "zod";
import { suggest } from "./nearest.js";
import { type Origin, type Problem, problemError, type SettingPath } from "./problems.js";
import { childOf, formsOf, isMapping, type Section, sectionsOf } from "./schema-shape.js";

/** The characters typed for a scalar: `1.10` is not `1.1` where text is meant. */
export type Spelling = (path: SettingPath) => string | undefined;

interface Reading {
  spelling?: Spelling;
  problems: Problem[];
}

/** Reads settings as people write them, and throws one error that lists every fault. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  origin: Origin,
  spelling?: Spelling,
): z.output<Schema> {
  const reading: Reading = { spelling, problems: [] };
  // A file is checked too seldom for a compiled check to pay.
  const result = schema.safeParse(tidy(schema, value, [], reading), { reportInput: true, jitless: true });
  const problems = [...reading.problems, ...(result.error?.issues ?? []).flatMap((issue) => explain(issue, []))];
  if (!result.success || problems.length > 0) throw problemError(origin, problems);
  return result.data;
}

const BOOLEANS = new Map([
  ...["true", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "no", "off"].map((word) => [word, false] as const),
]);

/** Converts a value to the form that the schema wants, wherever only one reading is possible. */
function tidy(schema: z.core.$ZodType, value: unknown, path: SettingPath, reading: Reading): unknown {
  const forms = formsOf(schema);
  if (isMapping(value)) {
    const sections = sectionsOf(schema);
    const section = sections.length > 1 ? sections.find((one) => isOfType(one, value.type)) : sections[0];
    return section ? tidySection(section, value, path, reading) : value;
  }
  const list = forms.find((form) => form instanceof z.ZodArray);
  if (Array.isArray(value)) return list ? value.map((one, i) => tidy(list.element, one, [...path, i], reading)) : value;
  if (value === null) return sectionsOf(schema).length > 0 ? {} : value;
  if (list && forms.length === 1) return [tidy(list.element, value, path, reading)];
  return tidyScalar(forms, value, () => reading.spelling?.(path));
}

function isOfType(section: Section, type: unknown): boolean {
  const tag = childOf(section, "type");
  return tag !== undefined && z.safeParse(tag, type).success;
}

function tidySection(section: Section, value: Record<string, unknown>, path: SettingPath, reading: Reading): unknown {
  const entries: [string, unknown][] = [];
  for (const [key, inner] of Object.entries(value)) {
    const child = childOf(section, key);
    const at = [...path, key];
    if (!child) {
      const known = section instanceof z.ZodObject ? Object.keys(section.shape) : [];
      reading.problems.push({ path: at, message: `unknown key "${key}".${suggest(key, known)}` });
    } else if (key === "__proto__") {
      // zod would drop this key without a word.
      reading.problems.push({ path: at, message: 'cannot be used as a key. Write a field of this name as "proto".' });
    } else if (inner !== null || !isEmptySection(section, child)) {
      entries.push([key, tidy(child, inner, at, reading)]);
    }
  }
  return Object.fromEntries(entries);
}

/** A heading with nothing under it says nothing. A flag or a text with no value is a mistake. */
function isEmptySection(parent: Section, child: z.core.$ZodType): boolean {
  if (parent instanceof z.ZodRecord) return false;
  return sectionsOf(child).length > 0 || formsOf(child).some((form) => form instanceof z.ZodArray);
}

function tidyScalar(forms: z.core.$ZodType[], value: unknown, spelling: () => string | undefined): unknown {
  const takes = (type: string) =>
    forms.some((form) => (form instanceof z.ZodLiteral ? typeof form.value === type : form._zod.def.type === type));
  if (typeof value !== "string") return !takes(typeof value) && takes("string") ? (spelling() ?? String(value)) : value;
  const flag = BOOLEANS.get(value.toLowerCase());
  if (flag !== undefined && forms.some((form) => isFlag(form, flag))) return flag;
  return takes("number") && !takes("string") && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
}

function isFlag(form: z.core.$ZodType, flag: boolean): boolean {
  return form instanceof z.ZodBoolean || (form instanceof z.ZodLiteral && form.value === flag);
}

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a section of keys and values",
  record: "a section of keys and values",
};

function explain(issue: z.core.$ZodIssue, base: SettingPath): Problem[] {
  const path = [...base, ...issue.path.map((key) => (typeof key === "number" ? key : String(key)))];
  const problem = (message: string) => [{ path, message }];
  switch (issue.code) {
    case "invalid_union": {
      const fitting = issue.errors.map(withoutMisfits).find((issues) => issues.length > 0);
      if (fitting) return fitting.flatMap((inner) => explain(inner, path));
      if (issue.errors.length === 0) return problem(issue.message);
      return problem(`must be ${[...new Set(expectations(issue))].join(", or ")}, ${found(issue.input)}.`);
    }
    case "invalid_type":
    case "invalid_value":
      if (issue.input === undefined) return problem("is missing.");
      return problem(`must be ${expectations(issue).join("")}, ${found(issue.input)}.${advice(issue)}`);
    case "invalid_format":
      return problem(`${issue.message}, ${found(issue.input)}.`);
    default:
      return problem(issue.message);
  }
}

/** Drops the complaints that only say that a union's branch is for another kind of value. */
function withoutMisfits(issues: z.core.$ZodIssue[]): z.core.$ZodIssue[] {
  return issues.filter((issue) => {
    if (issue.path.length > 0) return true;
    if (issue.code === "invalid_union") return issue.errors.some((inner) => withoutMisfits(inner).length > 0);
    return issue.code !== "invalid_type" && issue.code !== "invalid_value";
  });
}

function expectations(issue: z.core.$ZodIssue): string[] {
  if (issue.code === "invalid_union") return issue.errors.flat().flatMap(expectations);
  if (issue.code === "invalid_type") return [KINDS[issue.expected] ?? issue.expected];
  if (issue.code !== "invalid_value") return [];
  return [`${issue.values.length > 1 ? "one of " : ""}${issue.values.map(String).join(", ")}`];
}

function found(input: unknown): string {
  if (input === null) return "but has no value";
  if (Array.isArray(input)) return "not a list";
  return isMapping(input) ? "not a section" : `not ${JSON.stringify(input)}`;
}

function advice(issue: z.core.$ZodIssueInvalidType | z.core.$ZodIssueInvalidValue): string {
  if (issue.code !== "invalid_type" || issue.expected !== "string") return "";
  return isMapping(issue.input) ? ' Put quotes around text that starts with "{" or holds ": ".' : "";
}
