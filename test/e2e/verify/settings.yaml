tests:
  monitor:
    values: { name: "{prefix} of our own" }
    updates: { labels: null }
publish:
  registry: registry.example.com
  tfsmith: git+https://example.com/tfsmith.git#0123456789abcdef0123456789abcdef01234567
  spec_url: https://example.com/openapi.yaml
