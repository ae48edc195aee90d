// The calls that set fields in a form of their own: under other names, with constants or settings, or by being made.
import type { ApiObject, Companion, Step } from "../../discover/findings.js";
import { subjectOf } from "../../discover/setters/counterparts.js";
import { nameOf } from "../../discover/setters/names.js";
import type { Inference } from "../../shared/decision.js";
import { words } from "../../vocabulary/words.js";
import type { Walk } from "../attributes/walk.js";
import { infer, settingsOf } from "../decisions.js";
import type { Attribute, Call, Param } from "../provider-model.js";
import { defaultOf } from "../schemas/scalars.js";
import { spellingOf } from "../spelling.js";
import type { Use } from "./bodies.js";
import { parameterAttribute } from "./parameters.js";
import { paramOf } from "./styles.js";

/** The attribute that supplies each of the other fields of those calls. */
export type Suppliers = ReadonlyMap<Companion, Attribute>;

/** Finds the attributes that such calls repeat, and makes one for each of their settings. */
export function supplyCompanions(
  walk: Walk,
  roots: readonly Attribute[],
  identifiers: ReadonlyMap<string, Attribute>,
  uses: readonly Use[],
  object: ApiObject,
): Suppliers {
  const create = subjectOf(object).rpc?.create;
  const suppliers = new Map<Companion, Attribute>();
  const options = new Map<string, Attribute | undefined>();
  for (const { step, settings } of uses) {
    const changed = roots.filter((root) => isChangedBy(step, root));
    for (const companion of changed.length > 0 ? (step.setter?.companions ?? []) : []) {
      const { name, constant, identifier, field } = companion;
      if (constant !== undefined || Object.hasOwn(settings?.constants ?? {}, name)) continue;
      let supplier: Attribute | undefined;
      if (identifier !== undefined) supplier = identifiers.get(identifier);
      else if (field !== undefined) supplier = roots.find((root) => standsFor(root, field));
      else {
        const own = optionName(nameOf(step.operation, create), name, roots);
        if (!options.has(own)) options.set(own, optionAttribute(walk, companion, own, changed));
        supplier = options.get(own);
      }
      if (supplier) suppliers.set(companion, supplier);
    }
    const when = step.setter?.when;
    const isOneWay = (root: Attribute) =>
      when && root.type === "Bool" && uses.filter((use) => use.step.setter && isChangedBy(use.step, root)).length === 1;
    for (const root of changed.filter(isOneWay))
      root.doc = withSentence(
        root.doc,
        `No call switches it back, so changing it to ${when !== "Set"} needs a new object.`,
      );
    // To remove a reference from the configuration is to undo it.
    if (when === "Cleared")
      for (const { is, type } of changed) if (type !== "Bool" && is.has("Optional")) is.add("Nullable");
  }
  return suppliers;
}

export const withSentence = (doc: string | undefined, sentence: string) =>
  doc ? `${doc.replace(/(?<![.!?])$/, ".")} ${sentence}` : sentence;

const standsFor = ({ wire, readAs, is }: Attribute, field: string) =>
  !is.has("Constant") && [wire, readAs].some((place) => String(place) === field);

function isChangedBy(step: Step, { is, wire, updateAs = wire, attributes }: Attribute): boolean {
  if (is.has("Variant")) return !is.has("CreateOnly") && attributes.some((field) => isChangedBy(step, field));
  const isUpdated = (is.has("Required") || is.has("Optional")) && !is.has("CreateOnly") && !is.has("URLOnly");
  return isUpdated && step.request?.schema.properties.has(updateAs[0] ?? "") === true;
}

/** One word, or a name that the object has, is qualified by the call's: `resize_disk`. */
function optionName(call: readonly string[], name: string, roots: readonly Attribute[]): string {
  const isTaken = roots.some(({ path }) => spellingOf(path.join()) === spellingOf(name));
  return words(name).length > 1 && !isTaken ? name : [...call, ...words(name)].join("_");
}

function optionAttribute(walk: Walk, companion: Companion, name: string, changed: readonly Attribute[]) {
  const { schema, required } = companion;
  const parameter = { name, in: "body", required, schema, deprecated: schema.deprecated, extensions: {} } as const;
  const attribute = parameterAttribute(walk, parameter, name, ["Optional", "URLOnly", "NeverRead"]);
  if (!attribute) return undefined;
  const stated = settingsOf(walk, attribute.id, [name], [schema]);
  attribute.default = infer(walk, attribute.id, "default", safeValue(companion)) ?? stated.default;
  const fields = changed.map(({ path }) => `\`${words(path.join("_")).join("_")}\``).join(" or ");
  const use = `It is sent with a change of ${fields}, and changes nothing by itself.`;
  attribute.doc = stated.description ?? withSentence(attribute.doc, use);
  return attribute;
}

type Scalar = string | number | boolean;

const KEEPS = /^(keep|preserve|retain|no|graceful|safe)$/;
const RISKS = /^(force|forced|wipe|erase|delete|purge|destroy|discard|overwrite|format|drop|remove)$/;

/** What is sent for a setting that is not configured: the spec's default, unless that could lose something. */
function safeValue({ name, schema, required }: Companion): Inference<Scalar> | undefined {
  const usual = defaultOf(schema);
  const found = (value: Scalar, confidence: Inference["confidence"], evidence: string): Inference<Scalar> => ({
    rule: "safe-setting",
    value,
    confidence,
    evidence,
    pointer: schema.pointer,
  });
  const [first = "", ...others] = words(name);
  if (schema.type === "boolean") {
    const keeps = KEEPS.test(first);
    const isRisky = keeps || [first, ...others].some((word) => RISKS.test(word));
    if (isRisky && (required || usual === !keeps))
      return found(keeps, "guess", `the name "${name}" suggests that with ${!keeps} something is lost`);
    if (required && usual === undefined)
      return found(false, "guess", "the operation requires it, and false switches on nothing extra");
  }
  if (required && usual !== undefined)
    return found(usual as Scalar, "stated", "the operation requires it, and this is its default");
  const isNote = required && schema.type === "string" && !schema.enum;
  return isNote ? found("Changed by Terraform", "guess", "the operation requires a note on the change") : undefined;
}

/** The call with its places, its condition and its other fields. */
export function withSetter(call: Call, { step, settings }: Use, suppliers: Suppliers): Call {
  const { setter, operation } = step;
  if (!setter) return call;
  const params = setter.companions.flatMap((companion): Param[] => {
    const { name, constant, required } = companion;
    if (Object.hasOwn(settings?.constants ?? {}, name)) return [];
    const field = { in: "Body", name, ...(setter.envelope && { envelope: setter.envelope }) } as const;
    if (constant !== undefined) return [{ ...field, value: constant }];
    const supplier = suppliers.get(companion);
    const isNeeded = required && supplier?.id.startsWith("?") && supplier.default === undefined;
    return supplier ? [{ ...field, from: supplier.name, required: isNeeded || undefined }] : [];
  });
  const inQuery = operation.parameters.filter((one) => one.in === "query" && setter.inQuery?.includes(one.name));
  return {
    ...call,
    ...(!operation.body &&
      Object.keys(settings?.constants ?? {}).every((name) => setter.inQuery?.includes(name)) && { body: undefined }),
    params: [...call.params, ...params],
    places: setter.places.size > 0 ? Object.fromEntries(setter.places) : undefined,
    ...(inQuery.length > 0 && { inQuery: inQuery.map(paramOf) }),
    when: setter.when,
  };
}
