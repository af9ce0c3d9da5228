package names

import (
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"
)

const (
	RouterApp       = "networkrouter"
	ProxyApp        = "clusterproxy"
	EgressApp       = "networkegress"
	ReverseProxyApp = "reverseproxy"
)

var PeerSetApps = []string{RouterApp, ProxyApp, EgressApp, ReverseProxyApp}

// A ReplicaSet's name is its Deployment's, a dash and up to ten characters.
const maxDeploymentName = validation.DNS1123SubdomainMaxLength - 11

// PeerSet names the objects that run a set of NetBird peers, in their owner's namespace.
type PeerSet struct{ App, Owner string }

func Router(router string) PeerSet { return PeerSet{RouterApp, router} }

func Proxy(proxy string) PeerSet { return PeerSet{ProxyApp, proxy} }

func Egress(router string) PeerSet { return PeerSet{EgressApp, router} }

// ReverseProxy has no group and no key: NetBird makes its peers itself, and lists none of them.
func ReverseProxy(proxy string) PeerSet { return PeerSet{ReverseProxyApp, proxy} }

// Child names the set's Group, SetupKey, Deployment and PodDisruptionBudget.
func (s PeerSet) Child() string { return fit(s.App+"-"+s.Owner, maxDeploymentName) }

func (s PeerSet) Instance() string { return fit(s.Owner, validation.DNS1123LabelMaxLength) }

func (s PeerSet) Selector() map[string]string {
	return map[string]string{NameLabel: s.App, InstanceLabel: s.Instance()}
}

func (s PeerSet) CASecret() string { return fitObject(s.App + "-" + s.Owner + "-ca") }

// AnyPeerSet selects the Deployments and the pods that the operator runs.
func AnyPeerSet() labels.Selector {
	// The key and the values are constants, and valid.
	requirement, _ := labels.NewRequirement(NameLabel, selection.In, PeerSetApps)
	return labels.NewSelector().Add(*requirement)
}
