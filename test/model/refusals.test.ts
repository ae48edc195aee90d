// The changes that fail a plan, where they would otherwise replace the object.
import { expect, test } from "vitest";
import { boolean, crud, documentOf, integer, list, object, string } from "../discover/api.js";
import { modelOf } from "./specs.js";

const pool = object({ type: string, count: integer });
const INPUTS = {
  name: string,
  region: string,
  backups_enabled: boolean,
  node_pools: list(pool),
  address_pools: list(object({ range: string })),
};
const shown = object({ id: string, ...INPUTS });
const SPEC = documentOf({
  ...crud("/clusters", "id", shown, object(INPUTS)),
  "PATCH /clusters/{id}": { takes: object({ name: string }), gives: shown },
  "POST /clusters/{id}/backups/enable": {},
  "POST /clusters/{id}/backups/cancel": { description: "Deletes all of its backups." },
  ...crud("/clusters/{cluster_id}/pools", "id", object({ id: string, ...pool.properties }), pool),
});

const refusedIn = ({ resources }) => resources[0].attributes.filter(({ is }) => is.has("NoReplace"));
const cluster = (settings) => ({ resources: { cluster: settings } });

test.each([
  [{}, ["backups_enabled", "node_pools"]],
  [{ only: ["cluster"] }, ["backups_enabled", "node_pools"]],
  [cluster({ field_updates: { "POST /clusters/{id}/backups/cancel": false } }), ["backups_enabled", "node_pools"]],
  [cluster({ field_updates: { "POST /clusters/{id}/backups/cancel": true } }), ["node_pools"]],
  [cluster({ fields: { node_pools: { immutable: true } } }), ["backups_enabled"]],
  [
    cluster({ fields: { node_pools: { on_change: "replace" }, region: { on_change: "refuse" } } }),
    ["backups_enabled", "region"],
  ],
  [cluster({ immutable: true }), []],
])("with %j, a replacement is refused for %j", (settings, names) => {
  expect(
    refusedIn(modelOf(SPEC, settings))
      .map(({ name }) => name)
      .sort(),
  ).toEqual(names);
});

test("the attribute's description names the other way", () => {
  const docs = refusedIn(modelOf(SPEC))
    .map(({ doc }) => doc)
    .join();
  expect(docs).toContain("`POST /clusters/{id}/backups/cancel`, which the provider does not call");
  expect(docs).toMatch(/managed with `\w+_cluster_pool`/);
});
