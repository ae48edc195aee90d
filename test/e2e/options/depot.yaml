overlays: [overlay.yaml]
provider:
  description: Runs our depots.
  endpoint: http://127.0.0.1:{port}/base
  headers: { X-Client: depot }
  shared:
    site: { default: north }
  auth:
    - { type: api_key, in: header, name: X-Key, prefix: "key ", setting: header_key }
    - { type: api_key, in: query, name: key, setting: query_key }
    - { type: api_key, in: cookie, name: session, setting: cookie_key }
    - { type: basic }
    - { type: oauth2, token_url: /base/token, discovery_url: /base/unused, scopes: [depots] }
  credential_check: GET /whoami
only: [site_*, ledger, banner, weather, audit_report]
objects:
  POST /audit-reports: true
fields:
  "**.code": { sensitive: true }
resources:
  site_crate:
    mutex: "yard/{site}"
    retry_statuses: [423]
    gone: { statuses: [400], field: shelf, values: [bin] }
  site_pallet:
    mutex: "yard/{site}"
    adopt_existing: true
  site_drum:
    exclude: true
  ledger:
    on_destroy: refuse
  banner:
    kind: singleton
    on_destroy: reset
data_sources:
  weather:
    name: forecast
    read: { unwrap: now }
    description: What the sky will do.
    deprecated: Look out of the window.
    fields:
      temp: { name: temperature }
  site_crates:
    exclude: true
