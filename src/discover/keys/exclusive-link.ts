// A link of which a parent has one at most: `assign` with `unassign`. The parent shows it in its own fields.
import type { Operation, Schema } from "../../load/spec.js";
import { stem, words } from "../../vocabulary/words.js";
import { objectSentBy, type Placed } from "../bodies/envelopes.js";
import { fieldList, fieldNamed, fieldsOf, hasFields, isScalar, responseOf, schemaAt } from "../bodies/fields.js";
import { objectShownBy } from "../bodies/returned.js";
import { dotted } from "../decisions.js";
import type { Place, StepOutline } from "../findings.js";
import { endsInParameter, nounOf, segmentsOf, startsWith } from "../routes.js";
import type { AddressPart } from "./evidence.js";
import { isGeneric, isIdLike } from "./keys.js";

export interface ExclusiveLink {
  parent: Placed;
  /** What the create sends to name the other end. `stated` is where the parent shows it. */
  ends: AddressPart[];
}

/** The link that `create` makes, if `read` is its parent's, shows it, and `remove` is not told which link it undoes. */
export function exclusiveLinkOf(create: Operation, read: StepOutline, remove: Operation): ExclusiveLink | undefined {
  const above = segmentsOf(read.operation);
  const isBelow = (call: Operation) => startsWith(segmentsOf(call), above) && !endsInParameter(segmentsOf(call));
  if (!endsInParameter(above) || !isBelow(create) || !isBelow(remove)) return undefined;
  if (remove.parameters.some((one) => one.in === "query" && one.required && !one.schema.enum)) return undefined;

  const shown = objectShownBy(read.operation, create);
  const place = read.unwrap ?? shown?.place ?? [];
  const schema = schemaAt(responseOf(read.operation), place);
  const sent = objectSentBy(create)?.schema;
  if (!schema || !sent || !hasFields(schema)) return undefined;

  const ends = endsOf(sent, schema, read.match).map(
    ([name, stated]): AddressPart => ({
      name,
      noun: nounOf(segmentsOf(create)),
      schema: fieldsOf(sent).get(name) as Schema,
      description: fieldsOf(sent).get(name)?.description,
      spansSegments: false,
      uses: new Map(),
      stands: "key",
      sent: [name],
      stated,
    }),
  );
  const removed = objectSentBy(remove)?.schema;
  const isTold =
    removed && (removed.items || removed.required.size > 0 || ends.some(({ name }) => fieldNamed(removed, name)));
  const why = read.unwrap ? undefined : shown?.why;
  return ends.length > 0 && !isTold ? { parent: { place, schema, why }, ends } : undefined;
}

/** Each field that names the other end, with its place in the parent. */
function endsOf(sent: Schema, parent: Schema, match: string[] | undefined): [string, Place][] {
  const fields = fieldList(sent).filter(({ schema }) => isScalar(schema) && schema.type !== "boolean");
  const required = fields.filter(({ name }) => sent.required.has(name));
  const ids = fields.filter(({ name }) => isIdLike(name));
  const named = [required, ids, fields].find((some) => some.length > 0) ?? [];
  // Of optional fields, any one may be the end.
  if (required.length === 0 && named.length > 1) return [];
  const [only, second] = named;
  if (only && !second && match?.length === 1) {
    const place = (match[0] ?? "").split(".");
    return schemaAt(parent, place) ? [[only.name, place]] : [];
  }
  const ends = named.flatMap(({ name, schema }): [string, Place][] => {
    const place = placeIn(parent, name, schema);
    return place && (!match || match.includes(dotted(place))) ? [[name, place]] : [];
  });
  // A type alone names nothing, and an id that the parent does not show may be what tells two links apart.
  const isShown = ({ name }: { name: string }) => ends.some(([end]) => end === name);
  const names = ends.some(([name]) => !fieldsOf(sent).get(name)?.enum);
  return names && named.filter(({ name }) => isIdLike(name)).every(isShown) ? ends : [];
}

/** `server_id` is shown as `server_id`, `server` or `server.id`. The parent's own `id` or `name` is no link. */
function placeIn(parent: Schema, name: string, sent: Schema): Place | undefined {
  if (isGeneric(name)) return undefined;
  const last = words(name).at(-1) ?? "";
  const subject = isGeneric(last) ? words(name).slice(0, -1).join("_") : name;
  const field = [name, subject, `${name}_id`].map((one) => fieldNamed(parent, one)).find(Boolean);
  const shown = fieldsOf(parent).get(field ?? "");
  if (field === undefined || !shown) return undefined;
  if (isScalar(shown)) {
    const isSame = stem(field) === stem(name) || (shown.type === "integer" && sent.type === "integer");
    return isSame && shown.type !== "boolean" ? [field] : undefined;
  }
  // Text that says no more could be the embedded object's id or its name.
  const key = fieldNamed(shown, subject === name ? (sent.type === "integer" ? "id" : "") : last);
  return key === undefined ? undefined : [field, key];
}
