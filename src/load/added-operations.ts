// Operations that the API has and its spec lacks, made from those that the spec has.
import { compareText } from "../shared/order.js";
import { blankSchema } from "./blank-schema.js";
import { sourcesOf } from "./source.js";
import type { Operation, Parameter, Schema, Spec } from "./spec.js";

export interface AddedOperation {
  /** `METHOD /path`. */
  id: string;
  /** It gives all that is not stated: parameters outside the path, bodies, responses and security. */
  like: Operation;
  takes?: NamedSchema;
  returns?: NamedSchema;
}

export interface NamedSchema {
  schema: Schema;
  /** An operation that uses it. */
  user: Operation;
}

/** The schemas with a name that are a whole body, or lie directly in one. */
export function namedSchemas({ operations }: Spec): Map<string, NamedSchema> {
  const named = new Map<string, NamedSchema>();
  for (const user of operations) {
    const contents = [user.body?.contents[0], ...user.responses.map(({ content }) => content)];
    const roots = contents.flatMap((content) => content?.schema ?? []);
    for (const one of [...roots, ...roots.flatMap(({ properties }) => [...properties.values()])]) {
      const schema = one.items ?? one;
      if (schema.name !== undefined && !named.has(schema.name)) named.set(schema.name, { schema, user });
    }
  }
  return named;
}

export function withOperations(spec: Spec, added: readonly AddedOperation[]): Spec {
  const operations = [...spec.operations, ...added.map(operationOf)].sort(
    (a, b) => compareText(a.path, b.path) || compareText(a.method, b.method) || compareText(a.id, b.id),
  );
  const larger = { ...spec, operations };
  const sources = sourcesOf.get(spec);
  if (sources) sourcesOf.set(larger, sources);
  return larger;
}

function operationOf({ id, like, takes, returns }: AddedOperation): Operation {
  const [method = "", path = ""] = id.split(/ (.*)/s);
  const json = ({ schema }: NamedSchema) => ({ mediaType: "application/json", encoding: "json", schema }) as const;
  const inPath = [...path.matchAll(/\{([^{}]+)\}/g)].map(([, name = ""]) => pathParameter(name, like));
  const success = returns && { status: "200", content: json(returns), headers: [], extensions: {} };
  return {
    ...like,
    id,
    method,
    path,
    // These speak of the other operation's object.
    operationId: undefined,
    summary: undefined,
    description: undefined,
    parameters: [...inPath, ...like.parameters.filter((one) => one.in !== "path")],
    body: takes ? { required: true, contents: [json(takes)] } : like.method === method ? like.body : undefined,
    responses: success ? [success, ...like.responses.filter(({ status }) => !status.startsWith("2"))] : like.responses,
    madeFrom: [like, takes?.user, returns?.user].flatMap((one) => one?.id ?? []),
  };
}

function pathParameter(name: string, { pointer }: Operation): Parameter {
  const schema: Schema = { ...blankSchema(pointer, `${pointer}/{${name}}`), type: "string" };
  return { name, in: "path", required: true, deprecated: false, schema, extensions: {} };
}
