provider:
  shared: {}
  arguments:
    endpoint: { name: host, env: [PORT_AUTHORITY] }
    insecure: insecure
  local_arguments:
    login: { type: object, block: list, description: Exchanged for a token by a hook., deprecated: Use token. }
    login.pass: { type: string, required: true, sensitive: true }
resources:
  ship:
    timeouts: { block: true }
    fields:
      hull: { block: list }
      crew: { block: list }
      crew.cabin: { block: list }
      flags: { block: set }
      radio: { block: single }
      pilot: { block: list }
      pilot.licence: { immutable: true }
      status: { block: list }
  port_berth:
    name: berth_v1
    aliases: [berth]
    schema_version: 2
    identity: { version: 1, attributes: { id: string } }
    id_format: "{port}:{name}"
    local_attributes:
      wait_for_tide: bool
      legacy_code: { type: string, output: true }
      rope.colour: string
    data_source:
      name: mooring
      local_attributes: { verbose: bool }
    fields:
      "**": { block: list }
      port: { required: false, default: main }
      ropes: { name: rope }
      ropes.knots: { computed: false }
      depth: { type: string }
      tags: { computed: false }
      labels: { computed: false }
      gate_code: { encoding: base64, sensitive: true, write_only: false }
      mode: { encoding: octal }
data_sources:
  weather:
    aliases: [forecast]
    schema_version: 0
    id_format: "weather/{region}"
    local_attributes: { cached: bool }
    fields:
      wind: { block: list }
reads: all
