resources:
  zone:
    fields:
      # The update takes the whole zone, and ignores these.
      name: { immutable: true }
      nameservers: { never_read: true, immutable: true }
  tsigkey:
    fields:
      # An update answers with the new algorithm and keeps the old one.
      algorithm: { immutable: true }

  # Record sets have no address: they exist only inside their zone's PATCH.
  record_set:
    create: &write
      operation: PATCH /servers/{server_id}/zones/{zone_id}
      wrap: rrsets.-
      constants: { changetype: REPLACE }
    read:
      operation: GET /servers/{server_id}/zones/{zone_id}
      unwrap: rrsets
      match: [name, type]
    update: *write
    delete:
      <<: *write
      constants: { changetype: DELETE }
    mutex: "zone/{zone_id}"
