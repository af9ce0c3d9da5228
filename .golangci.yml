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
          files: ["**/internal/plan/**", "!$test"]
          deny:
            - pkg: context$
              desc: &pure decisions are pure functions, so take what was observed as an input
            - pkg: net/http
              desc: *pure
            - pkg: sigs.k8s.io/controller-runtime
              desc: *pure
            - pkg: github.com/fluxcd/pkg/runtime
              desc: *pure
            - pkg: github.com/netbird-operator/netbird-operator/internal/kinds
              desc: *pure
            - pkg: github.com/netbird-operator/netbird-operator/internal/reconcile
              desc: *pure
            - pkg: github.com/netbird-operator/netbird-operator/internal/simulate
              desc: *pure
            - pkg: github.com/netbird-operator/netbird-operator/internal/operator
              desc: *pure
            - pkg: github.com/netbird-operator/netbird-operator/internal/plugin
              desc: *pure
        # Any other package under plan is a kind.
        shared-by-kinds:
          list-mode: lax
          files:
            - "**/internal/plan/*.go"
            - "**/internal/plan/{access,address,annotation,names,podpatch,problem,tenancy,workload}/**"
            - "**/internal/plan/{accountwarning,adoption,childspec,clustername,dnsrecord,endpointslice,expose,groupref,hostname,peerset,person,proxyservice}/**"
            - "**/internal/reconcile/**"
            - "!$test"
          allow:
            - github.com/netbird-operator/netbird-operator/internal/plan/access$
            - github.com/netbird-operator/netbird-operator/internal/plan/accountwarning$
            - github.com/netbird-operator/netbird-operator/internal/plan/address$
            - github.com/netbird-operator/netbird-operator/internal/plan/adoption$
            - github.com/netbird-operator/netbird-operator/internal/plan/annotation$
            - github.com/netbird-operator/netbird-operator/internal/plan/childspec$
            - github.com/netbird-operator/netbird-operator/internal/plan/clustername$
            - github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord$
            - github.com/netbird-operator/netbird-operator/internal/plan/endpointslice$
            - github.com/netbird-operator/netbird-operator/internal/plan/expose$
            - github.com/netbird-operator/netbird-operator/internal/plan/groupref$
            - github.com/netbird-operator/netbird-operator/internal/plan/hostname$
            - github.com/netbird-operator/netbird-operator/internal/plan/names$
            - github.com/netbird-operator/netbird-operator/internal/plan/peerset$
            - github.com/netbird-operator/netbird-operator/internal/plan/person$
            - github.com/netbird-operator/netbird-operator/internal/plan/podpatch$
            - github.com/netbird-operator/netbird-operator/internal/plan/problem$
            - github.com/netbird-operator/netbird-operator/internal/plan/proxyservice$
            - github.com/netbird-operator/netbird-operator/internal/plan/tenancy$
            - github.com/netbird-operator/netbird-operator/internal/plan/workload$
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/plan/
              desc: what all kinds share imports no kind
        reconcile:
          list-mode: lax
          files: ["**/internal/reconcile/**", "!$test"]
          deny:
            - pkg: sigs.k8s.io/controller-runtime
              desc: &loop the loop knows only its two interfaces, and the kinds that it is given
            - pkg: github.com/netbird-operator/netbird-operator/internal/kinds
              desc: *loop
            - pkg: github.com/netbird-operator/netbird-operator/internal/simulate
              desc: *loop
            - pkg: github.com/netbird-operator/netbird-operator/internal/operator
              desc: *loop
            - pkg: github.com/netbird-operator/netbird-operator/internal/plugin
              desc: *loop
        operator:
          list-mode: lax
          files: ["**/internal/operator/**", "**/cmd/netbird-operator/**", "!$test"]
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/simulate
              desc: &real the operator runs on the real cluster and account
            - pkg: github.com/netbird-operator/netbird-operator/internal/plugin
              desc: *real
        simulate:
          list-mode: lax
          files: ["**/internal/simulate/**", "!$test"]
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/operator
              desc: &memory a simulation has its cluster and its account in memory
            - pkg: github.com/netbird-operator/netbird-operator/internal/plugin
              desc: *memory
        plugin:
          list-mode: lax
          files: ["**/internal/plugin/**", "**/cmd/kubectl-netbird/**", "!$test"]
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/operator
              desc: the plugin gets its answers from simulate and plan
        agent:
          list-mode: lax
          files: ["**/internal/agent/**", "!$test"]
          allow:
            - github.com/netbird-operator/netbird-operator/internal/agent
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/
              desc: what runs in pods has no token and makes no plan
        # An allow list, so that Kubernetes cannot come in through another of our packages.
        no-kubernetes:
          list-mode: strict
          files:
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
        reach:
          list-mode: lax
          files:
            - "**/test/oracle/reach/**"
          deny:
            - pkg: github.com/netbird-operator/netbird-operator/internal/plan/access
              desc: reach judges access, so it must not share its code
    errcheck:
      # These return a problem that is already recorded, for the caller to add to.
      exclude-functions:
        - (*github.com/netbird-operator/netbird-operator/internal/plan.Planner).Warn
        - (*github.com/netbird-operator/netbird-operator/internal/plan.Planner).Notify
        - (*github.com/netbird-operator/netbird-operator/internal/plan/problem.Problem).About
        - (*github.com/netbird-operator/netbird-operator/internal/plan/problem.Problem).In
        - (*github.com/netbird-operator/netbird-operator/internal/plan/problem.Problem).WithFix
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
        path-except: ^internal/plan/
      - linters: [forbidigo]
        path: _test\.go$

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
