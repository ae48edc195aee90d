// The parts of a call that no setting states: how its request is made, and which attributes it carries.
import type { Attribute, Call, DeclaredResource, Param } from "../model/provider-model.js";
import { isSent } from "../model/resources/bodies.js";
import type { Purpose } from "../model/resources/calls.js";
import { keepsOwn, type Since } from "./since.js";

export const callsOf = ({ create, read, update, delete: remove }: DeclaredResource): Call[] =>
  [...create, read, ...update, remove].filter((call) => call !== undefined);

const isLike = (one: Param) => (other: Param) => one.in === other.in && one.name === other.name;

/** The call with the released media type, conditions and retry key. */
export function withReleasedRequest(
  since: Since,
  released: readonly Attribute[],
  purpose: Purpose,
  was: Call | undefined,
  now: Call,
): Call {
  if (!was || !since.isUnchanged(now.operation)) return now;
  const stays = (setting: string, of: (call: Call) => unknown) =>
    keepsOwn(since, `${purpose}.${setting}`, of(was) ?? false, of(now) ?? false);
  const isForm = ({ body }: Call) => body === "FormBody";
  // Whether it sends a patch is a setting, and has been settled.
  const hasSameBody = was.body && now.body && (was.body === now.body || isForm(was) || isForm(now));
  const mediaTypeOf = ({ body, contentType }: Call) => contentType ?? body;
  const gainsBareBody = purpose === "delete" && !was.body && now.only?.length === 0;
  // Nothing in the spec says that the server reads JSON there, or that the field is what the parameter asks for.
  const fields = now.fields?.filter(
    ({ name, style }) => style !== "Stringified" || was.fields?.some((one) => one.name === name && one.style === style),
  );
  const params = now.params.map((param) => {
    const isField = param.default !== undefined && released.some(({ name }) => name === param.from);
    return (isField && was.params.find((one) => isLike(param)(one) && one.from === undefined)) || param;
  });
  const namesIn = (all: Param[] = []) => all.map(({ name, from }) => from ?? name);
  const constantsIn = (all: Param[]) => namesIn(all.filter(({ from }) => from === undefined));
  return {
    ...now,
    ...(keepsOwn(since, `${purpose}.encoding`, namesIn(fields), namesIn(now.fields), true) && {
      fields: fields?.length ? fields : undefined,
    }),
    ...(keepsOwn(since, `${purpose}.defaults`, constantsIn(params), constantsIn(now.params), true) && { params }),
    ...(gainsBareBody &&
      stays("content_type", mediaTypeOf) && { body: undefined, contentType: undefined, only: undefined }),
    ...(hasSameBody && stays("content_type", mediaTypeOf) && { body: was.body, contentType: was.contentType }),
    ...(stays("if_match", (one) => one.ifMatch) && { ifMatch: was.ifMatch, needsIfMatch: was.needsIfMatch }),
    ...(stays("idempotency_key", (one) => one.idempotencyKey?.name) && { idempotencyKey: was.idempotencyKey }),
    // To learn that a create may find an existing object ends a harm, so only to forget it is held back.
    ...(was.existed && stays("existed", (one) => one.existed) && { existed: was.existed }),
  };
}

/** The root attributes once the release's have been kept. */
export interface Roots {
  attributes: readonly Attribute[];
  /** The names of those that are there, or absent, or in the calls that they are in, only because of the release. */
  moved: ReadonlySet<string>;
  /** Whether the release is right about the others too. */
  isSame: boolean;
}

/** The kept settings that say whether an attribute is in a call. */
const MOVING = ["exclude", "type", "output", "update", "update_as", "url_only", "create_option"];

export function rootsOf({ kept, isSame }: Since, attributes: readonly Attribute[], fresh: readonly Attribute[]): Roots {
  const ids = new Set(kept.filter(({ setting }) => MOVING.includes(setting)).map(({ attribute }) => attribute));
  const moved = new Set([...attributes, ...fresh].filter(({ id }) => ids.has(id)).map(({ name }) => name));
  return { attributes, moved, isSame };
}

/** The call, carrying the attributes that were moved just as it did in the release. */
export function withReleasedFields(roots: Roots, purpose: Purpose, was: Call | undefined, now: Call): Call {
  const { attributes, moved, isSame } = roots;
  if (moved.size === 0) return now;
  const params = paramsOf(roots, was?.params ?? [], now.params);
  if (!now.body || !(now.only ?? was?.only) || (was?.body && was.only?.length === 0 && !now.only?.length))
    return { ...now, params };

  const carried = attributes.filter((attribute) => {
    const { only } = was && (moved.has(attribute.name) || (isSame && !now.only)) ? was : now;
    return only?.includes(attribute.name) ?? isSent(attribute, purpose);
  });
  // An empty list would read as no limit at all.
  if (carried.length === 0 && purpose !== "update") return { ...now, params, body: undefined, only: undefined };
  return { ...now, params, only: carried.map(({ name }) => name) };
}

/** A parameter that a moved attribute fills, or would fill, gets its value from where it did in the release. */
function paramsOf({ attributes, moved }: Roots, was: readonly Param[], now: readonly Param[]): Param[] {
  const hasValue = ({ from }: Param) => from === undefined || attributes.some(({ name }) => name === from);
  const isMoved = ({ from }: Param) => from !== undefined && moved.has(from);
  const released = was.filter((one) => hasValue(one) && (isMoved(one) || now.filter(isLike(one)).some(isMoved)));
  return [
    ...now.map((one) => released.find(isLike(one)) ?? one).filter(hasValue),
    ...released.filter((one) => !now.some(isLike(one))),
  ];
}
