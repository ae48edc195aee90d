// An input that is read back as an object would hide the rest of that object, so an output beside it has the whole.
import { infer } from "../decisions.js";
import type { Attribute } from "../provider-model.js";
import type { Field } from "../schemas/fields.js";
import { elementOf, isScalar, kindOf, membersOf } from "../schemas/shape.js";
import { spellingOf, wordsOf } from "../spelling.js";
import { descend, isInput } from "../tree.js";
import type { Walk } from "./walk.js";

const LINK = /^(url|uri|self|href|links)$/;
const ONLY_NAMES =
  /(^|_)(id|uuid|guid|gid|uid|name|slug|key|login|username|type|label|display|summary|value|enabled|url)$/;

/** The output for what a response has in the place of an input, if that tells more than the input does. */
export function detailsOf(walk: Walk, input: Attribute, field: Field, siblings: readonly Field[]): Field | undefined {
  const { name, read } = field;
  if (!read || read.schema.deprecated || !isInput(input) || input.is.has("Sensitive") || walk.jsonApi) return undefined;
  const value = input.elem ?? input;
  const written = value.schemas.create ?? value.schemas.update;
  if (!written || !(value.pick || (isScalar(kindOf(written)) && input.is.has("NeverRead")))) return undefined;
  const embedded = kindOf(read.schema) === "list" ? elementOf(read.schema) : read.schema;
  const fields = [...membersOf(embedded).keys()].map(wordsOf);
  // An object that the API serves by itself is looked up there.
  const isServed = walk.apiObjects.has(embedded.definition) || fields.some((one) => LINK.test(one));
  if (isServed || fields.every((one) => ONLY_NAMES.test(one))) return undefined;

  const shownAs = read.place.at(-1) ?? name;
  const own = spellingOf(shownAs) === spellingOf(name) ? `${name}_details` : shownAs;
  if (siblings.some((other) => spellingOf(other.name) === spellingOf(own))) return undefined;
  return { name: own, read };
}

/** Records why the output is there, and that it moves with its input. */
export function noteDetails(walk: Walk, output: Attribute, input: Attribute): void {
  infer(walk, output.id, "exclude", {
    rule: "object-behind-input",
    value: false,
    confidence: "likely",
    evidence: `a response has an object in the place of "${input.path.at(-1)}", with more fields than the request has`,
    pointer: output.schemas.read?.pointer,
  });
  walk.details.set(output, input);
}

/** Has each such output planned as unknown when its input changes, now that the attributes have names. */
export function linkDetails(walk: Walk, roots: readonly Attribute[]): void {
  for (const [output, input] of walk.details) {
    const root = roots.find((one) => descend([one]).includes(input));
    if (root && !root.is.has("CreateOnly") && !output.is.has("Volatile")) output.changesWith ??= [root.name];
  }
}
