// A configuration as the users of HashiCorp's provider write it.
const CORE = "/api/v1/namespaces/default";
const inGroup = (group: string, collection: string) => `/apis/${group}/namespaces/default/${collection}`;
const RBAC = "rbac.authorization.k8s.io/v1";

/** The collection of each kind. */
export const KINDS: Record<string, string> = {
  namespace: "/api/v1/namespaces",
  config_map: `${CORE}/configmaps`,
  secret: `${CORE}/secrets`,
  service_account: `${CORE}/serviceaccounts`,
  service: `${CORE}/services`,
  limit_range: `${CORE}/limitranges`,
  role: inGroup(RBAC, "roles"),
  role_binding: inGroup(RBAC, "rolebindings"),
  cluster_role: `/apis/${RBAC}/clusterroles`,
  cluster_role_binding: `/apis/${RBAC}/clusterrolebindings`,
  deployment: inGroup("apps/v1", "deployments"),
  cron_job: inGroup("batch/v1", "cronjobs"),
  stateful_set: inGroup("apps/v1", "statefulsets"),
  persistent_volume_claim: `${CORE}/persistentvolumeclaims`,
  endpoints: `${CORE}/endpoints`,
  network_policy: inGroup("networking.k8s.io/v1", "networkpolicies"),
  ingress: inGroup("networking.k8s.io/v1", "ingresses"),
  pod_disruption_budget: inGroup("policy/v1", "poddisruptionbudgets"),
  priority_class: "/apis/scheduling.k8s.io/v1/priorityclasses",
  storage_class: "/apis/storage.k8s.io/v1/storageclasses",
};

