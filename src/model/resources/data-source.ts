import type { Configured } from "../../decide/configured.js";
import { capOf } from "../../discover/bodies/paging.js";
import type { FoundDataSource, Identifier, Step } from "../../discover/findings.js";
import type { Parameter } from "../../load/spec.js";
import { fieldAttribute, mergedFields, objectAttributes } from "../attributes/attributes.js";
import { applyFieldSettings } from "../attributes/field-settings.js";
import { linkAttributes, nameAttributes, RESERVED, wordRemarks } from "../attributes/naming.js";
import { newAttribute, ROOT, type Scope, type Walk } from "../attributes/walk.js";
import { infer, settingsOf } from "../decisions.js";
import { summarise } from "../prose.js";
import type { Attribute, DataSource, Resource } from "../provider-model.js";
import { noteJsonApi } from "../rules/json-api.js";
import { secretField } from "../rules/secrets.js";
import type { Field } from "../schemas/fields.js";
import { constrain } from "../schemas/scalars.js";
import { anyValue, kindOf, overlaid } from "../schemas/shape.js";
import { divide } from "../schemas/unions.js";
import { inWords, spellingOf, wordsOf } from "../spelling.js";
import { callOf } from "./calls.js";
import { typeAsKey } from "./identifiers.js";
import { describeParameter, isFlat } from "./parameter-values.js";
import {
  fallbackOf,
  isWritable,
  looseParameters,
  noteDefault,
  type ProviderParameters,
  pagedIn,
  parameterAttribute,
  takesValue,
} from "./parameters.js";
import { deprecation } from "./resource.js";
import { besideMembers } from "./root.js";

const RESERVED_HERE = new Set([...RESERVED, "timeouts"]);
const RESULT: Scope = { ...ROOT, created: false, updated: false };
const PAGES = /^(page|per_page|page_(size|number|num|token|after|before)|pageable|cursor|offset)$/;
const SIZES = /^(limit|size|max|max_results|first|skip|top|after|before|start)$/;

/** A summary such as "Kernel View" or "Get a Kernel" is a heading in the API's manual, and no sentence. */
const IS_HEADING = /^(\S+ ){0,3}\S*[^.\s]$/;

const itemsOf = ({ configured }: Walk) => configured.settings.items ?? "items";

type Given = ReadonlyMap<string, string>;

export function buildDataSource(
  configured: Configured<FoundDataSource>,
  walk: Walk,
  providerParameters: ProviderParameters,
  given: Given,
  listed: Resource | undefined,
): { built: DataSource; names: Map<string, string> } {
  const { finding, settings } = configured;
  const { read, isList } = finding;
  const identifiers = new Map(finding.identifiers.map((one) => [one.name, pathArgument(walk, one)]));
  const suppliers = filters(walk, read, providerParameters, identifiers);
  const args = [...identifiers.values(), ...suppliers.values()];

  const element = read.response?.schema.definition;
  const sameElements = element !== undefined && listed?.finding.read?.response?.schema.definition === element;
  const of = isList && sameElements && settings.fields === undefined ? listed : undefined;
  const { attributes, names } = isList
    ? listResult(walk, read, args, given, of)
    : singleResult(walk, finding, args, given);
  linkAttributes(walk, args);

  const spanning = new Set(finding.identifiers.filter((one) => one.spansSegments).map((one) => one.name));
  const subject = inWords(configured.name);
  const described = summarise(finding.description, walk.limits.docLength);
  const built: DataSource = {
    key: configured.key,
    name: configured.name,
    tag: finding.tag,
    finding,
    decisions: [...configured.decisions, ...walk.decisions],
    doc:
      settings.description ??
      (described && !IS_HEADING.test(described) ? described : `${isList ? "Lists" : "Reads"} the ${subject}.`),
    deprecated: deprecation(settings.deprecated, read.operation.deprecated),
    read: callOf(read, "read", { providerParameters, identifiers, spanning, suppliers }),
    arguments: args,
    items: isList ? itemsOf(walk) : undefined,
    attributes,
    of: of?.name,
    remarks: wordRemarks(walk, args.concat(attributes)),
  };
  return { built, names };
}

function singleResult(walk: Walk, { read, identifiers }: FoundDataSource, args: Attribute[], given: Given) {
  // What a single object repeats of its own address is there already, as an argument.
  const attributes = results(walk, read, RESULT, new Set(identifiers.map((one) => spellingOf(one.name))));
  return { attributes, names: nameAttributes(walk, [...args, ...attributes], { given, reserved: RESERVED_HERE }) };
}

