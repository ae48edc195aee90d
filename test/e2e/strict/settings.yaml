beta_spec: beta.json
resources:
  peering:
    mutex: "network/{via}"
    fields:
      via: { refers: network }
  backup:
    update: PATCH /v1/projects/{project}/backups/{backup}
    fields:
      cron: { exactly_one_of: [manual, interval, window.day, continuous] }
      manual: { send_empty: true }
      source: { refers: network.name }
