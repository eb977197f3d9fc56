version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Examples end on an error as a main function would.
      - path: example_test\.go
        text: exitAfterDefer
formatters:
  enable:
    - gofmt
