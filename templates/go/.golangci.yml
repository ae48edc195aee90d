# For the runtime and for the code that tfsmith generates. `npm run check` runs it on both.
version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - fatcontext
    - makezero
    - misspell
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - unconvert
    - unparam
    - usetesting
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Files that are marked as generated are the product.
    generated: disable

formatters:
  enable: [gofmt]
  exclusions:
    generated: disable

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  # Another checkout may be linted at the same time.
  allow-parallel-runners: true
