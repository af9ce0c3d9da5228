package testenv

import (
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
)

// InitialScenario holds all six kinds, and makes every type of NetBird object. What others refer to comes first.
const InitialScenario = `
---
{apiVersion: netbird.io/v1alpha1, kind: Group, metadata: {name: devs}, spec: {name: devs}}
` + unchanged + `
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: ci}
spec: {name: ci, duration: 720h, autoGroups: [{localRef: {name: devs}}]}
---
{apiVersion: netbird.io/v1alpha1, kind: SetupKey, metadata: {name: kiosks}, spec: {name: kiosks}}
---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {name: prod}
spec:
  domain: prod.example.internal
  distributionGroups: [{localRef: {name: devs}}, {name: staff}]
  records: [{name: db, type: CNAME, content: db.example.com}, {name: cache, type: A, content: 198.51.100.7}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: prod}
spec:
  dnsZoneRef: {name: prod.example.internal}
  groups: [{localRef: {name: gateways}}]
  workloadOverride: {replicas: 1}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: web}
spec:
  networkRouterRef: {name: prod}
  serviceRef: {name: web}
  dnsAliases: [wiki, portal.example.internal]
  groups: [{localRef: {name: gateways}}]
  access: [{from: [{localRef: {name: devs}}]}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: nodes}
spec: {networkRouterRef: {name: prod}, address: 10.0.0.0/24}
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: oncall}
spec:
  rules:
    - {from: [{name: staff}, {localRef: {name: devs}}], to: [{resourceRef: {name: nodes}}], ports: [{port: 22}]}
    - {from: [{name: staff}], to: [{group: {localRef: {name: gateways}}}], ports: [{protocol: ICMP}]}
`

// UpdatedScenario is InitialScenario with a change to every kind. It updates every type of NetBird object, replaces a
// key, and adds and removes records and policies.
const UpdatedScenario = `
---
{apiVersion: netbird.io/v1alpha1, kind: Group, metadata: {name: devs}, spec: {name: developers}}
` + unchanged + `
apiVersion: netbird.io/v1alpha1
kind: SetupKey
metadata: {name: ci}
spec: {name: ci, duration: 720h, autoGroups: [{localRef: {name: devs}}, {name: staff}]}
---
{apiVersion: netbird.io/v1alpha1, kind: SetupKey, metadata: {name: kiosks}, spec: {name: kiosks, ephemeral: true}}
---
apiVersion: netbird.io/v1alpha1
kind: DNSZone
metadata: {name: prod}
spec:
  domain: prod.example.internal
  searchDomain: true
  distributionGroups: [{localRef: {name: devs}}]
  records: [{name: db, type: CNAME, content: db.example.com, ttl: 60}, {name: queue, type: A, content: 198.51.100.8}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata: {name: prod}
spec:
  networkName: production
  metric: 100
  dnsZoneRef: {name: prod.example.internal}
  groups: [{localRef: {name: gateways}}]
  workloadOverride: {replicas: 1}
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: web}
spec:
  networkRouterRef: {name: prod}
  serviceRef: {name: web}
  dnsAliases: [docs, portal.example.internal]
  access: [{from: [{localRef: {name: devs}}], postureChecks: [{name: managed}]}]
---
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata: {name: nodes}
spec: {networkRouterRef: {name: prod}, address: 10.0.1.0/24}
---
apiVersion: netbird.io/v1alpha1
kind: AccessPolicy
metadata: {name: oncall}
spec:
  rules:
    - from: [{name: staff}]
      to: [{resourceRef: {name: nodes}}]
      ports: [{port: 2222}, {protocol: UDP, port: 6000, endPort: 6100}]
`

const unchanged = `---
{apiVersion: netbird.io/v1alpha1, kind: Group, metadata: {name: gateways}, spec: {name: gateways}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---`

// Collections are the routes to which the scenario posts, as patterns for faultproxy.Match.
var Collections = []string{
	"/api/groups", "/api/setup-keys", "/api/networks", "/api/networks/*/routers", "/api/networks/*/resources",
	"/api/dns/zones", "/api/dns/zones/*/records", "/api/policies",
}

var objectName = regexp.MustCompile(`(metadata|localRef|resourceRef|networkRouterRef): \{name: `)

// Renamed puts "new-" before the name of each of a manifest's objects but its Service, and changes nothing else.
func Renamed(manifest string) string {
	renamed := objectName.ReplaceAllString(manifest, "${0}new-")
	return strings.ReplaceAll(renamed, "kind: Service, metadata: {name: new-", "kind: Service, metadata: {name: ")
}

// Phase is a part of the scenario's life.
type Phase string

// The phases.
const (
	PhaseCreate Phase = "create"
	PhaseUpdate Phase = "update"
	PhaseDelete Phase = "delete"
)

// Phases are in the order in which they happen.
var Phases = []Phase{PhaseCreate, PhaseUpdate, PhaseDelete}

// RunPhase makes the phase's change in Kubernetes, and waits for convergence.
func (e *Env) RunPhase(phase Phase) {
	GinkgoHelper()
	By("running the scenario's " + string(phase))
	switch phase {
	case PhaseCreate:
		e.Apply(InitialScenario)
	case PhaseUpdate:
		e.Apply(UpdatedScenario)
	case PhaseDelete:
		e.Delete(UpdatedScenario)
	}
	e.WaitConverged()
}
