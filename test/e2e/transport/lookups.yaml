resources:
  locker:
    lookup: { by: [tag_line], within: [floor], using: ["GET /locker-index"] }
data_sources:
  sizes:
    items: offered
  plan:
    lookup: false
  court:
    lookup: { by: [slug], within: [cores], using: ["GET /courts"] }
