package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/reach"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/testenv/operator"
	"github.com/netbird-operator/netbird-operator/test/world"
)

const (
	accessDomain = "prod.example.internal"
	// accessViaProd attaches a resource of any namespace to the router of newRoutedAccessWorld.
	accessViaProd = "networkRouterRef: {name: prod, namespace: '${ns0}'}"
)

// accessWorld is a world whose account has the groups devs, ops and guests and the posture check managed.
type accessWorld struct{ *world.World }

func newAccessWorld(options world.Options) accessWorld {
	GinkgoHelper()
	options.OperatorStopped, options.Node.ManualLiveness = true, true
	w := accessWorld{world.New(options)}
	for _, name := range []string{"devs", "ops", "guests"} {
		w.addGroup(name)
	}
	w.addPostureCheck("managed")
	w.StartOperator()
	return w
}

// newRoutedAccessWorld adds a DNSZone and a NetworkRouter, both named prod, to the first namespace.
func newRoutedAccessWorld(options world.Options) accessWorld {
	GinkgoHelper()
	w := newAccessWorld(options)
	w.declare("DNSZone", "prod", "domain: %s, distributionGroups: [{name: All}]", accessDomain)
	w.declareRouter("prod", "dnsZoneRef: {name: "+accessDomain+"}")
	w.WaitAllReady()
	return w
}

// accessWithoutPolls leaves the operator only its watches and early rereads to notice a change by.
func accessWithoutPolls(options *operator.Options) { options.SyncInterval = time.Hour }

// in returns the same world with another of its namespaces as the default.
func (w accessWorld) in(namespace int) accessWorld {
	other := *w.World
	other.Namespace = w.Namespaces[namespace]
	return accessWorld{&other}
}

func accessManifest(kind, name, spec string) string {
	apiVersion := v1alpha1.GroupVersion.String()
	if kind == "Service" {
		apiVersion = "v1"
	}
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", apiVersion, kind, name, spec)
}

// declare applies one object, whose spec is given in YAML's flow style without the outer braces.
func (w accessWorld) declare(kind, name, spec string, args ...any) {
	GinkgoHelper()
	w.Apply(accessManifest(kind, name, fmt.Sprintf(spec, args...)))
}

func (w accessWorld) declareRouter(name, spec string) {
	GinkgoHelper()
	w.declare("NetworkRouter", name, "workloadOverride: {replicas: 1}, %s", spec)
}

func (w accessWorld) declareResource(name, spec string, args ...any) world.Handle[*v1alpha1.NetworkResource] {
	GinkgoHelper()
	w.declare("NetworkResource", name, accessViaProd+", "+spec, args...)
	return w.Resource(name)
}

func (w accessWorld) declarePolicy(name, spec string, args ...any) world.Handle[*v1alpha1.AccessPolicy] {
	GinkgoHelper()
	w.declare("AccessPolicy", name, spec, args...)
	return w.Policy(name)
}

// declareService applies a Service on TCP port 443, and returns its cluster IP.
func (w accessWorld) declareService(name string) string {
	GinkgoHelper()
	w.declare("Service", name, "selector: {app: web}, ports: [{port: 443, targetPort: 8443}]")
	return w.Service(name).Get().Spec.ClusterIP
}

// expose gives devs a new Service, and returns its cluster IP.
func (w accessWorld) expose(name string) string {
	GinkgoHelper()
	ip := w.declareService(name)
	w.declareResource(name, "serviceRef: {name: %s}, access: [{from: [{name: devs}]}]", name).WaitReady()
	return ip
}

func (w accessWorld) serviceName(service string) string {
	return service + "." + w.Namespace + "." + accessDomain
}

func (w accessWorld) namespace() world.Handle[*corev1.Namespace] {
	return world.Object[*corev1.Namespace](w.World, w.Namespace).In("")
}

func (w accessWorld) allow(annotation, list string) {
	GinkgoHelper()
	w.namespace().Edit(func(namespace *corev1.Namespace) {
		metav1.SetMetaDataAnnotation(&namespace.ObjectMeta, annotation, list)
	})
}

func (w accessWorld) laptop(groups ...string) reach.Laptop {
	GinkgoHelper()
	return reach.LaptopIn(w.Account(), groups...)
}

// openTo and resolver return functions, for Eventually.
func (w accessWorld) openTo(group, address string) func() string {
	return func() string { return w.laptop(group).OpenTo(address) }
}

func (w accessWorld) resolver(name string) func() []string {
	return func() []string { return w.laptop().Resolve(name) }
}

