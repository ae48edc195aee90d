resources:
  server:
    fields:
      mirrors: { list_update: ["PUT /servers/{id}/replicas"] }
      notes: { list_update: false }
  server_route:
    exclusive_set: true
  user_role:
    timeouts: { lag: 3s }
    fields:
      id: { sent_with: [name] }
  user_badge:
    exclusive_set: true
