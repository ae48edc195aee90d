old_code:
  - { package: example.com/terraform-provider-test/internal/old, provider: Provider }
takeover:
  banner: old_code
  provider.agent: old_code
resources:
  account_firewall:
    moved_from:
      - { provider: terraform.io/builtin/terraform, type: terraform_data, attributes: { id: input.value } }
  image:
    moved_from:
      - { provider: terraform.io/builtin/terraform, type: terraform_data, id_format: "{name}" }
  zone:
    moved_from:
      - { provider: acme/terraform, type: terraform_data }
