// What an update can do with an input, and what a read shows of it, where the schemas do not say.
import type { ApiObject } from "../../discover/findings.js";
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import type { Attribute } from "../provider-model.js";
import type { Field } from "../schemas/fields.js";
import { enumOf, kindOf, type Side } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import { isInput } from "../tree.js";
import { apiNameOf, byDescription, proseOf, schemaOf, wordsIn } from "./evidence.js";

/** An update that takes another kind of value than the create cannot carry the attribute. */
export function updateTakesOtherKind({ create, unfitUpdate }: Field): Inference<true> | undefined {
  if (!create || !unfitUpdate) return undefined;
  return {
    rule: "update-takes-other-kind",
    value: true,
    confidence: "likely",
    evidence: `the update's "${unfitUpdate.place.join(".")}" takes ${otherKind(unfitUpdate.schema, create.schema)}`,
    pointer: unfitUpdate.schema.pointer,
  };
}

/** A response that holds another kind of value than is written cannot show the attribute. */
export function readAsOtherKind(written: Schema, read: Schema): Inference<true> {
  const evidence = `a response holds ${otherKind(read, written)}`;
  return { rule: "read-as-other-kind", value: true, confidence: "likely", evidence, pointer: read.pointer };
}

function otherKind(schema: Schema, written: Schema): string {
  const [theirs, ours] = [schema, written].map((one) => {
    const kind = kindOf(one);
    return kind === "object" ? "an object" : kind === "list" || kind === "map" ? `a ${kind}` : "a single value";
  });
  return theirs === ours ? "other elements than the attribute has" : `${theirs}, and the attribute is ${ours}`;
}

/** A discriminator with no mapping has the name of the variant's schema, but never a value that its own enum lacks. */
export function tagInName({ schema, impliedTag }: Side): Inference<string> | undefined {
  if (impliedTag === undefined) return undefined;
  const value = String(schema.enum?.[0]);
  const evidence = `the discriminator has no mapping, and of the values in its enum the name "${impliedTag}" suggests "${value}"`;
  return { rule: "tag-in-name", value, confidence: "likely", evidence, pointer: schema.pointer };
}

/** Where such a discriminator is not filled in, it takes the values of its enum, and not the names. */
export function tagsOfEnum({ schema, impliedTag }: Side): Inference<string[]> | undefined {
  if (impliedTag === undefined || !schema.enum) return undefined;
  const evidence = `the discriminator has no mapping, and its enum lacks the name "${impliedTag}"`;
  return {
    rule: "tag-in-name",
    value: schema.enum.map(String),
    confidence: "likely",
    evidence,
    pointer: schema.pointer,
  };
}

/** Terraform has no required attribute that may be null. A key or what a link points to has to have a value all the same. */
export function requiredNullable({ name, create }: Field, object: Partial<ApiObject>): Inference<false> | undefined {
  if (!create?.required || !create.schema.nullable || !object.creates || object.kind === "association")
    return undefined;
  const { schema } = create;
  const isKey = object.identifiers?.some(({ sent }) => sent?.at(-1) === name);
  if (isKey || schema.format === "binary" || enumOf(schema)?.length === 1) return undefined;
  const evidence = "the create requires it, and allows null, which is sent when it is not set";
  return { rule: "required-nullable", value: false, confidence: "stated", evidence, pointer: schema.pointer };
}

const UNRETURNED =
  /\b(not|never) (be )?(returned|output when reading|sent by the server|(included|present|shown) in (the |any )?responses?)\b|(^|[.(] ?|\b(field|property|attribute|value|it) is )(input|write)[- ]only(?! [a-z]*(access|permission|mode))/i;

/**
 * A description says that responses lack a field, although their schema has it. Words are a weaker sign than a
 * schema, so the field is still read, but no answer counts against what was sent.
 */
export function saysNeverReturned(schema: Schema): Inference<true> | undefined {
  const text = proseOf(schema);
  const said = byDescription(UNRETURNED, schema, text);
  // What is left out only at times is returned at others.
  const isConditional = (one: string) =>
    UNRETURNED.test(one) && /\b(if|when(?! reading)|unless|may not|might not)\b/i.test(one);
  return said && !text.split(". ").some(isConditional)
    ? { rule: "described-unreturned", value: true, ...said }
    : undefined;
}

/** The inputs that shadow a sibling, so that sending back what was read would undo an edit of the other. */
export function shadowsAmong(attributes: readonly Attribute[]): [Attribute, Inference<true>][] {
  const inputs = attributes.filter((attribute) => isInput(attribute) && !attribute.is.has("CreateOnly"));
  if (inputs.length === 0) return [];
  const named = new Map(inputs.map((attribute) => [wordsIn(attribute), attribute]));
  const shadows: [Attribute, Inference<true>][] = [];
  const add = (shadow: Attribute, confidence: Inference["confidence"], evidence: string, seenIn = shadow) =>
    shadows.push([
      shadow,
      { rule: "overlapping-fields", value: true, confidence, evidence, pointer: schemaOf(seenIn)?.pointer },
    ]);
  for (const [name, attribute] of named) {
    const plain = /_(map|list)$/.test(name) ? named.get(name.replace(/_(map|list)$/, "")) : undefined;
    if (plain) {
      const evidence = `the names "${apiNameOf(plain)}" and "${apiNameOf(attribute)}" suggest two forms of one value`;
      for (const one of [attribute, plain]) add(one, "guess", evidence);
    }
    if (attribute.deprecated === undefined) continue;
    add(attribute, "likely", "it is deprecated, so another field may have taken its place");
    const successor = /\b(?:use|favou?r of|replaced by)\s+(?:the\s+)?[`'"]?(\w+)/i.exec(attribute.doc ?? "")?.[1];
    const twin = successor === undefined ? undefined : named.get(wordsOf(successor));
    if (twin) add(twin, "likely", `the deprecated "${apiNameOf(attribute)}" names it as its successor`, attribute);
  }
  return shadows.filter(([{ is }]) => is.has("Optional") && !is.has("NeverRead"));
}
