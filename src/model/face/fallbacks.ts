// A key that an earlier provider let a configuration leave out.
import type { Inference } from "../../shared/decision.js";
import { infer } from "../decisions.js";
import type { Attribute, Resource } from "../provider-model.js";
import { quoting } from "../rules/evidence.js";
import { statedOf } from "./blocks.js";

const STANDS_FOR =
  /\b(?:empty|omitted|unset)\b[^.]*? (?:is equivalent to|means|defaults to) (?:the )?["'`]([\w.-]+)["'`]/i;

/** Makes optional each key that is stated to be so, if it has a default or an earlier state to fall back on. */
export function allowFallbacks(resource: Resource): void {
  const settingsOf = statedOf(resource.decisions);
  for (const key of resource.attributes.filter(({ name, is }) => resource.keys.includes(name) && is.has("Required"))) {
    const { required, default: stated } = settingsOf(key);
    if (required !== false || (stated === undefined && resource.face?.schemaVersion === undefined)) continue;
    key.default = infer(resource, key.id, "default", emptyKey(key)) ?? stated;
    const [holder, field] = key.givenAt?.split(".") ?? [];
    const standIn = resource.attributes
      .find(({ name }) => name === holder)
      ?.attributes.find((one) => one.name === field);
    for (const one of standIn ? [key, standIn] : [key]) {
      one.is.delete("Required");
      one.is.add("Optional").add("Fallback");
      one.default = key.default;
    }
  }
}

/** It is used for new objects alone, and the plan shows it. */
function emptyKey({ schemas: { create, parameter } }: Attribute): Inference<string> | undefined {
  for (const schema of [create, parameter]) {
    const [words, value] = STANDS_FOR.exec(schema?.description ?? "") ?? [];
    if (schema && words && value) return { rule: "empty-key", value, ...quoting(words, schema) };
  }
  return undefined;
}
