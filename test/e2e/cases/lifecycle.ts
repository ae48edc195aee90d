// Runs many cases through one configuration, so that each command checks them all, and then judges them one by one.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { type Cli, type Json, type Provider, startFakeApi, Workspace } from "../../support/index.js";
import { clone } from "../../support/json.js";
import { describeOutcome, type Outcome } from "../../support/outcome.js";
import { type Case, pathOf, tableOf } from "./case.js";

const typeOf = (provider: Provider, one: Case) => `${provider.name}_${one.settings?.name ?? one.name}`;
const block = (type: string, name: string, hcl: string) => `resource "${type}" "${name}" {\n${hcl}\n}\n`;
const about = (diagnostics: Outcome["errors"], address: string) =>
  diagnostics.filter((one) => one.address === address).map((one) => one.text);

async function runLifecycle(cli: Cli, provider: Provider, cases: Case[]) {
  const server = await startFakeApi(tableOf(cases));
  try {
    const workspace = new Workspace(cli, provider, { endpoint: server.url });
    const stored = () => new Map(cases.map(({ name }) => [name, clone(server.objects(name).all())]));
    const rounds = [];
    let config = "";
    for (let round = 0; cases.some(({ changes }) => changes[round]); round++) {
      for (const { name, changes } of cases) {
        for (const object of server.objects(name).all()) changes[round]?.drift?.(object);
      }
      config = cases
        .map((one) => block(typeOf(provider, one), "it", (one.changes[round] ?? one.changes.at(-1)).hcl))
        .join("");
      const plan = cases.some(({ changes }) => changes[round]?.planned) ? await workspace.plan(config) : undefined;
      server.clearRequests();
      const applied = await workspace.apply(config, { fails: "maybe" });
      // What fails before anything is applied would leave every test puzzled.
      if (applied.exitCode !== 0 && server.writes().length === 0) throw new Error(describeOutcome(applied));
      const seen = { plan, applied, requests: server.requests(), stored: stored(), instances: workspace.instances() };
      rounds.push({ ...seen, replanned: await workspace.plan() });
    }

    const ids = cases.flatMap((one) =>
      server
        .objects(one.name)
        .all()
        .map((object) => [`${typeOf(provider, one)}.it`, one.importId?.(object) ?? String(object.id)]),
    );
    const imported = await workspace.fresh().importBlocks(Object.fromEntries(ids)).plan(config);
    const destroyed = await workspace.destroy({ fails: "maybe" });
    return { rounds, imported, destroyed, left: stored() };
  } finally {
    await server.close();
  }
}

/** Create, empty plan, each update with an empty plan after it, import and destroy: one test for each case. */
export function describeLifecycle(cli: Cli, provider: () => Provider, cases: Case[]): void {
  describe(`the lifecycle on ${cli}`, () => {
    let run: Awaited<ReturnType<typeof runLifecycle>>;
    beforeAll(async () => {
      run = await runLifecycle(cli, provider(), cases);
    });

    test.each(cases.map((one) => [one.title, one] as const))("%s", async (_, one) => {
      const address = `${typeOf(provider(), one)}.it`;
      for (const [round, change] of one.changes.entries()) {
        const { plan, applied, requests, stored, instances, replanned } = run.rounds[round];
        const when = `${one.name}, change ${round + 1}`;
        const warnings = about(applied.warnings, address);
        expect(about(applied.errors, address), when).toEqual(change.error ? [expect.stringMatching(change.error)] : []);
        if (change.warning) expect(warnings.join("\n"), when).toMatch(change.warning);
        else expect(warnings, when).toEqual([]);
        expect(applied.actions[address] ?? "none", when).toBe(change.action ?? (round === 0 ? "create" : "update"));

        const objects = stored.get(one.name).map(({ id: _id, ...fields }) => fields);
        expect(objects, when).toEqual([change.stored ?? expect.anything()]);
        const state = instances[address].attributes;
        expect(state, when).toMatchObject(change.state ?? {});
        if (change.check) {
          const own = requests.filter(({ path }) => `${path}/`.startsWith(`${pathOf(one)}/`));
          const writes = own.filter(({ method }) => method !== "GET");
          change.check({ requests: own, writes, state });
        }
        if (change.planned) expect(await plan.change(address), when).toMatchObject(change.planned);
        if (replanned.actions[address] !== change.leaves)
          expect.fail(`${when} leaves ${JSON.stringify(await replanned.change(address))}`);
      }

      const action = run.imported.actions[address];
      const shown = action === "import" ? "" : JSON.stringify(await run.imported.change(address));
      expect(action, `the import plans ${shown}`).toBe(one.importUpdates ? "update" : "import");
      expect(about(run.destroyed.errors, address)).toEqual([]);
      expect(run.left.get(one.name)).toEqual([]);
    });
  });
}

/** What each case refuses or warns about, and what its schema and its page say. */
export function describeDeclarations(cli: Cli, provider: () => Provider, cases: Case[]): void {
  const attempts = cases.flatMap((one) => [
    ...(one.refused ?? []).map(([hcl, message]) => ({ one, hcl, message, severity: "error" })),
    ...(one.warned ?? []).map(([hcl, message]) => ({ one, hcl, message, severity: "warning" })),
  ]);

  describe(`the declarations on ${cli}`, () => {
    let outcome: Outcome;
    let schemas: Json;
    beforeAll(async () => {
      const server = await startFakeApi({});
      const workspace = new Workspace(cli, provider(), { endpoint: server.url });
      try {
        schemas = (await workspace.schema()).resource_schemas;
        for (const [index, { one, hcl }] of attempts.entries()) {
          workspace.write(block(typeOf(provider(), one), `attempt_${index}`, hcl), `${index}.tf`);
        }
        outcome = await workspace.plan(undefined, { fails: "maybe" });
      } finally {
        await server.close();
      }
    });

    for (const [index, { one, hcl, message, severity }] of attempts.entries()) {
      test(`${one.name} gives ${severity === "error" ? "an error" : "a warning"} for ${hcl.replaceAll("\n", ", ")}`, () => {
        const said = outcome.messages
          .map(({ diagnostic }) => diagnostic)
          .filter((diagnostic) => diagnostic?.range?.filename === `${index}.tf`)
          .map((diagnostic) => [diagnostic.severity, `${diagnostic.summary}: ${diagnostic.detail}`]);
        expect(said, said.length > 0 ? "" : describeOutcome(outcome)).toEqual([
          [severity, expect.stringMatching(message)],
        ]);
      });
    }

    for (const one of cases.filter(({ schema }) => schema)) {
      test(`the schema of ${one.name}`, () => {
        const { attributes } = schemas[typeOf(provider(), one)].block;
        for (const [name, wanted] of Object.entries(one.schema)) {
          const defaults = { required: false, optional: false, computed: false, sensitive: false, deprecated: false };
          if (wanted === undefined) expect(attributes).not.toHaveProperty(name);
          else expect(attributes[name] && { ...defaults, ...attributes[name] }, name).toMatchObject(wanted);
        }
      });
    }

    for (const one of cases.filter(({ docs }) => docs)) {
      test(`the page of ${one.name}`, () => {
        const page = readFileSync(
          join(provider().dir, "docs/resources", `${one.settings?.name ?? one.name}.md`),
          "utf8",
        );
        for (const text of one.docs) expect(page).toContain(text);
      });
    }
  });
}
