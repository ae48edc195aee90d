import type { Decided } from "../decide/decisions.js";
import type { Identifier, Readable, Step } from "../discover/findings.js";
import type { Parameter } from "../load/spec.js";
import { fieldAttribute, fieldsOf, objectAttributes } from "./attributes.js";
import { callOf } from "./calls.js";
import { applyFieldSettings } from "./field-settings.js";
import { typeAsKey } from "./identifiers.js";
import { linkAttributes, nameAttributes, RESERVED, settleRemarks } from "./naming.js";
import { type Ambient, isPlain, looseParameters, parameterAttribute, takesValue } from "./parameters.js";
import type { Attribute, DataSource, Resource } from "./provider-model.js";
import { deprecation } from "./resource.js";
import { responseMembers } from "./root.js";
import { constrain } from "./scalars.js";
import { isSecret } from "./secrets.js";
import { anyValue, kindOf } from "./shape.js";
import { spellingOf, summarise, wordsOf } from "./spelling.js";
import { divide } from "./unions.js";
import { newAttribute, ROOT, type Scope, type Walk } from "./walk.js";

const ITEMS = "items";
const PAGES = /^(page|per_page|page_(size|number|num|token|after|before)|pageable|cursor|offset)$/;
const SIZES = /^(limit|size|max|max_results|first|skip|top|after|before|start)$/;

export function buildDataSource(
  decided: Decided<Readable>,
  walk: Walk,
  ambient: Ambient,
  given: ReadonlyMap<string, string>,
  listed: Resource | undefined,
): { built: DataSource; names: Map<string, string> } {
  const { finding, settings } = decided;
  const { read, isList } = finding;
  const identifiers = new Map(finding.identifiers.map((one) => [one.name, pathArgument(walk, one)]));
  const suppliers = filters(walk, read, ambient, identifiers);
  const args = [...identifiers.values(), ...suppliers.values()];

  const element = read.response?.schema.definition;
  const sameElements = element !== undefined && listed?.finding.read?.response?.schema.definition === element;
  const of = isList && sameElements && settings.fields === undefined ? listed : undefined;
  // What a single object repeats of its own address is there already, as an argument.
  const repeated = new Set(isList ? [] : finding.identifiers.map((one) => spellingOf(one.name)));
  const attributes = of
    ? []
    : results(walk, read, { ...ROOT, inCollection: isList, created: false, updated: false }, repeated);

  const reserved = new Set([...RESERVED, "timeouts", ...(isList ? [ITEMS] : [])]);
  const names = nameAttributes(walk, isList ? args : [...args, ...attributes], { given, reserved });
  for (const [id, name] of isList ? nameAttributes(walk, attributes, { given, reserved: new Set() }) : []) {
    names.set(id, name);
  }
  // A list's arguments have no rivals but each other, so those spelled as in the API need no record.
  for (const [id, name] of names) if (isList && id === `?query:${name}`) names.delete(id);
  linkAttributes(walk, args);

  const spanning = new Set(finding.identifiers.filter((one) => one.spansSegments).map((one) => one.name));
  const subject = decided.name.replaceAll("_", " ").trim();
  const described = summarise(finding.description, walk.limits.docLength);
  const built: DataSource = {
    key: decided.key,
    name: decided.name,
    tag: finding.tag,
    finding,
    doc: settings.description ?? described ?? `${isList ? "Lists" : "Reads"} the ${subject}.`,
    deprecated: deprecation(settings.deprecated, read.operation.deprecated),
    read: callOf(read, "read", { ambient, identifiers, spanning, suppliers }),
    arguments: args,
    items: isList ? ITEMS : undefined,
    attributes,
    of: of?.name,
    remarks: settleRemarks(walk, [...args, ...attributes]),
  };
  return { built, names };
}

function pathArgument(walk: Walk, { name, schema, description }: Identifier): Attribute {
  const argument = newAttribute(walk, `{${name}}`, [name], [], ["Required"]);
  typeAsKey(argument, schema);
  constrain(argument, schema);
  argument.doc = summarise(description ?? schema.description, walk.limits.docLength);
  argument.schemas = { parameter: schema };
  if (isSecret({ name, schema, owner: "", isInput: true })) argument.is.add("Sensitive");
  applyFieldSettings(walk, argument, walk.decided.field([name], []));
  return argument;
}

function filters(walk: Walk, read: Step, ambient: Ambient, identifiers: ReadonlyMap<string, Attribute>) {
  const isFilter = (parameter: Parameter) => {
    const name = wordsOf(parameter.name);
    const pages =
      read.paging !== undefined && (PAGES.test(name) || (SIZES.test(name) && kindOf(parameter.schema) === "integer"));
    return parameter.in === "query" && isPlain(parameter) && !pages;
  };
  const suppliers = new Map<Parameter, Attribute>();
  const wanted = looseParameters(read, ambient).filter((one) => takesValue(one, ambient));
  // Half of the budget is kept for the result.
  const optional = wanted.filter((one) => !one.required && isFilter(one)).slice(0, walk.limits.width / 2);
  for (const parameter of [...wanted.filter((one) => one.required), ...optional]) {
    const name = identifiers.has(parameter.name) ? `${parameter.name}_filter` : parameter.name;
    const argument = parameterAttribute(walk, parameter, name, [parameter.required ? "Required" : "Optional"]);
    if (argument) suppliers.set(parameter, argument);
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
  const { common, variants } = divide({ read: schema });
  const beside = read.response.beside
    ? [...responseMembers(read)].filter(([name]) => read.response?.beside?.has(name))
    : [];
  const sides = beside.length > 0 ? { ...common, read: new Map([...beside, ...common.read]) } : common;
  const fields = fieldsOf(sides).filter(
    (field) => !(repeated.has(spellingOf(field.name)) && field.read && kindOf(field.read.schema) !== "object"),
  );
  return objectAttributes(walk, { ...scope, ancestors: [schema.definition] }, fields, variants);
}
