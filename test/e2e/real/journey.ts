// Takes a table of objects through their whole life on a real server, checking the server's own answers at each step.
import { expect, test } from "vitest";
import type { ApiClient } from "../../support/api-client.js";
import type { Fields, Json, Workspace } from "../../support/index.js";

/** Text that goes into the configuration as an expression. */
export class Reference {
  constructor(readonly expression: string) {}
}
export const ref = (expression: string) => new Reference(expression);

export interface Stage {
  /** Attributes to set, on top of the earlier stages'. Undefined removes one. */
  set: Fields;
  /** What the server then answers. */
  server: Fields;
}

export interface RealObject {
  address: string;
  /** The path that reads it, given its state. */
  path(state: Fields): string;
  /** Picks it out of that answer, for an object that lives in a list. */
  pick?(body: Json, state: Fields): Json;
  importId(state: Fields): string;
  create: Stage;
  update?: Stage;
  remove?: Stage;
  /** Attributes that are removed at the same stage, with no change to the object. */
  keep?: Fields;
  /** A change made behind Terraform's back, as the method and body of a call. */
  drift?(state: Fields): [method: string, body: Json, path?: string];
  /** Deletes it behind Terraform's back, where a DELETE of its path does not. */
  vanish?(state: Fields): [method: string, path: string, body?: Json];
  /** What is planned once it is deleted, where that is not a create. */
  onceDeleted?: string;
}

export function hcl(value: Json): string {
  if (value instanceof Reference) return value.expression;
  if (Array.isArray(value)) return `[${value.map(hcl).join(", ")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{\n${entries.map(([name, field]) => `${name} = ${hcl(field)}\n`).join("")}}`;
}

export function block(address: string, attributes: Fields): string {
  const [type, name] = address.split(".");
  return `resource "${type}" "${name}" ${hcl(attributes)}\n`;
}

const STAGES = ["create", "update", "remove"] as const;
type StageName = (typeof STAGES)[number];

/** Registers the steps as tests, which must run in order. Parents come before their children in `objects`. */
export function journey(objects: RealObject[], start: () => { workspace: Workspace; api: ApiClient }): void {
  let workspace: Workspace;
  let api: ApiClient;

  const merged = (object: RealObject, last: StageName, part: keyof Stage) =>
    Object.assign({}, ...STAGES.slice(0, STAGES.indexOf(last) + 1).map((stage) => object[stage]?.[part]));
  const configuration = (stage: StageName) =>
    objects
      .map((object) =>
        block(object.address, { ...merged(object, stage, "set"), ...(stage === "remove" && object.keep) }),
      )
      .join("\n");
  const actions = (chosen: RealObject[], action: (object: RealObject) => string) =>
    Object.fromEntries(chosen.map((object) => [object.address, action(object)]));

  async function onServer(object: RealObject, state: Fields): Promise<Json> {
    const { status, body } = await api("GET", object.path(state));
    if (status === 404) return undefined;
    expect(status, object.address).toBeLessThan(300);
    return object.pick ? object.pick(body, state) : (body ?? {});
  }

  async function expectServer(stage: StageName): Promise<void> {
    for (const object of objects) {
      const answer = await onServer(object, workspace.state(object.address));
      expect.soft(answer, object.address).toMatchObject(merged(object, stage, "server"));
    }
  }

  test("creates, then plans nothing", async () => {
    ({ workspace, api } = start());
    await workspace.apply(configuration("create"));
    await expectServer("create");
    await workspace.expectEmptyPlan();
  });

  async function change(stage: StageName): Promise<void> {
    const changing = objects.filter((object) => object[stage]);
    expect((await workspace.apply(configuration(stage))).actions).toEqual(actions(changing, () => "update"));
    await expectServer(stage);
    await workspace.expectEmptyPlan();
  }

  test("updates in place, then plans nothing", () => change("update"));

  test("sees drift and repairs it", async () => {
    const drifting = objects.filter((object) => object.drift);
    for (const object of drifting) {
      const state = workspace.state(object.address);
      const [method, body, path = object.path(state)] = object.drift(state);
      expect((await api(method, path, body)).status, object.address).toBeLessThan(300);
    }
    expect((await workspace.apply()).actions).toEqual(actions(drifting, () => "update"));
    await expectServer("update");
    await workspace.expectEmptyPlan();
  });

  test("undoes a removed attribute, then plans nothing", () => change("remove"));

  test("imports into a fresh state, and replaces nothing", async () => {
    const ids = objects.map((object) => [object.address, object.importId(workspace.state(object.address))]);
    const fresh = workspace.fresh().importBlocks(Object.fromEntries(ids));
    const imported = await fresh.apply(configuration("remove"));
    expect(Object.keys(imported.actions).sort()).toEqual(objects.map((object) => object.address).sort());
    expect(Object.entries(imported.actions).filter(([, action]) => !["import", "update"].includes(action))).toEqual([]);
    await expectServer("remove");
    await fresh.expectEmptyPlan();
    workspace = fresh.write("", "imports.tf");
  });

  test("makes again what was deleted behind its back", async () => {
    // Children first and in two rounds, so that each object is missed for itself and not for its parent.
    const isParent = (object: RealObject) => configuration("remove").includes(`= ${object.address}.`);
    for (const gone of [objects.filter((object) => !isParent(object)), objects]) {
      for (const object of gone.toReversed()) {
        const state = workspace.state(object.address);
        const [method, path, body] = object.vanish?.(state) ?? ["DELETE", object.path(state)];
        expect((await api(method, path, body)).status, object.address).toBeLessThan(300);
      }
      const action = (object: RealObject) => (gone === objects ? undefined : object.onceDeleted) ?? "create";
      expect((await workspace.apply()).actions).toEqual(actions(gone, action));
      await expectServer("remove");
    }
  });

  test("destroys", async () => {
    const states = objects.map((object) => workspace.state(object.address));
    await workspace.destroy();
    for (const [index, object] of objects.entries()) {
      expect.soft(await onServer(object, states[index]), object.address).toBeUndefined();
    }
    expect(workspace.instances()).toEqual({});
  });
}