func accessMust[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func (w accessWorld) addGroup(name string) string {
	GinkgoHelper()
	return accessMust(w.NetBird.Groups().Create(w.Ctx, netbirdserver.Group{Name: name})).ID
}

func (w accessWorld) addPostureCheck(name string) string {
	GinkgoHelper()
	checks := netbirdserver.Checks{NetBirdVersion: netbirdserver.VersionCheck{MinVersion: "0.60.0"}}
	return accessMust(w.NetBird.PostureChecks().Create(w.Ctx, netbirdserver.PostureCheck{Name: name, Checks: checks})).ID
}

func (w accessWorld) addZone(name, domain string) string {
	GinkgoHelper()
	zone := netbirdserver.Zone{Name: name, Domain: domain, Enabled: true, DistributionGroups: netbirdserver.IDs{w.groupID("All")}}
	return accessMust(w.NetBird.Zones().Create(w.Ctx, zone)).ID
}

// addRecord makes an A record whose TTL is not the operator's, so that a rewrite would show.
func (w accessWorld) addRecord(zoneID, name, ip string) netbirdserver.Record {
	GinkgoHelper()
	return accessMust(w.NetBird.Records(zoneID).Create(w.Ctx, netbirdserver.Record{Name: name, Type: "A", Content: ip, TTL: 77}))
}

// deleteDefaultPolicy removes what lets every peer reach every other, which would hide what a rule does between groups.
func (w accessWorld) deleteDefaultPolicy() {
	GinkgoHelper()
	Expect(w.NetBird.Policies().Delete(w.Ctx, w.Account().Policies[0].ID)).To(Succeed())
}

// groupID is empty if there is no such group.
func (w accessWorld) groupID(name string) string {
	GinkgoHelper()
	for _, group := range accessMust(w.NetBird.Groups().List(w.Ctx)) {
		if group.Name == name {
			return group.ID
		}
	}
	return ""
}

func (w accessWorld) remoteResource(name string) netbirdserver.Resource {
	GinkgoHelper()
	status := w.Resource(name).Get().Status
	return accessMust(w.NetBird.Resources(status.NetworkID).Get(w.Ctx, status.ResourceID))
}

// remotePolicies finds an AccessPolicy's policies by their marker, so that it also sees those that status omits.
func (w accessWorld) remotePolicies(name string) []netbirdserver.Policy {
	GinkgoHelper()
	return slices.DeleteFunc(accessMust(w.NetBird.Policies().List(w.Ctx)), func(policy netbirdserver.Policy) bool {
		return !strings.Contains(policy.Description, "/AccessPolicy/"+w.Namespace+"/"+name+"/")
	})
}

func (w accessWorld) records(name string) (named []netbirdserver.Record) {
	GinkgoHelper()
	for _, zone := range accessMust(w.NetBird.Zones().List(w.Ctx)) {
		named = append(named, slices.DeleteFunc(zone.Records, func(r netbirdserver.Record) bool { return r.Name != name })...)
	}
	return named
}

// forbid looks at the account after each of the operator's writes, and fails the spec if it was ever in a bad state.
func (w accessWorld) forbid(what string, isBad func(netbirdserver.Account) bool) {
	var mu sync.Mutex
	var offences []string
	rule := w.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Writes: true}, After: func(write faultproxy.Request) {
		if account, err := w.NetBird.Snapshot(w.Ctx); err != nil || isBad(account) {
			mu.Lock()
			defer mu.Unlock()
			offences = append(offences, fmt.Sprintf("%s %s %s (reading: %v)", write.Method, write.Path, write.Body, err))
		}
	}})
	DeferCleanup(func() {
		rule.Remove()
		mu.Lock()
		defer mu.Unlock()
		Expect(offences).To(BeEmpty(), "after these writes, %s", what)
	})
}

// accessWaitNotReady returns the message of Ready=False.
func accessWaitNotReady[T client.Object](object world.Handle[T], reason string) string {
	GinkgoHelper()
	return object.WaitCondition(v1alpha1.ReadyCondition, metav1.ConditionFalse, reason).Message
}

// accessWaitStalled returns the message of Stalled=True.
func accessWaitStalled[T client.Object](object world.Handle[T], reason string) string {
	GinkgoHelper()
	return object.WaitCondition(v1alpha1.StalledCondition, metav1.ConditionTrue, reason).Message
}

// accessWaitWarning returns the message of Warning=True.
func accessWaitWarning[T client.Object](object world.Handle[T], reason string) string {
	GinkgoHelper()
	return object.WaitCondition(v1alpha1.WarningCondition, metav1.ConditionTrue, reason).Message
}

// accessSuspend also changes the given fields of the spec, which the operator must then leave unapplied.
func accessSuspend[T client.Object](object world.Handle[T], fields ...string) {
	GinkgoHelper()
	object.Patch("spec: {suspend: true, " + strings.Join(fields, ", ") + "}")
	object.WaitCondition(v1alpha1.SyncedCondition, metav1.ConditionFalse, v1alpha1.ReasonSuspended)
}
