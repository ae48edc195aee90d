// A release of lock format 1 has no digests of its operations. The project's spec can give them, if it is evidently
// the one that was released: the files are still those of the release, and the mock among them describes that spec.

import { isDeepStrictEqual } from "node:util";
import { responseOf } from "../discover/bodies/fields.js";
import { operationDigests } from "../load/digest.js";
import { asMapping } from "../load/json.js";
import type { Spec } from "../load/spec.js";
import { type MockSchema, schemaWriter } from "../render/mock/schemas.js";
import { InputError } from "../shared/errors.js";
import { digestOfLocked, type Lock, readProjectFile } from "../write/index.js";
import { hashOf } from "../write/project-files.js";
import { BETA_FOLDER } from "./beta.js";

const MOCK_SPEC = "internal/provider/testdata/spec.json";

interface MockSpec {
  operations: MockOperation[];
  schemas: Record<string, MockSchema>;
}

interface MockOperation {
  id: string;
  parameters: { name: string; in: string; required?: boolean; schema: MockSchema }[];
  bodies?: Record<string, MockSchema>;
  response?: MockSchema;
}

/** The lock, with the digests if they can be had. `recordedSpec` loads the spec that `tfsmith.yaml` names. */
export async function withDigests(dir: string, lock: Lock, recordedSpec: () => Promise<Spec>, beta?: Spec) {
  const { release } = lock;
  if (lock.format !== 1 || !release || digestOfLocked(dir, lock) !== release.digest) return lock;
  const digests = (spec: Spec | undefined, path: string) => {
    const content = readProjectFile(dir, path);
    const isWitness = content && hashOf(content) === lock.files.get(path);
    return spec && isWitness && describes(JSON.parse(String(content)), spec) ? operationDigests(spec) : undefined;
  };
  const spec = await recordedSpec().catch((error) => {
    // A spec that has gone may be the very reason why this run was given another.
    if (error instanceof InputError) return undefined;
    throw error;
  });
  const [operations, betaOperations] = [digests(spec, MOCK_SPEC), digests(beta, `${BETA_FOLDER}/${MOCK_SPEC}`)];
  // Without digests of its own, the beta provider would be judged by those of the other spec.
  return operations && (betaOperations || !beta)
    ? { ...lock, release: { ...release, operations, betaOperations } }
    : lock;
}

/** Whether each of the mock's operations takes and returns what the spec says. */
function describes(mock: MockSpec, spec: Spec): boolean {
  const writer = schemaWriter();
  const operations = new Map(spec.operations.map((operation) => [operation.id, operation]));
  const ours = mock.operations.map(({ id }) => {
    const operation = operations.get(id);
    if (!operation) return undefined;
    const response = responseOf(operation);
    const bodies = (operation.body?.contents ?? []).map(({ mediaType, encoding, schema }) => [
      mediaType.includes("*") ? "*/*" : mediaType.replace(/\s*;.*/, "").toLowerCase(),
      encoding === "other" || schema.format === "binary" ? {} : writer.write(schema),
    ]);
    return partsOf({
      id,
      parameters: operation.parameters.map((one) => ({ ...one, schema: writer.write(one.schema) })),
      bodies: Object.fromEntries(bodies),
      response: response && writer.write(response),
    });
  });
  const written = JSON.parse(JSON.stringify({ operations: ours, schemas: Object.fromEntries(writer.finish()) }));
  return isAlike([mock.operations.map(partsOf), written.operations], [mock.schemas, written.schemas]);
}

function partsOf({ parameters, bodies = {}, response }: MockOperation) {
  return [parameters.map((one) => [one.name, one.in, Boolean(one.required), one.schema]), bodies, response ?? null];
}

/** Compares two values in which `ref` names a schema. Each side has its own names, and its schemas may form circles. */
function isAlike(roots: [unknown, unknown], schemas: [MockSpec["schemas"], MockSpec["schemas"]]): boolean {
  const pairs = [roots];
  const seen = new Set<string>();
  const refOf = (value: unknown) => (typeof asMapping(value).ref === "string" ? String(asMapping(value).ref) : "");
  for (const pair of pairs) {
    const [ours, theirs] = pair;
    if (refOf(ours) || refOf(theirs)) {
      const id = JSON.stringify(pair);
      const follow = (side: 0 | 1) => {
        const { ref: _, ...beside } = asMapping(pair[side]);
        return { ...beside, ...schemas[side][refOf(pair[side])] };
      };
      if (!seen.has(id)) pairs.push([follow(0), follow(1)]);
      seen.add(id);
    } else if (ours && theirs && typeof ours === "object" && typeof theirs === "object") {
      const keys = comparedKeys(ours);
      if (!isDeepStrictEqual(keys, comparedKeys(theirs))) return false;
      for (const key of keys) pairs.push([Object(ours)[key], Object(theirs)[key]]);
    } else if (ours !== theirs) return false;
  }
  return true;
}

/** Patterns and enums prove nothing: the mock has them as tfsmith read them, a discriminator's values among them. */
function comparedKeys(value: object): string[] {
  const isReading = (key: string, inner: unknown) =>
    key === "enum" ? Array.isArray(inner) : key === "pattern" && typeof inner === "string";
  return Object.entries(value)
    .flatMap(([key, inner]) => (isReading(key, inner) ? [] : key))
    .sort();
}
