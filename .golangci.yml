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
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - comments # a name that explains itself needs none
    rules:
      # A deferred Close is for files that were only read; writers check theirs.
      - linters: [errcheck]
        source: ^\s*defer .*\.Close\(\)
      # float64(x*y) is deliberate: it stops arm64 from fusing the product into a sum.
      - linters: [unconvert]
        source: float64\(

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