export function configuration(name: string, turn: 1 | 2): string {
  const either = (first: string, second: string) => (turn === 1 ? first : second);
  const metadata = (more = "") => `metadata {
    name   = "${name}"
    labels = ${either('{ tier = "front", old = "yes" }', '{ tier = "back" }')}
    ${more}
  }`;
  return `
resource "kubernetes_namespace_v1" "web" {
  ${metadata()}
  timeouts { delete = "1m" }
}
resource "kubernetes_config_map_v1" "web" {
  ${metadata('namespace = "default"')}
  data = ${either('{ colour = "red", size = "1", password = "plain" }', '{ colour = "blue", password = "plain" }')}
}
resource "kubernetes_secret_v1" "web" {
  ${metadata()}
  data = { password = "hunter-${turn}" }
}
resource "kubernetes_service_account_v1" "web" {
  ${metadata('annotations = { owner = "team" }')}
  image_pull_secret { name = kubernetes_secret_v1.web.metadata[0].name }
  ${either("", 'image_pull_secret { name = "other" }')}
}
resource "kubernetes_role_v1" "web" {
  ${metadata()}
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ${either('["get"]', '["get", "list"]')}
    ${either('resource_names = ["one"]', "")}
  }
}
resource "kubernetes_role_binding_v1" "web" {
  ${metadata()}
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role_v1.web.metadata.0.name
  }
  subject {
    kind = "ServiceAccount"
    name = kubernetes_service_account_v1.web.metadata[0].name
  }
  ${either("", 'subject {\n kind = "Group"\n name = "readers"\n }')}
}
resource "kubernetes_cluster_role_v1" "web" {
  ${metadata()}
  rule {
    api_groups = ["", "apps"]
    resources  = ["pods", "deployments"]
    verbs      = ["watch", "get"]
  }
  rule {
    non_resource_urls = ["${either("/healthz", "/readyz")}"]
    verbs             = ["get"]
  }
}
resource "kubernetes_cluster_role_binding_v1" "web" {
  ${metadata()}
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = kubernetes_cluster_role_v1.web.id
  }
  subject {
    kind      = "User"
    name      = "${either("ann", "bob")}"
    api_group = "rbac.authorization.k8s.io"
  }
}
resource "kubernetes_service_v1" "web" {
  ${metadata()}
  spec {
    selector = { app = "web" }
    port {
      port        = 80
      target_port = ${either("8080", "9090")}
    }
  }
}
resource "kubernetes_limit_range_v1" "web" {
  ${metadata()}
  spec {
    limit {
      type = "Container"
      max  = { cpu = "${turn}", memory = "1024Mi" }
      default = { cpu = "500m", memory = "1Gi" }
    }
  }
}
resource "kubernetes_deployment_v1" "web" {
  ${metadata()}
  wait_for_rollout = false
  spec {
    replicas = ${turn}
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "web"
          image = "web:${turn}"
          port { container_port = 8080 }
          env {
            name  = "MODE"
            value = "plain"
          }
          env {
            name = "PIN"
            value_from {
              secret_key_ref {
                name = kubernetes_secret_v1.web.metadata[0].name
                key  = "password"
              }
            }
          }
          resources { limits = ${either('{ cpu = "0.5", memory = "512Mi" }', '{ cpu = "0.5" }')} }
          liveness_probe {
            http_get {
              path = "/"
              port = 8080
            }
          }
          volume_mount {
            name       = "files"
            mount_path = "/a"
          }
        }
        affinity {
          pod_anti_affinity {
            preferred_during_scheduling_ignored_during_execution {
              weight = ${turn}
              pod_affinity_term {
                topology_key = "zone"
                label_selector {
                  match_expressions {
                    key      = "app"
                    operator = "In"
                    values   = ["web"]
                  }
                }
              }
            }
          }
        }
        volume {
          name = "files"
          empty_dir {}
        }
        volume {
          name = "settings"
          config_map { name = kubernetes_config_map_v1.web.metadata[0].name }
        }
      }
    }
  }
}
resource "kubernetes_cron_job_v1" "web" {
  ${metadata()}
  spec {
    schedule = "${turn} 0 * * *"
    job_template {
      metadata {}
      spec {
        template {
          metadata {}
          spec {
            restart_policy = "Never"
            container {
              name    = "job"
              image   = "job:1"
              command = ["sh", "-c", "true"]
            }
          }
        }
      }
    }
  }
}
resource "kubernetes_stateful_set_v1" "web" {
  ${metadata()}
  wait_for_rollout = false
  spec {
    service_name = "web"
    selector { match_labels = { app = "db" } }
    template {
      metadata { labels = { app = "db" } }
      spec {
        security_context { run_as_user = 1000 }
        toleration {
          key      = "spot"
          operator = "Exists"
        }
        container {
          name  = "db"
          image = "db:${turn}"
          lifecycle {
            pre_stop {
              exec { command = ["sleep", "${turn}"] }
            }
          }
        }
      }
    }
    volume_claim_template {
      metadata { name = "data" }
      spec {
        access_modes = ["ReadWriteOnce"]
        resources { requests = { storage = "1Gi" } }
      }
    }
  }
}
resource "kubernetes_persistent_volume_claim_v1" "web" {
  ${metadata()}
  wait_until_bound = false
  spec {
    access_modes = ["ReadWriteOnce"]
    resources { requests = { storage = "5Gi" } }
  }
}
resource "kubernetes_endpoints_v1" "web" {
  ${metadata()}
  subset {
    address { ip = "192.0.2.${turn}" }
    address { ip = "192.0.2.9" }
    port { port = 80 }
  }
}
resource "kubernetes_network_policy_v1" "web" {
  ${metadata()}
  spec {
    pod_selector {}
    policy_types = ["Ingress", "Egress"]
    ingress {
      ports { port = "${either("http", "8080")}" }
      from {
        namespace_selector { match_labels = { name = "default" } }
      }
    }
    egress {}
  }
}
resource "kubernetes_ingress_v1" "web" {
  ${metadata()}
  spec {
    rule {
      host = "${either("a", "b")}.example.com"
      http {
        path {
          path      = "/"
          path_type = "Prefix"
          backend {
            service {
              name = kubernetes_service_v1.web.metadata[0].name
              port { number = 80 }
            }
          }
        }
      }
    }
  }
}
resource "kubernetes_pod_disruption_budget_v1" "web" {
  ${metadata()}
  spec {
    max_unavailable = "${either("20%", "1")}"
    selector { match_labels = { app = "web" } }
  }
}
resource "kubernetes_priority_class_v1" "web" {
  ${metadata()}
  value = 100
}
resource "kubernetes_storage_class_v1" "web" {
  ${metadata()}
  storage_provisioner = "example.com/disk"
  parameters          = { type = "fast" }
}
resource "kubernetes_config_map" "nameless" {
  metadata { generate_name = "${name}-" }
  data = { turn = ${turn} }
}
data "kubernetes_config_map_v1" "web" {
  metadata { name = kubernetes_config_map_v1.web.metadata[0].name }
}
output "read" { value = data.kubernetes_config_map_v1.web.data["password"] }
output "ids" { value = [kubernetes_config_map_v1.web.id, kubernetes_cluster_role_v1.web.id] }
output "address" { value = kubernetes_service_v1.web.spec[0].cluster_ip }
`;
}
