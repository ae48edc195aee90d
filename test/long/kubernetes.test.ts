// A provider made from a real Kubernetes API server's own spec, with no settings but the choice of resources.
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { inspect } from "../../src/index.js";
import { type Kubernetes, startKubernetes } from "../servers/kubernetes.js";
import { buildProvider, CLIS, type Json, type Provider, Workspace } from "../support/index.js";

const RBAC = "/apis/rbac.authorization.k8s.io/v1";
const labels = { app: "other" };
/** Each resource's group and collection, and a bystander's fields. */
const KINDS: Record<string, [string, string, Json]> = {
  config_map: ["/api/v1", "configmaps", { data: { colour: "grey" } }],
  secret: ["/api/v1", "secrets", { stringData: { pin: "0000" } }],
  service_account: ["/api/v1", "serviceaccounts", {}],
  role: [RBAC, "roles", {}],
  role_binding: [RBAC, "rolebindings", { roleRef: { kind: "Role", name: "bystander" } }],
  service: ["/api/v1", "services", { spec: { ports: [{ port: 80 }] } }],
  deployment: [
    "/apis/apps/v1",
    "deployments",
    {
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name: "other", image: "other:1" }] } },
      },
    },
  ],
};
const kinds = Object.keys(KINDS);
const each = (value: (kind: string) => string) =>
  Object.fromEntries(kinds.map((kind) => [`kubernetes_${kind}.web`, value(kind)]));

function configuration(namespace: string, turn: 1 | 2, name = "web"): string {
  const metadata = (more = "") => `metadata = { name = "${name}", namespace = "${namespace}"${more} }`;
  const either = (first: string, second: string) => (turn === 1 ? first : second);
  return `
resource "kubernetes_config_map" "web" {
  ${metadata(either(', labels = { tier = "front", old = "yes" }', ', labels = { tier = "back" }'))}
  data = ${either('{ colour = "red", size = "1" }', '{ colour = "blue" }')}
}
resource "kubernetes_secret" "web" {
  ${metadata()}
  data = { password = base64encode("hunter-${turn}-hunter") }
}
resource "kubernetes_service_account" "web" {
  ${metadata()}
  automount_service_account_token = ${either("false", "true")}
  image_pull_secrets              = [{ name = kubernetes_secret.web.metadata.name }]
}
resource "kubernetes_role" "web" {
  ${metadata()}
  rules = [{ api_groups = [""], resources = ["pods"], verbs = ${either('["get"]', '["get", "list"]')} }]
}
resource "kubernetes_role_binding" "web" {
  ${metadata()}
  role_ref = { api_group = "rbac.authorization.k8s.io", kind = "Role", name = kubernetes_role.web.metadata.name }
  subjects = [
    { kind = "ServiceAccount", name = kubernetes_service_account.web.metadata.name, namespace = "${namespace}" },
    ${either("", '{ kind = "Group", name = "readers" },')}
  ]
}
resource "kubernetes_service" "web" {
  ${metadata()}
  spec = {
    selector = { app = "web" }
    ports    = [{ name = "http", port = 80, target_port = ${either("8080", '"http"')} }]
  }
}
resource "kubernetes_deployment" "web" {
  ${metadata(', annotations = { owner = "team" }')}
  spec = {
    replicas = ${turn}
    selector = { match_labels = { app = "web" } }
    template = {
      metadata = { labels = { app = "web" } }
      spec = {
        containers = [{
          name      = "web"
          image     = "web:${turn}"
          ports     = [{ name = "http", container_port = 8080 }]
          resources = { limits = { cpu = "500m" } }
          env = [
            { name = "MODE", value = "plain-${turn}" },
            { name = "PIN", value_from = { secret_key_ref = { name = "web", key = "password" } } },
          ]
          volume_mounts = [{ name = "files", mount_path = "/a" }, { name = "files", mount_path = "/b", read_only = true }]
        }]
        volumes = [{ name = "files", empty_dir = {} }]
      }
    }
  }
}
`;
}

let server: Kubernetes;
let provider: Provider;
beforeAll(async () => {
  server = await startKubernetes();
  provider = await buildProvider({ name: "kubernetes", spec: server.spec, config: { only: kinds } });
});
afterAll(() => server?.stop());

test("each kind of object that the server keeps gives one resource", async () => {
  const operations = Object.entries(JSON.parse(readFileSync(server.spec, "utf8")).paths).flatMap(([path, item]) =>
    Object.entries(item as Json).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
  );
  const kindOf = new Map(operations.map(([id, one]) => [id, one["x-kubernetes-group-version-kind"]?.kind]));
  const deletable = operations.flatMap(([id, one]) => (one["x-kubernetes-action"] === "delete" ? kindOf.get(id) : []));
  const { resources } = await inspect(server.spec);
  expect(resources.map(({ create }) => kindOf.get(create)).sort()).toEqual([...new Set(deletable)].sort());
});

