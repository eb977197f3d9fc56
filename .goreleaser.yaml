version: 2
project_name: kith

before:
  hooks:
    - mkdir -p .cache/completions
    - sh -c 'for shell in bash zsh fish; do go run ./cmd/kith completion $shell > .cache/completions/kith.$shell; done'
    - sh -c '.ci/licences ./cmd/kith > .cache/kith-licences.txt && .ci/licences ./cmd/kith-cluster > .cache/kith-cluster-licences.txt'

builds:
  - &build
    id: kith
    main: ./cmd/kith
    binary: kith
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/kith/kith/internal/app/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - cmd: python3 -m pip wheel --quiet --no-deps --wheel-dir dist/wheels ./python
          env:
            - KITH_VERSION={{ .Version }}
            - KITH_BINARY={{ .Path }}
            - KITH_LICENCES=../.cache/kith-licences.txt
            - GOOS={{ .Os }}
            - GOARCH={{ .Arch }}
  - <<: *build
    hooks: {}
    id: kith-cluster
    main: ./cmd/kith-cluster
    binary: kith-cluster
    goos: [linux]

archives:
  - id: kith
    ids: [kith]
    files:
      - README.md
      - CHANGELOG.md
      - LICENSE
      - docs/*
      - { src: .cache/kith-licences.txt, dst: third-party-licences.txt }
      - src: .cache/completions/*
        dst: completions
    format_overrides:
      - goos: windows
        formats: [zip]
  - id: kith-cluster
    ids: [kith-cluster]
    name_template: "kith-cluster_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files:
      - LICENSE
      - docs/cluster.md
      - { src: .cache/kith-cluster-licences.txt, dst: third-party-licences.txt }

nfpms:
  - ids: [kith]
    formats: [deb]
    maintainer: The kith authors
    homepage: https://github.com/kith/kith
    description: Find the communities that matter in a network
    license: MIT
    section: science
    contents:
      - { src: LICENSE, dst: /usr/share/doc/kith/copyright }
      - { src: .cache/kith-licences.txt, dst: /usr/share/doc/kith/third-party-licences.txt }
      - { src: README.md, dst: /usr/share/doc/kith/README.md }
      - { src: docs, dst: /usr/share/doc/kith/docs, type: tree }
      - { src: .cache/completions/kith.bash, dst: /usr/share/bash-completion/completions/kith }
      - { src: .cache/completions/kith.zsh, dst: /usr/share/zsh/vendor-completions/_kith }
      - { src: .cache/completions/kith.fish, dst: /usr/share/fish/vendor_completions.d/kith.fish }

checksum:
  extra_files: &wheels
    - glob: dist/wheels/*.whl

release:
  extra_files: *wheels

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot"

changelog:
  disable: true
