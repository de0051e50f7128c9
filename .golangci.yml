version: "2"
run:
  build-tags: [corpus, trino]
linters:
  default: standard
  enable: [errorlint, gocritic, modernize, nilerr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unused-parameter
        - name: var-naming
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
