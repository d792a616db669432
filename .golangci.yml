version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocritic
    - godox
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    modernize:
      disable:
        - slicesbackward # the backward loops are hot, and an iterator may not be inlined
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: [all, -QF*, -ST1000] # QF are an editor's offers, not faults
  exclusions:
    presets:
      - comments # a name that explains itself needs none
    rules:
      # A deferred Close is for files that were only read; writers check theirs.
      - linters: [errcheck]
        source: ^\s*defer .*\.Close\(\)
      # A loop may do all its work in its condition.
      - linters: [revive]
        text: ^empty-block
      # float64(x*y) is deliberate: it stops arm64 from fusing the product into a sum.
      - linters: [unconvert]
        source: float64\(

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
