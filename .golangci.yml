version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # A rule for each floor of ARCHITECTURE.md, which keeps those below it from importing it.
    depguard:
      rules:
        data:
          files: ["!$test", &basics "${base-path}/{graph,cover,matrix,progress,internal/base}/**"]
          deny:
            - pkg: github.com/kith/kith/dataset
            - pkg: github.com/kith/kith/internal/modelfile
            - pkg: github.com/kith/kith/internal/memory
            - pkg: github.com/kith/kith/internal/algebra
        algorithms:
          files: ["!$test", *basics, &data "${base-path}/{dataset,internal/modelfile,internal/memory,internal/algebra}/**"]
          deny:
            - pkg: github.com/kith/kith/dbscan
            - pkg: github.com/kith/kith/generate
            - pkg: github.com/kith/kith/leiden
            - pkg: github.com/kith/kith/partition
            - pkg: github.com/kith/kith/score
            - pkg: github.com/kith/kith/internal/phrase
            - pkg: github.com/kith/kith/internal/sharded
            - pkg: github.com/kith/kith/internal/spread
        parts:
          files: ["!$test", *basics, *data, &algorithms "${base-path}/{dbscan,generate,leiden,partition,score,internal/phrase,internal/sharded,internal/spread}/**"]
          deny:
            - pkg: github.com/kith/kith/community
            - pkg: github.com/kith/kith/gnn
            - pkg: github.com/kith/kith/internal/features
            - pkg: github.com/kith/kith/internal/meaning
        methods:
          files: ["!$test", *basics, *data, *algorithms, &parts "${base-path}/{community,gnn,internal/features,internal/meaning}/**"]
          deny:
            - pkg: github.com/kith/kith/formats
            - pkg: github.com/kith/kith/overlap
            - pkg: github.com/kith/kith/search
            - pkg: github.com/kith/kith/trends
            - pkg: github.com/kith/kith/internal/learn
            - pkg: github.com/kith/kith/internal/reading
        root:
          files: ["!$test", *basics, *data, *algorithms, *parts, &methods "${base-path}/{formats,overlap,search,trends,internal/learn,internal/reading}/**"]
          deny:
            - pkg: github.com/kith/kith$
        cluster:
          files: ["!$test", *basics, *data, *algorithms, *parts, *methods, &root "${base-path}/*.go"]
          deny:
            - pkg: github.com/kith/kith/cluster
        applications:
          files: ["!$test", *basics, *data, *algorithms, *parts, *methods, *root, &cluster "${base-path}/cluster/**"]
          deny:
            - pkg: github.com/kith/kith/internal/app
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
