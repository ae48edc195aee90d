import { onTestFinished, test } from "vitest";
import { startKubernetes } from "../servers/kubernetes.js";
import type { Json } from "../support/index.js";
import { proveWholeServer } from "./whole-server.js";

/** Every resource of the core, apps, batch, networking and RBAC groups. */
const GROUPS = {
  "/api/v1": `config_map endpoints event limit_range namespace node persistent_volume persistent_volume_claim pod
    pod_template replication_controller resource_quota secret service service_account`,
  "/apis/apps/v1": "controller_revision daemon_set deployment replica_set stateful_set",
  "/apis/batch/v1": "cron_job job",
  "/apis/networking.k8s.io/v1": "ingress ingress_class ip_address network_policy service_cidr",
  "/apis/rbac.authorization.k8s.io/v1": "cluster_role cluster_role_binding role role_binding",
};

test("a whole Kubernetes", { timeout: 3_600_000 }, async () => {
  const { spec, url, api, token, certificate, stop } = await startKubernetes();
  onTestFinished(stop);
  await api("POST", "/api/v1/namespaces/default/configmaps", { metadata: { name: "theirs" }, data: { key: "kept" } });
  const lists: string[] = [];
  for (const group of Object.keys(GROUPS))
    for (const { name, verbs } of (await api("GET", group)).body.resources)
      if (verbs.includes("list") && verbs.includes("create")) lists.push(`${group}/${name}`);

  await proveWholeServer({
    name: "kubernetes",
    spec,
    url,
    env: { KUBERNETES_TOKEN: token, KUBERNETES_CA_CERTIFICATE: certificate },
    only: Object.values(GROUPS).flatMap((names) => names.split(/\s+/)),
    // With no controller, a namespace, a job or a volume stays for good once it is terminating.
    async contents() {
      const all = await Promise.all(lists.map(async (path) => (await api("GET", path)).body.items as Json[]));
      // The server's repair loop logs an event of its own when it meets the address of a service that has just gone.
      const isLogged = ({ involvedObject, metadata }: Json) =>
        involvedObject && metadata.managedFields?.[0]?.manager === "kube-apiserver";
      return all.flat().filter((one) => !one.metadata.deletionTimestamp && !isLogged(one));
    },
  });
});
