version: 1
spec: openapi.yaml
beta_spec: beta.yaml
keep_removed: true
new_objects: include
provider: { name: marina, namespace: local, module: terraform-provider-marina }
actions:
  berth_resize: POST /berths/{id}/resize
resources:
  berth:
    timeouts: { create: 30m }
    retry_statuses: [409]
    links: { Guide: "https://marina.example/berths" }
    fields:
      dock: { renamed_from: pier }
      length: { renamed_from: size }
