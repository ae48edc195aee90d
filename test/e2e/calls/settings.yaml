resources:
  # Named here, it stays, as it does in a project that already had it.
  memo:
    description: A memo, whose only DELETE is that of all memos of a colour.
  draft:
    create: POST /drafts
    delete: { operation: DELETE /drafts, allow_unkeyed: true }
