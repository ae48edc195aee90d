version: 1
spec: openapi.yaml

provider:
  name: depot
  namespace: local
  module: terraform-provider-depot

resources:
  invoice:
    on_destroy: forget # assumed
  member_note:
    delete: DELETE /members/{id}
