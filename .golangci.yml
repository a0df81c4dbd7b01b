version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    gocritic:
      disabled-checks:
        - ifElseChain
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-declaration
  exclusions:
    presets:
      - std-error-handling
    rules:
      # cgo writes 0 == 0 into the calls it generates.
      - path: models/tensor/
        linters: [gocritic]
        text: dupSubExpr

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
