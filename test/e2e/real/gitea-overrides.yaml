resources:
  # The plain read answers 204 and no more. This one shows the permission, and "none" once there is none.
  repo_collaborator:
    read: GET /repos/{owner}/{repo}/collaborators/{collaborator}/permission
    gone: { field: permission, values: [none] }
