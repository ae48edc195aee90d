# What a probe of the fake API in safety.test.ts saves, beside the user's own setting.
resources:
  note:
    fields:
      shelf: { immutable: false }
observed:
  note:
    update: { sends: overwrite }
    gone: { field: state, values: [deleted] }
    defaults: { size: 7 }
    fields:
      body: { read_as: text }
      due: { nullable: true }
      owner: { required: true }
      pin: { never_read: true, cleared_if_omitted: true }
      topic: { rewritten: true }
      views: { volatile: true }
      title: { compare: case }
    tests:
      values: { owner: ops }
      updates: { owner: dev }
      extras: { shelf: "{prefix}b" }
    server:
      resets: [body]
      folds: { title: lower }
  ticket:
    key: ref
    create: { unwrap: made }
  tag:
    gone: { statuses: [400] }
    server: { upsert: true }
