import type { ConfiguredApi } from "../../decide/configured.js";
import type { Identifier } from "../../discover/findings.js";
import type { Schema } from "../../load/spec.js";
import { isScalar, kindOf, membersOf, membersWhere, type Side } from "../schemas/shape.js";
import { wordsOf } from "../spelling.js";
import type { ApiObjects } from "./walk.js";

const IDENTIFYING = /^(id|uuid|name|full_name|slug|login|username)$/;
/** An object this small costs no more than a reference to it. */
const SMALL = 5;

/** The objects that the API serves by themselves, and so need not be spelled out where another embeds them. */
export function findApiObjects({ resources, dataSources, otherReads }: ConfiguredApi): ApiObjects {
  const objects = new Map<string, Set<string>>();
  const add = (schema: Schema | undefined, identifiers: readonly Identifier[]) => {
    const members = membersOf(schema);
    if (!schema || members.size <= SMALL) return;
    const keys = identifiers.flatMap(({ returned }) => (returned?.length === 1 ? returned : []));
    const isIdentifying = (side: Side, name: string) =>
      (keys.includes(name) || IDENTIFYING.test(wordsOf(name))) && isScalar(kindOf(side.schema));
    const identifying = [...membersWhere(members, isIdentifying).keys()];
    if (identifying.length === 0) return;
    objects.set(schema.definition, new Set([...(objects.get(schema.definition) ?? []), ...identifying]));
  };
  for (const { finding } of resources) {
    if (finding.kind === "owned") add(finding.read?.response?.schema, finding.identifiers);
  }
  // A resource has the same attributes whichever reads are data sources.
  for (const schema of new Set([...dataSources, ...otherReads].map(({ finding }) => finding.read.response?.schema))) {
    if (membersOf(schema).has("id")) add(schema, []);
  }
  return objects;
}
