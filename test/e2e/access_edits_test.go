package e2e_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/world"
)

// The names are few, so that random specs often meet.
var (
	accessServices  = []string{"s0", "s1"}
	accessResources = []string{"r0", "r1", "r2"}
	accessPolicies  = []string{"p0", "p1"}
	accessGroups    = []string{"devs", "ops", "guests", "team"}
	accessPorts     = []v1alpha1.Port{
		{Protocol: "TCP", Port: 22}, {Protocol: "TCP", Port: 80}, {Protocol: "TCP", Port: 80, EndPort: 90}, {Protocol: "TCP", Port: 443},
		{Protocol: "UDP", Port: 53}, {Protocol: "UDP", Port: 80, EndPort: 90}, {Protocol: "ICMP"}, {Protocol: "All"},
	}
)

// accessEditor makes random edits to a namespace, and the same ones to its model.
type accessEditor struct {
	w      accessWorld
	random *rand.Rand
	model  *accessModel
	// references holds every way to name a group, and some that name none.
	references []v1alpha1.GroupReference
	// serviceIPs holds deleted Services' IPs too, which must not stay open.
	serviceIPs []string
}

func newAccessEditor(w accessWorld, seed uint64) *accessEditor {
	e := &accessEditor{w: w, random: rand.New(rand.NewPCG(seed, 0)), model: newAccessModel(w.Namespace)}
	e.references = []v1alpha1.GroupReference{{Name: "absent"}, {LocalRef: &v1alpha1.LocalReference{Name: "team"}}}
	for _, name := range []string{"devs", "ops", "guests"} {
		id := w.groupID(name)
		e.references = append(e.references, v1alpha1.GroupReference{Name: name}, v1alpha1.GroupReference{ID: id})
		e.model.groups[name], e.model.groups[id] = name, name
	}
	return e
}

func accessPick[T any](e *accessEditor, choices ...T) T { return choices[e.random.IntN(len(choices))] }

func accessSeveral[T any](e *accessEditor, least, most int, next func() T) (items []T) {
	for range least + e.random.IntN(most-least+1) {
		items = append(items, next())
	}
	return items
}

func (e *accessEditor) oneIn(n int) bool { return e.random.IntN(n) == 0 }

func (e *accessEditor) group() v1alpha1.GroupReference { return accessPick(e, e.references...) }

func (e *accessEditor) access() v1alpha1.Access {
	access := v1alpha1.Access{
		From:  accessSeveral(e, 1, 3, func() v1alpha1.Source { return v1alpha1.Source{GroupReference: e.group(), Optional: e.oneIn(3)} }),
		Ports: accessSeveral(e, 1, 3, func() v1alpha1.Port { return accessPick(e, accessPorts...) }),
	}
	if e.oneIn(3) {
		access.PostureChecks = accessSeveral(e, 1, 2, func() v1alpha1.PostureCheckReference {
			return v1alpha1.PostureCheckReference{Name: accessPick(e, "managed", "managed", "recent", "absent")}
		})
	}
	return access
}

func (e *accessEditor) rule() v1alpha1.AccessRule {
	access := e.access()
	to := accessSeveral(e, 1, 2, func() v1alpha1.Destination {
		if e.oneIn(3) {
			return v1alpha1.Destination{Group: new(e.group())}
		}
		return v1alpha1.Destination{ResourceRef: &v1alpha1.LocalReference{Name: accessPick(e, accessResources...)}}
	})
	return v1alpha1.AccessRule{From: access.From, To: to, Ports: access.Ports, PostureChecks: access.PostureChecks, Bidirectional: e.oneIn(4)}
}

func (e *accessEditor) apply(kind, name string, spec any) {
	encoded := accessMust(json.Marshal(spec))
	GinkgoWriter.Printf("apply %s %s %s\n", kind, name, encoded)
	e.w.declare(kind, name, "%s", encoded[1:len(encoded)-1])
}

func (e *accessEditor) writePolicy(name string) {
	spec := v1alpha1.AccessPolicySpec{Rules: accessSeveral(e, 1, 3, e.rule)}
	if old := e.model.policies[name].Rules; len(old) > 0 && !e.oneIn(3) {
		spec.Rules = append(old[e.random.IntN(len(old)):], spec.Rules[0])
		e.random.Shuffle(len(spec.Rules), func(i, j int) { spec.Rules[i], spec.Rules[j] = spec.Rules[j], spec.Rules[i] })
	}
	if e.oneIn(4) {
		spec.ExpiresAt = &metav1.Time{Time: time.Now().AddDate(accessPick(e, -1, 1), 0, 0)}
	}
	e.apply("AccessPolicy", name, spec)
	e.model.policies[name] = spec
}

