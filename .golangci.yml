version: "2"

run:
  tests: true
  build-tags: [real]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - ginkgolinter
    - gocyclo
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    # A package name is a prefix, unless it ends in $.
    depguard:
      rules:
        pure:
          list-mode: lax
          files:
            - "**/internal/plan/**"
            - "**/internal/plan/access/**"
            - "**/internal/plan/workload/**"
            - "**/internal/plan/podpatch/**"
            - "!$test"
          deny:
            - pkg: context$
              desc: &pure decisions are pure functions, so take what was observed as an input
            - pkg: net/http
              desc: *pure
            - pkg: sigs.k8s.io/controller-runtime
              desc: *pure
            - pkg: github.com/fluxcd/pkg/runtime
              desc: *pure
            - pkg: github.com/netbird-operator/netbird-operator/internal/operator/lifecycle
              desc: *pure
            - pkg: github.com/netbird-operator/netbird-operator/internal/controller
              desc: *pure
        # Every directory under internal/controller is a kind, except the three that are allowed.
        kinds:
          list-mode: lax
          files:
            - "**/internal/controller/*/**"
            - "!$test"
          allow:
            - github.com/netbird-operator/netbird-operator/internal/controller/children$
            - github.com/netbird-operator/netbird-operator/internal/controller/peerset$
            - github.com/netbird-operator/netbird-operator/internal/controller/scope$
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/controller
              desc: only internal/controller itself imports a kind, so move what is shared to scope, children or peerset
        plugin:
          list-mode: lax
          files:
            - "**/internal/plugin/**"
            - "**/cmd/kubectl-netbird/**"
            - "!$test"
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/controller
              desc: the plugin gets its answers from plan and access
        # An allow list, so that Kubernetes cannot come in through another of our packages.
        no-kubernetes:
          list-mode: strict
          files:
            - "**/internal/netbird/account/**"
            - "**/internal/plan/address/**"
            - "**/internal/digest/**"
            - "**/internal/reconcile/fairqueue/**"
            - "**/internal/netbird/**"
            - "**/internal/wake/**"
            - "!$test"
          allow:
            - $gostd
            - github.com/go-logr/logr
            - go4.org/netipx
            - golang.org/x/
            - github.com/netbird-operator/netbird-operator/internal/plan/address$
            - github.com/netbird-operator/netbird-operator/internal/digest$
            - github.com/netbird-operator/netbird-operator/internal/netbird$
            - github.com/netbird-operator/netbird-operator/internal/wake$
        lifecycle:
          list-mode: lax
          files:
            - "**/internal/operator/lifecycle/**"
            - "!$test"
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/netbird/account
              desc: &loop the reconcile loop knows nothing of NetBird
            - pkg: github.com/netbird-operator/netbird-operator/internal/netbird
              desc: *loop
        reach:
          list-mode: lax
          files:
            - "**/test/oracle/reach/**"
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/plan/access
              desc: reach judges access, so it must not share its code
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until)$
          msg: the time is an input of a decision
    gocyclo:
      min-complexity: 20
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist:
        - github.com/onsi/ginkgo/v2
        - github.com/onsi/gomega
        - github.com/onsi/gomega/gstruct
  exclusions:
    presets:
      - comments
      - std-error-handling
    rules:
      # Ginkgo and Gomega are made to be dot-imported; staticcheck refuses any other.
      - linters: [revive]
        text: "^dot-imports:"
      # Only decisions must do without the clock.
      - linters: [forbidigo]
        path-except: ^internal/(plan|access)/
      - linters: [forbidigo]
        path: _test\.go$

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
