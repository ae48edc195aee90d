// `init` names things with no lock, and `generate` with the lock that `init` wrote. Both must come to the same.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { generate, init } from "../../src/index.js";
import { document, list, object, operation, string } from "../model/specs.js";
import { scratchFolder } from "../support/scratch.js";

/** Few words in several spellings, with some that Terraform or tfsmith keeps for itself, so that names collide. */
const name = fc.constantFrom(
  ...["id", "ID", "name", "Name", "name_2", "node", "nodeId", "node_id", "label", "count", "node_count"],
  ...["items", "timeouts", "password", "password_wo", "labels", "effective_labels"],
);
const noun = fc.constantFrom("nodes", "node", "Nodes", "node-pools", "nodePools", "pools", "node_2s", "pools-lists");

const flat = fc.dictionary(name, fc.constant(string), { maxKeys: 3, noNullPrototype: true }).map((all) => object(all));
const field = fc.oneof(
  { weight: 5, arbitrary: fc.constant(string) },
  fc.constant({ type: "object", additionalProperties: string }),
  flat,
  flat.map(list),
);
const fields = fc.dictionary(name, field, { minKeys: 1, maxKeys: 5, noNullPrototype: true });

const collection = fc.record({
  parents: fc.array(fc.tuple(noun, name), { maxLength: 2 }),
  noun,
  keys: fc.array(name, { minLength: 1, maxLength: 2 }),
  queries: fc.uniqueArray(fc.record({ name, required: fc.boolean() }), { maxLength: 2, selector: (one) => one.name }),
  sent: fields,
  returned: fields,
  isEchoed: fc.boolean(),
  /** A field of the request that spells the first key in another way. */
  spelling: fc.constantFrom("none", "same", "upper"),
  lacks: fc.constantFrom("", "", "", "get", "put", "delete"),
  made: fc.constantFrom("post", "post", "put", "never"),
});

function pathsOf({ parents, noun, keys, queries, sent, returned, isEchoed, spelling, lacks, made }) {
  const base = `${parents.map(([parent, key]) => `/${parent}/{${key}}`).join("")}/${noun}`;
  const item = base + keys.map((key) => `/{${key}}`).join("");
  const own = Object.fromEntries(keys.map((key) => [key, string]));
  const key = { same: keys[0], upper: keys[0].replace(/^./, (first) => first.toUpperCase()) }[spelling];
  const [body, read] = [
    object({ ...sent, ...(key && { [key]: string }) }),
    object({ ...own, ...(isEchoed && sent), ...returned }),
  ];
  const parameters = queries.map((query) => ({ ...query, in: "query", schema: string }));
  const create = operation(body, read, { parameters });
  return {
    [base]: { get: operation(undefined, list(read), { parameters }), ...(made === "post" && { post: create }) },
    [item]: {
      get: operation(undefined, read, { parameters }),
      ...(made !== "never" && { put: made === "put" ? create : operation(body, read), delete: operation() }),
      ...(lacks && { [lacks]: undefined }),
    },
  };
}

/** A spec with no resource is refused, so each has this one. */
const PLAIN = { parents: [], noun: "racks", keys: ["id"], queries: [], sent: { size: string }, made: "post" };

test("generate straight after init changes nothing", { timeout: 300_000 }, async () => {
  let toldApart = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(collection, { minLength: 1, maxLength: 12, size: "max" }), async (collections) => {
      const dir = scratchFolder("fixed");
      const spec = join(dir, "spec.json");
      writeFileSync(spec, JSON.stringify(document(Object.assign({}, ...[PLAIN, ...collections].map(pathsOf)))));
      const { model } = await init({ spec, out: dir, name: "shop", yes: true, build: false });
      toldApart += JSON.stringify(model.names).match(/(_\d|_case|_in_query|_by_\w+)"/g)?.length ?? 0;
      expect((await generate({ dir, check: true })).changes).toEqual([]);
      rmSync(dir, { recursive: true });
    }),
    { seed: 16, numRuns: 25, endOnFailure: true },
  );
  expect(toldApart).toBeGreaterThan(100);
});