func (e *accessEditor) writeResource(name string) {
	spec := v1alpha1.NetworkResourceSpec{
		NetworkRouterRef: v1alpha1.RouterReference{Name: "prod", Namespace: e.w.Namespaces[0]},
		Groups:           accessSeveral(e, 0, 2, e.group),
		Access:           accessSeveral(e, 0, 2, e.access),
	}
	if e.oneIn(2) {
		spec.Address = accessPick(e, "192.0.2.1", "192.0.2.0/24", "2001:db8::/64", "db.example.com", "*.example.com")
	} else {
		spec.ServiceRef = &v1alpha1.LocalReference{Name: accessPick(e, accessServices...)}
		spec.DNSAliases = accessPick(e, nil, []string{name})
		if len(spec.Access) > 0 && !e.oneIn(3) {
			spec.Access[0].Ports = nil
		}
	}
	e.apply("NetworkResource", name, spec)
	e.model.resources[name] = spec
}

// writeService replaces the Service, since its cluster IP cannot be changed.
func (e *accessEditor) writeService(name string) {
	e.deleteService(name)
	spec := fmt.Sprintf("selector: {app: web}, ports: [{name: a, port: %d, targetPort: %d}, {name: b, port: 53, protocol: %s}], %s",
		accessPick(e, 80, 443), accessPick(e, 22, 85), accessPick(e, "TCP", "UDP", "SCTP"),
		accessPick(e, "", "clusterIP: None", "ipFamilies: [IPv6]", "ipFamilyPolicy: RequireDualStack"))
	GinkgoWriter.Printf("apply Service %s %s\n", name, spec)
	e.w.declare("Service", name, "%s", spec)
	e.model.services[name] = e.w.Service(name).Get().Spec
	e.serviceIPs = append(e.serviceIPs, e.model.services[name].ClusterIPs...)
}

// accessRemove waits, because an object that is being deleted cannot be written again.
func accessRemove[T client.Object](object world.Handle[T]) {
	GinkgoHelper()
	if object.Exists() {
		GinkgoWriter.Println("delete", object)
		object.Delete()
		object.WaitGone()
	}
}

func (e *accessEditor) deleteService(name string) {
	accessRemove(e.w.Service(name))
	delete(e.model.services, name)
}

func (e *accessEditor) deleteResource(name string) {
	accessRemove(e.w.Resource(name))
	delete(e.model.resources, name)
}

func (e *accessEditor) deletePolicy(name string) {
	accessRemove(e.w.Policy(name))
	delete(e.model.policies, name)
}

func (e *accessEditor) toggleGroup() {
	const key = "localRef team"
	if _, exists := e.model.groups[key]; exists {
		accessRemove(e.w.Group("team"))
		delete(e.model.groups, key)
		return
	}
	e.apply("Group", "team", v1alpha1.GroupSpec{Name: "team"})
	e.model.groups[key] = "team"
}

func (e *accessEditor) limitNamespace() {
	annotation := accessPick(e, v1alpha1.AllowedSourceGroupsAnnotation, v1alpha1.AllowedMemberGroupsAnnotation)
	allowed := append(accessSeveral(e, 1, 3, func() string { return accessPick(e, accessGroups...) }), "team")
	GinkgoWriter.Printf("allow %s %s\n", annotation, allowed)
	e.w.allow(annotation, strings.Join(allowed, ","))
	e.model.allowed[annotation] = allowed
}

func (e *accessEditor) writeAll() {
	e.toggleGroup()
	for _, name := range accessServices {
		e.writeService(name)
	}
	for _, name := range accessResources {
		e.writeResource(name)
	}
	for _, name := range accessPolicies {
		e.writePolicy(name)
	}
}

func (e *accessEditor) edit() {
	switch roll := e.random.IntN(20); {
	case roll < 6:
		e.writePolicy(accessPick(e, accessPolicies...))
	case roll < 12:
		e.writeResource(accessPick(e, accessResources...))
	case roll < 14:
		e.writeService(accessPick(e, accessServices...))
	case roll < 16:
		e.limitNamespace()
	case roll == 16:
		e.toggleGroup()
	case roll == 17:
		e.deleteService(accessPick(e, accessServices...))
	case roll == 18:
		e.deleteResource(accessPick(e, accessResources...))
	default:
		e.deletePolicy(accessPick(e, accessPolicies...))
	}
}