describe.each(CLIS)("%s", (cli) => {
  const namespace = cli;
  const collection = (kind: string) => `${KINDS[kind]?.[0]}/namespaces/${namespace}/${KINDS[kind]?.[1]}`;
  const get = (kind: string, name = "web") => server.api("GET", `${collection(kind)}/${name}`);
  const read = async (kind: string) => (await get(kind)).body;
  const bodies = (name: string) => Promise.all(kinds.map(async (kind) => (await get(kind, name)).body));
  const patch = async (kind: string, body: Json) => {
    const headers = { "content-type": "application/merge-patch+json" };
    expect((await server.api("PATCH", `${collection(kind)}/web`, body, headers)).status).toBe(200);
  };
  let workspace: Workspace;
  let bystanders: Json[];

  beforeAll(async () => {
    const env = { KUBERNETES_TOKEN: server.token, KUBERNETES_CA_CERTIFICATE: server.certificate };
    workspace = new Workspace(cli, provider, { endpoint: server.url, env });
    await server.api("POST", "/api/v1/namespaces", { metadata: { name: namespace } });
    for (const [kind, [, , fields]] of Object.entries(KINDS)) {
      const made = await server.api("POST", collection(kind), { metadata: { name: "bystander" }, ...fields });
      expect(made.status).toBe(201);
    }
    bystanders = await bodies("bystander");
  });

  test("creates each kind, and then plans nothing", async () => {
    const { actions, warnings } = await workspace.apply(configuration(namespace, 1));
    expect(actions).toEqual(each(() => "create"));
    expect(warnings).toEqual([]);
    expect((await read("service")).spec.ports).toMatchObject([{ targetPort: 8080 }]);
    expect((await read("secret")).data).toEqual({ password: btoa("hunter-1-hunter") });
    await workspace.expectEmptyPlan();
  });

  test("takes no notice of what a controller adds, and shows the containers but no secret", async () => {
    await patch("deployment", { metadata: { annotations: { revision: "1" } } });
    await workspace.expectEmptyPlan();
    const { stdout } = await workspace.write(configuration(namespace, 2)).run(["plan", "-no-color"]);
    expect(stdout).toContain('"web:1" -> "web:2"');
    expect(stdout).not.toContain(btoa("hunter-2-hunter"));
  });

  test("updates each kind in place", async () => {
    const uids = async () => (await bodies("web")).map(({ metadata }) => metadata.uid);
    const [before, service] = [await uids(), await read("service")];
    const { actions, warnings } = await workspace.apply(configuration(namespace, 2));
    expect(actions).toEqual(each(() => "update"));
    expect(warnings).toEqual([]);
    expect(await uids()).toEqual(before);

    const map = await read("config_map");
    expect([map.data, map.metadata.labels]).toEqual([{ colour: "blue" }, { tier: "back" }]);
    expect((await read("secret")).data).toEqual({ password: btoa("hunter-2-hunter") });
    expect((await read("service_account")).automountServiceAccountToken).toBe(true);
    expect((await read("role")).rules[0].verbs).toEqual(["get", "list"]);
    expect((await read("role_binding")).subjects).toHaveLength(2);
    expect((await read("service")).spec).toMatchObject({
      clusterIP: service.spec.clusterIP,
      ports: [{ targetPort: "http" }],
    });
    expect(await read("deployment")).toMatchObject({
      metadata: { annotations: { owner: "team", revision: "1" } },
      spec: { replicas: 2, template: { spec: { containers: [{ image: "web:2" }], volumes: [{ emptyDir: {} }] } } },
    });
    await workspace.expectEmptyPlan();
  });

  test("puts right what was changed by hand", async () => {
    await patch("config_map", { data: { colour: "green" } });
    await patch("deployment", { metadata: { annotations: { revision: null } } });
    expect((await workspace.apply()).actions).toEqual({ "kubernetes_config_map.web": "update" });
    expect((await read("config_map")).data).toEqual({ colour: "blue" });
  });

  test("imports each kind, and then plans nothing", async () => {
    const other = workspace.fresh().importBlocks(each(() => `${namespace}/web`));
    expect((await other.apply(configuration(namespace, 2))).actions).toEqual(each(() => "import"));
    await other.expectEmptyPlan();
  });

  test("refuses to take over an object, and replaces one whose name changes", async () => {
    const taken = await workspace.fresh().apply(configuration(namespace, 1, "bystander"), { fails: true });
    expect(taken.errors[0]?.detail).toContain("already exists");
    expect((await workspace.plan(configuration(namespace, 2, "renamed"))).actions).toEqual(each(() => "replace"));
  });

  test("destroys its own objects, and leaves the bystanders as they were", async () => {
    await workspace.write(configuration(namespace, 2)).destroy();
    for (const kind of kinds) expect((await get(kind)).status, kind).toBe(404);
    expect(await bodies("bystander")).toEqual(bystanders);
  });

  test("a secret can be given as text, which the server never shows", async () => {
    const text = (pin: string) => `resource "kubernetes_secret" "web" {
      metadata    = { name = "web", namespace = "${namespace}" }
      string_data = { pin = "${pin}" }
    }`;
    for (const pin of ["first-pin", "second-pin"]) {
      expect((await workspace.apply(text(pin))).warnings).toEqual([]);
      expect((await read("secret")).data).toEqual({ pin: btoa(pin) });
    }
    await workspace.expectEmptyPlan();
  });
});
