import { asMapping, isMapping, type Mapping } from "./json.js";

/** Keys whose members have names that the author chose, so that `example` or `x-id` there is no keyword. */
const namedMembers = new Set([
  ...["properties", "patternProperties", "schemas", "definitions", "$defs", "parameters", "responses", "headers"],
  ...["requestBodies", "securitySchemes", "securityDefinitions", "pathItems", "mediaTypes"],
]);

/** Keys whose values are data or prose. A `$ref` in them is never followed. */
const unreadKeys = new Set(["example", "examples", "default", "enum", "const", "description", "tags", "info", "links"]);

/** A place where a reference is written: `holder[key]`. */
export interface Reference {
  holder: Mapping;
  key: string;
}

/** The `$ref`s and discriminator mappings under a value. Objects in `seen` are passed over, and added to it. */
export function findReferences(root: unknown, seen: Set<unknown>): Reference[] {
  const found: Reference[] = [];
  const visit = (value: unknown, hasNames: boolean): void => {
    if (typeof value !== "object" || value === null || seen.has(value)) return;
    seen.add(value);
    if (isMapping(value) && typeof value.$ref === "string") found.push({ holder: value, key: "$ref" });
    for (const key of Object.keys(value)) {
      const each = (value as Mapping)[key];
      if (typeof each !== "object") continue;
      if (hasNames) visit(each, false);
      else if (key === "discriminator") found.push(...mappedReferences(asMapping(each)));
      else if (!isUnread(key)) visit(each, namedMembers.has(key));
    }
  };
  visit(root, false);
  return found;
}

function isUnread(key: string): boolean {
  return unreadKeys.has(key) || (key.startsWith("x-") && key !== "x-ms-paths");
}

/** A mapping's value is a reference, or else a component's name. */
function mappedReferences(discriminator: Mapping): Reference[] {
  const mapping = asMapping(discriminator.mapping);
  return [
    ...Object.keys(mapping).map((key) => ({ holder: mapping, key })),
    { holder: discriminator, key: "defaultMapping" },
  ].filter(({ holder, key }) => typeof holder[key] === "string" && /[#/]|\.(json|ya?ml)$/.test(holder[key]));
}
