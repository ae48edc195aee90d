import type { Extensions, Schema, Spec } from "../../load/spec.js";
import { SECRET_MARKS } from "../../vocabulary/secrets.js";
import { FIELD_EXTENSIONS, MARKER_SETTINGS, markersOf } from "./fields.js";
import { RESOURCE_EXTENSIONS } from "./foreign-resources.js";
import { OWN_PREFIX } from "./own.js";
import { BEARER_EXTENSION } from "./provider.js";

/** Those that the other stages read. */
const READ_ELSEWHERE = [
  ...SECRET_MARKS,
  "x-nullable",
  "x-discriminator-value",
  "x-ms-discriminator-value",
  "x-ms-paths",
  "x-multi-segment",
  "x-ms-skip-url-encoding",
];

const UNDERSTOOD = new Set([...FIELD_EXTENSIONS.keys(), ...RESOURCE_EXTENSIONS, BEARER_EXTENSION, ...READ_ELSEWHERE]);

/** The extensions and description markers that the spec's operations carry, by whether they have a meaning here. */
export function reviewExtensions(spec: Spec): { used: string[]; unused: string[] } {
  const used = new Set<string>();
  const unused = new Set<string>();
  const note = (extensions: Extensions, takesOwn: boolean) => {
    for (const key of Object.keys(extensions)) {
      (UNDERSTOOD.has(key) || (takesOwn && key.startsWith(OWN_PREFIX)) ? used : unused).add(key);
    }
  };

  note(spec.extensions, true);
  for (const scheme of spec.securitySchemes) note(scheme.extensions, false);
  const pending: (Schema | undefined)[] = [];
  for (const { extensions, parameters, body, responses } of spec.operations) {
    note(extensions, true);
    for (const part of [...parameters, ...responses]) note(part.extensions, false);
    for (const part of [...parameters, ...(body?.contents ?? [])]) pending.push(part.schema);
    for (const response of responses) pending.push(response.content?.schema);
  }

  const entered = new Set<string>();
  while (pending.length > 0) {
    const schema = pending.pop();
    if (!schema) continue;
    note(schema.extensions, true);
    for (const marker of markersOf(schema)) if (MARKER_SETTINGS.has(marker)) used.add(marker);
    if (entered.has(schema.definition)) continue;
    entered.add(schema.definition);
    pending.push(
      ...schema.properties.values(),
      schema.items,
      schema.values,
      ...schema.variants.map((one) => one.schema),
    );
  }
  return { used: [...used].sort(), unused: [...unused].filter((key) => !used.has(key)).sort() };
}
