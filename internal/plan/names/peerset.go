package names

import "k8s.io/apimachinery/pkg/util/validation"

// The values of NameLabel on the pods that the operator runs.
const (
	RouterApp = "networkrouter"
	ProxyApp  = "clusterproxy"
	EgressApp = "networkegress"
)

// PeerSetApps lists them.
var PeerSetApps = []string{RouterApp, ProxyApp, EgressApp}

// A ReplicaSet's name is its Deployment's, a dash and up to ten characters.
const maxDeploymentName = validation.DNS1123SubdomainMaxLength - 11

// PeerSet names the objects that run a set of NetBird peers, in their owner's namespace.
type PeerSet struct{ App, Owner string }

// Router is the set of a NetworkRouter's routing pods.
func Router(router string) PeerSet { return PeerSet{RouterApp, router} }

// Proxy is the set of a ClusterProxy's pods.
func Proxy(proxy string) PeerSet { return PeerSet{ProxyApp, proxy} }

// Egress is the set of pods that a NetworkRouter's egresses share.
func Egress(router string) PeerSet { return PeerSet{EgressApp, router} }

// Child names the set's Group, SetupKey, Deployment and PodDisruptionBudget.
func (s PeerSet) Child() string { return fit(s.App+"-"+s.Owner, maxDeploymentName) }

// Instance is the value of InstanceLabel on the set's pods.
func (s PeerSet) Instance() string { return fit(s.Owner, validation.DNS1123LabelMaxLength) }

// Selector selects the set's pods.
func (s PeerSet) Selector() map[string]string {
	return map[string]string{NameLabel: s.App, InstanceLabel: s.Instance()}
}

// CASecret names the Secret that carries the private CA to the set's pods.
func (s PeerSet) CASecret() string { return fitObject(s.App + "-" + s.Owner + "-ca") }