function listResult(walk: Walk, read: Step, args: Attribute[], given: Given, of: Resource | undefined) {
  const names = nameAttributes(walk, args, { given, reserved: new Set([...RESERVED_HERE, itemsOf(walk)]) });
  // A list's arguments have no rivals but each other, so those spelled as in the API need no record.
  for (const [id, name] of names) if (id === `?query:${name}`) names.delete(id);
  if (of) return { attributes: [], names };

  const inner = new Map([...given].filter(([id]) => !args.some((one) => one.id === id)));
  const attributes = results(walk, read, { ...RESULT, inCollection: true }, new Set());
  const own = nameAttributes(walk, attributes, { given: inner, reserved: new Set() });
  return { attributes, names: new Map([...names, ...own]) };
}

function pathArgument(walk: Walk, { name, schema, description }: Identifier): Attribute {
  const argument = newAttribute(walk, `{${name}}`, [name], [], ["Required"]);
  const kind = kindOf(schema);
  if (kind === "object" || (kind === "list" && isFlat(schema))) describeParameter(walk, argument, schema);
  else {
    typeAsKey(argument, schema);
    constrain(argument, schema);
  }
  argument.doc = summarise(description ?? schema.description, walk.limits.docLength);
  argument.schemas = { parameter: schema };
  const settings = settingsOf(walk, argument.id, [name], []);
  const secret = secretField({ name, schema, owner: "", isInput: true });
  if (infer(walk, argument.id, "sensitive", secret)) argument.is.add("Sensitive");
  applyFieldSettings(walk, argument, settings);
  return argument;
}

function filters(
  walk: Walk,
  read: Step,
  providerParameters: ProviderParameters,
  identifiers: ReadonlyMap<string, Attribute>,
) {
  const isFilter = (parameter: Parameter) => {
    const name = wordsOf(parameter.name);
    const pages =
      read.paging !== undefined &&
      pagedIn(parameter, read).length === 0 &&
      (PAGES.test(name) || (SIZES.test(name) && kindOf(parameter.schema) === "integer"));
    return (
      (parameter.in === "query" || parameter.in === "body") &&
      isWritable(parameter) &&
      !pages &&
      !(PAGES.test(name) && parameter.style === "deepObject")
    );
  };
  const suppliers = new Map<Parameter, Attribute>();
  const wanted = looseParameters(read, providerParameters).filter((one) => takesValue(one, providerParameters));
  // Half of the budget is kept for the result.
  const optional = wanted.filter((one) => !one.required && isFilter(one)).slice(0, walk.limits.width / 2);
  for (const parameter of [...wanted.filter((one) => one.required), ...optional]) {
    const name = identifiers.has(parameter.name) ? `${parameter.name}_filter` : parameter.name;
    const usual = fallbackOf(parameter, providerParameters);
    const role = parameter.required && usual === undefined ? "Required" : "Optional";
    const argument = parameterAttribute(walk, parameter, name, [role], pagedIn(parameter, read));
    if (!argument) continue;
    if (parameter.name !== capOf(read.operation)?.size?.parameter) noteDefault(walk, argument, parameter, usual);
    suppliers.set(parameter, argument);
  }
  return suppliers;
}

function results(walk: Walk, read: Step, scope: Scope, repeated: ReadonlySet<string>): Attribute[] {
  const schema = read.response?.schema ?? read.operation.responses.find((one) => one.content)?.content?.schema;
  if (!schema) return [];
  if (!read.response || kindOf(schema) !== "object") {
    const side = { place: [], schema: read.response ? schema : anyValue(schema), required: false };
    const whole = fieldAttribute(walk, scope, { name: "value", read: side });
    whole?.is.add("Whole");
    return whole ? [whole] : [];
  }
  noteJsonApi(walk, [read]);
  const { common, variants } = divide({ read: schema });
  const sides = { ...common, read: overlaid(besideMembers(read), common.read) };
  const isRepeated = ({ name, read }: Field) =>
    repeated.has(spellingOf(name)) && read && kindOf(read.schema) !== "object";
  const fields = repeated.size > 0 ? mergedFields(sides).filter((field) => !isRepeated(field)) : mergedFields(sides);
  return objectAttributes(walk, { ...scope, ancestors: [schema.definition] }, fields, variants);
}
