// Objects that HashiCorp's provider has made on a real API server, under a provider that `adopt` has fitted to its schema.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseDocument } from "yaml";
import { findTool } from "../../scripts/setup/tools.js";
import { type Kubernetes, startKubernetes } from "../servers/kubernetes.js";
import { CLIS, compileProvider, generateProject, type Provider, tfsmith, Workspace } from "../support/index.js";
import { configuration, KINDS } from "./adopt-kubernetes-objects.js";

const kinds = Object.keys(KINDS);
const each = (action: string, among = kinds) =>
  Object.fromEntries(among.map((kind) => [`kubernetes_${kind}_v1.web`, action]));

let server: Kubernetes;
let old: Provider;
let generated: Provider;

function open(cli: string, provider: Provider): Workspace {
  const block = `provider "kubernetes" {
    host  = "${server.url}"
    token = "${server.token}"
    ${cli === "tofu" ? "insecure = true" : `cluster_ca_certificate = file("${server.certificate}")`}
  }`;
  // The block alone may lead to the server.
  return new Workspace(cli, provider, { endpoint: "https://127.0.0.1:1" }).write(block, "provider.tf");
}

async function run(...args: string[]): Promise<void> {
  const { exitCode, all } = await tfsmith(args);
  expect(exitCode, all).toBe(0);
}

beforeAll(async () => {
  server = await startKubernetes();
  old = { name: "kubernetes", dir: "", binDir: dirname(await findTool("kubernetes-provider")) };
  const dir = await generateProject({ name: "kubernetes", spec: server.spec, config: { only: kinds } });
  const schema = join(dir, "old-schema.json");
  writeFileSync(schema, (await open("terraform", old).run(["providers", "schema", "-json"])).stdout);
  await run("adopt", "--schema", schema, "--dir", dir, "--yes");

  // The one setting that is written by hand.
  const file = join(dir, "tfsmith.yaml");
  const settings = parseDocument(readFileSync(file, "utf8"));
  settings.setIn(["resources", "secret", "fields", "data", "encoding"], "base64");
  writeFileSync(file, String(settings));
  await run("generate", "--dir", dir, "--yes", "--no-build");
  generated = await compileProvider("kubernetes", dir);
});
afterAll(() => server?.stop());

describe.each(CLIS)("%s", (cli) => {
  const get = (kind: string, name = cli as string) => server.api("GET", `${KINDS[kind]}/${name}`);
  const read = async (kind: string) => (await get(kind)).body;
  const metadata = async (field: string) =>
    Promise.all(kinds.map(async (kind) => `${kind} ${(await read(kind)).metadata[field]}`));
  let workspace: Workspace;

  beforeAll(async () => {
    workspace = open(cli, old);
    expect((await workspace.apply(configuration(cli, 1))).actions).toMatchObject(each("create"));
    // One CLI has the state of the create, and the other that of a later read, whose zero values must stay as they are.
    if (cli === "terraform") {
      const map = "kubernetes_config_map_v1.web";
      workspace.write(`output "unset" { value = [${map}.immutable, ${map}.metadata[0].generate_name] }`, "unset.tf");
      await workspace.apply(undefined, { args: ["-refresh-only"] });
    }
    workspace.provider = generated;
  });

  test("the same configuration and state plan no change, and nothing is written", async () => {
    const versions = await metadata("resourceVersion");
    await workspace.expectEmptyPlan();
    expect((await workspace.apply()).warnings).toEqual([]);
    await workspace.expectEmptyPlan();
    expect(await metadata("resourceVersion")).toEqual(versions);
  });

  test("an edit updates each object in place", async () => {
    const [uids, service, deployment] = [await metadata("uid"), await read("service"), await read("deployment")];
    const { actions, warnings } = await workspace.apply(configuration(cli, 2));
    expect([actions, warnings]).toEqual([expect.objectContaining(each("update")), []]);
    expect(await metadata("uid")).toEqual(uids);
    for (const kind of kinds) {
      const { labels } = (await read(kind)).metadata;
      expect([labels.tier, labels.old], kind).toEqual(["back", undefined]);
    }
    expect((await read("config_map")).data).toEqual({ colour: "blue", password: "plain" });
    expect((await read("secret")).data).toEqual({ password: btoa("hunter-2") });
    expect((await read("service_account")).automountServiceAccountToken).toBe(true);
    expect((await read("role")).rules).toEqual([{ apiGroups: [""], resources: ["pods"], verbs: ["get", "list"] }]);
    expect((await read("role_binding")).subjects).toHaveLength(2);
    expect((await read("service")).spec).toMatchObject({
      clusterIP: service.spec.clusterIP,
      ports: [{ targetPort: 9090 }],
    });
    const { spec } = await read("deployment");
    expect(spec).toMatchObject({ replicas: 2, strategy: deployment.spec.strategy });
    expect(spec.template.spec).toMatchObject({ volumes: deployment.spec.template.spec.volumes });
    expect(spec.template.spec.containers[0].resources.limits).toEqual({ cpu: "500m" });
    expect(JSON.stringify(spec.template.spec.affinity)).toContain('"weight":2');
    expect((await read("stateful_set")).spec.template.spec).toMatchObject({
      securityContext: { runAsUser: 1000 },
      containers: [{ lifecycle: { preStop: { exec: { command: ["sleep", "2"] } } } }],
    });
    await workspace.expectEmptyPlan();
  });

  test("the old import IDs find the objects", async () => {
    const ids = kinds.map((kind) => [`kubernetes_${kind}_v1.web`, workspace.state(`kubernetes_${kind}_v1.web`).id]);
    const { actions } = await open(cli, generated).importBlocks(Object.fromEntries(ids)).plan(configuration(cli, 2));
    const remade = Object.keys(actions).filter((address) => /create|replace/.test(actions[address] ?? ""));
    // That one is not imported.
    expect(remade).toEqual(["kubernetes_config_map.nameless"]);
  });

  test("new objects are made from the same configuration, and destroyed", async () => {
    const fresh = open(cli, generated);
    expect((await fresh.apply(configuration(`${cli}-new`, 1))).actions).toMatchObject(each("create"));
    await fresh.expectEmptyPlan();
    // With no controller, these never finish terminating.
    const lasting = ["namespace", "persistent_volume_claim"];
    await fresh.run(["state", "rm", ...Object.keys(each("", lasting))]);
    await fresh.destroy();
    for (const kind of kinds.filter((one) => !lasting.includes(one))) {
      expect((await get(kind, `${cli}-new`)).status, kind).toBe(404);
    }
  });
});
