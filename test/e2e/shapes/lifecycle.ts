// Takes many small objects through one lifecycle together, and then judges each on its own.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { documentOf } from "../../discover/api.js";
import { matchRoute } from "../../support/fake-api/routes.js";
import {
  type ApiTable,
  buildProvider,
  type Cli,
  type FakeApi,
  type Fields,
  type Json,
  startFakeApi,
  Workspace,
} from "../../support/index.js";
import { clone } from "../../support/json.js";
import type { Outcome } from "../../support/outcome.js";

/** "METHOD /path?query", and the body if there is one. */
type Write = [string, Json?];

export interface Shape extends ApiTable {
  title: string;
  /** Its part of the spec, as `documentOf` takes it. With a spec file, only the keys count. */
  operations: Fields;
  /** The resource, and the row of the fake API that holds its object. */
  name: string;
  /** Puts on the server what is there before Terraform runs. */
  seed?: (server: FakeApi) => void;
  /** Deletes the object by hand. By default its row is emptied; null for an object that is always there. */
  vanish?: ((server: FakeApi) => void) | null;
  /** Its entry in tfsmith.yaml. */
  settings?: Fields;
  config: Fields;
  creates: Write[];
  /** Attributes that the state must have after the create. */
  state?: Fields;
  /** What the second apply sets. With no `updates`, it must replace the object. */
  change?: Fields;
  updates?: Write[];
  /** All that the row holds after the second apply. */
  stored: Fields[];
  importId: string;
  /** Set when an import cannot see all that is configured. */
  importUpdates?: boolean;
  /** What a destroy sends. If it is nothing, the user must be told that the object remains. */
  deletes: Write[];
  /** All that the row holds after a destroy. */
  left?: Fields[];
}

/** The routes of a row whose items lie below its collection. */
export const routes = (collection: string, key = "id", update = "PATCH") => ({
  create: `POST ${collection}`,
  list: `GET ${collection}`,
  read: `GET ${collection}/{${key}}`,
  update: `${update} ${collection}/{${key}}`,
  delete: `DELETE ${collection}/{${key}}`,
});

/** What one command did to one object. */
interface Effect {
  action?: string;
  diagnostics: string[];
  writes: Write[];
  stored: Fields[];
  state?: Fields;
}

type Stage = "create" | "replan" | "update" | "settle" | "import" | "destroy" | "recreate" | "vanish";

export function proveShapes(name: string, cli: Cli, shapes: Shape[], spec?: string): void {
  const address = (shape: Shape) => `${name}_${shape.name}.it`;
  const effects = new Map<string, Effect>();
  let server: FakeApi;

  function configure(workspace: Workspace, changed: boolean): Workspace {
    const resources = shapes.map((shape) => [
      `${name}_${shape.name}`,
      { it: { ...shape.config, ...(changed && shape.change) } },
    ]);
    return workspace.write(JSON.stringify({ resource: Object.fromEntries(resources) }, null, 2), "main.tf.json");
  }

  async function record(stage: Stage, workspace: Workspace, command: "apply" | "plan" | "destroy"): Promise<void> {
    server.clearRequests();
    const options = { fails: "maybe" } as const;
    const outcome: Outcome = await (command === "destroy"
      ? workspace.destroy(options)
      : workspace[command](undefined, options));
    const diagnostics = [...outcome.errors, ...outcome.warnings];
    // A failure that came before any plan is no one object's.
    if (outcome.exitCode !== 0 && Object.keys(outcome.actions).length === 0) {
      throw new Error(`${stage}: ${diagnostics.map((each) => `${each.address}: ${each.text}`).join("\n")}`);
    }
    for (const shape of shapes) {
      const writes = server
        .requests()
        .filter((request) => request.method !== "GET")
        .filter((request) => Object.keys(shape.operations).some((route) => matchRoute(route, request)))
        .map(({ method, path, url, body }): Write => {
          const line = `${method} ${path}${decodeURIComponent(url.search)}`;
          return body === undefined ? [line] : [line, body];
        });
      effects.set(`${stage} ${shape.name}`, {
        action: outcome.actions[address(shape)],
        diagnostics: diagnostics
          .filter((each) =>
            each.address ? each.address === address(shape) : each.text.includes(`${name}_${shape.name}.`),
          )
          .map(({ text }) => text),
        writes,
        stored: clone(server.objects(shape.name).all()),
        state: workspace.instances()[address(shape)]?.attributes,
      });
    }
  }

  function start(): void {
    server.reset();
    for (const shape of shapes) shape.seed?.(server);
  }

  beforeAll(async () => {
    const operations = Object.assign({}, ...shapes.map((shape) => shape.operations));
    const resources = Object.fromEntries(shapes.flatMap((one) => (one.settings ? [[one.name, one.settings]] : [])));
    const provider = await buildProvider({ name, spec: spec ?? documentOf(operations), config: { resources } });
    server = await startFakeApi({
      objects: shapes.flatMap((shape) => shape.objects ?? []),
      routes: Object.assign({}, ...shapes.map((shape) => shape.routes)),
    });
    const workspace = configure(new Workspace(cli, provider, { endpoint: server.url }), false);
    start();
    await record("create", workspace, "apply");
    await record("replan", workspace, "plan");
    await record("update", configure(workspace, true), "apply");
    await record("settle", workspace, "plan");
    const ids = Object.fromEntries(shapes.map((shape) => [address(shape), shape.importId]));
    await record("import", configure(workspace.fresh(), true).importBlocks(ids), "plan");
    await record("destroy", workspace, "destroy");

    start();
    await record("recreate", workspace, "apply");
    for (const { name: row, vanish } of shapes) vanish === undefined ? server.objects(row).remove() : vanish?.(server);
    await record("vanish", workspace, "plan");
  });
  afterAll(() => server?.close());

  describe.each(shapes.map((shape) => [shape.title, shape] as const))("%s", (_, shape) => {
    const after = (stage: Stage) => effects.get(`${stage} ${shape.name}`) as Effect;
    const quiet = (stage: Stage, action?: string) =>
      expect({ action: after(stage).action, said: after(stage).diagnostics }).toEqual({ action, said: [] });

    test("is created, and the next plan is empty", () => {
      quiet("create", "create");
      expect(after("create").writes).toEqual(shape.creates);
      expect(after("create").state).toMatchObject({ ...shape.config, ...shape.state });
      quiet("replan");
    });

    test(shape.updates ? "is updated in place" : shape.change ? "is replaced by a change" : "is left alone", () => {
      quiet("update", shape.updates ? "update" : shape.change && "replace");
      if (shape.updates || !shape.change) expect(after("update").writes).toEqual(shape.updates ?? []);
      expect(after("update").stored).toEqual(shape.stored);
      quiet("settle");
    });

    test("is imported, and not replaced", () => quiet("import", shape.importUpdates ? "update" : "import"));

    test("is destroyed", () => {
      const { action, diagnostics, writes, stored, state } = after("destroy");
      expect({ action, writes, state }).toEqual({ action: "delete", writes: shape.deletes });
      expect(diagnostics).toEqual(shape.deletes.length > 0 ? [] : [expect.stringContaining("remains on the server")]);
      expect(stored).toEqual(shape.left ?? (shape.deletes.length > 0 ? [] : shape.stored));
    });

    if (shape.vanish === null) return;
    test("is made again once it is deleted by hand", () => {
      quiet("recreate", "create");
      quiet("vanish", "create");
    });
  });
}
