version: "2"
linters:
  default: standard
  exclusions:
    presets:
      - std-error-handling # Close and printing, whose errors nobody can act on.
formatters:
  enable:
    - gofmt
