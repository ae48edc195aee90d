provider:
  deletion_policy: delete
resources:
  project_topic:
    name: topic
    fields:
      tags: { additive: true }
      hint: { write_only: true }
      turbo: { min_version: beta }
  project_feed:
    name: feed
  lab:
    min_version: beta
  vault:
    deletion_policy: prevent
  vault_iam_policy:
    iam: false
data_sources:
  quota: { min_version: beta }
actions:
  topic_restart: POST /projects/{project}/topics/{topic}:restart
ephemerals:
  greeting: GET /greeting
