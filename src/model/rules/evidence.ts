// The two things that most rules go by: a field's name, and its description.
import type { Schema } from "../../load/spec.js";
import type { Inference } from "../../shared/decision.js";
import type { Attribute } from "../provider-model.js";
import { collapsed, wordsOf } from "../spelling.js";

/** The part of an inference that does not depend on the rule. */
export type Evidence = Pick<Inference, "confidence" | "evidence" | "pointer">;

/** `what` ends the sentence 'the name "updated_at" suggests …'. */
export function byName(name: string, what: string, schema: Schema | undefined): Evidence {
  return { confidence: "guess", evidence: `the name "${name}" suggests ${what}`, pointer: schema?.pointer };
}

/** Quotes the words of a description that match, if any do. */
export function byDescription(sign: RegExp, schema: Schema | undefined, text = proseOf(schema)): Evidence | undefined {
  const words = sign.exec(text)?.[0];
  return words === undefined ? undefined : quoting(words, schema);
}

export function quoting(words: string, schema: Schema | undefined): Evidence {
  const quoted = collapsed(words).replace(/^[.( ]+|\.$/g, "");
  const verb = quoted.includes(" ") ? "says" : "mentions";
  return { confidence: "likely", evidence: `its description ${verb} "${quoted}"`, pointer: schema?.pointer };
}

export function proseOf(schema: Schema | undefined): string {
  return collapsed(schema?.description?.slice(0, 2000) ?? "");
}

export const sentencesOf = (schema: Schema): string[] => proseOf(schema).split(/(?<=\.)(?<!\b(?:e\.g|i\.e)\.) /);

/** An attribute's own name in the API. */
export const apiNameOf = ({ path }: Attribute): string => path.at(-1) ?? "";

export const wordsIn = (attribute: Attribute): string => wordsOf(apiNameOf(attribute));

export const schemaOf = ({ schemas }: Attribute): Schema | undefined =>
  schemas.create ?? schemas.update ?? schemas.read ?? schemas.parameter;
