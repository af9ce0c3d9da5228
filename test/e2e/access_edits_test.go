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
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// The names are few, so that random specs often meet.
var (
	serviceNames  = []string{"s0", "s1"}
	resourceNames = []string{"r0", "r1", "r2"}
	policyNames   = []string{"p0", "p1"}
	groupNames    = []string{"devs", "ops", "guests", "team"}
	portChoices   = []v1alpha1.Port{
		{Protocol: "TCP", Port: 22}, {Protocol: "TCP", Port: 80}, {Protocol: "TCP", Port: 80, EndPort: 90}, {Protocol: "TCP", Port: 443},
		{Protocol: "UDP", Port: 53}, {Protocol: "UDP", Port: 80, EndPort: 90}, {Protocol: "ICMP"}, {Protocol: "All"},
	}
)

// randomEditor makes random edits to a namespace, and the same ones to its model.
type randomEditor struct {
	env    *testenv.Env
	random *rand.Rand
	model  *accessModel
	// references holds every way to name a group, and some that name none.
	references []v1alpha1.GroupReference
	// serviceIPs holds deleted Services' IPs too, which must not stay open.
	serviceIPs []string
}

func newRandomEditor(env *testenv.Env, seed uint64) *randomEditor {
	e := &randomEditor{env: env, random: rand.New(rand.NewPCG(seed, 0)), model: newAccessModel(env.Namespace)}
	e.references = []v1alpha1.GroupReference{{Name: "absent"}, {LocalRef: &v1alpha1.LocalReference{Name: "team"}}}
	for _, name := range []string{"devs", "ops", "guests"} {
		id := env.GroupID(name)
		e.references = append(e.references, v1alpha1.GroupReference{Name: name}, v1alpha1.GroupReference{ID: id})
		e.model.groups[name], e.model.groups[id] = name, name
	}
	return e
}

func pick[T any](e *randomEditor, choices ...T) T { return choices[e.random.IntN(len(choices))] }

func several[T any](e *randomEditor, least, most int, next func() T) (items []T) {
	for range least + e.random.IntN(most-least+1) {
		items = append(items, next())
	}
	return items
}

func (e *randomEditor) oneIn(n int) bool { return e.random.IntN(n) == 0 }

func (e *randomEditor) group() v1alpha1.GroupReference { return pick(e, e.references...) }

func (e *randomEditor) access() v1alpha1.Access {
	access := v1alpha1.Access{
		From:  several(e, 1, 3, func() v1alpha1.Source { return v1alpha1.Source{GroupReference: e.group(), Optional: e.oneIn(3)} }),
		Ports: several(e, 1, 3, func() v1alpha1.Port { return pick(e, portChoices...) }),
	}
	if e.oneIn(3) {
		access.PostureChecks = several(e, 1, 2, func() v1alpha1.PostureCheckReference {
			return v1alpha1.PostureCheckReference{Name: pick(e, "managed", "managed", "recent", "absent")}
		})
	}
	return access
}

func (e *randomEditor) rule() v1alpha1.AccessRule {
	access := e.access()
	to := several(e, 1, 2, func() v1alpha1.Destination {
		if e.oneIn(3) {
			return v1alpha1.Destination{Group: new(e.group())}
		}
		return v1alpha1.Destination{ResourceRef: &v1alpha1.LocalReference{Name: pick(e, resourceNames...)}}
	})
	return v1alpha1.AccessRule{From: access.From, To: to, Ports: access.Ports, PostureChecks: access.PostureChecks, Bidirectional: e.oneIn(4)}
}

func (e *randomEditor) apply(kind, name string, spec any) {
	encoded := testenv.Must(json.Marshal(spec))
	GinkgoWriter.Printf("apply %s %s %s\n", kind, name, encoded)
	e.env.Declare(kind, name, "%s", encoded[1:len(encoded)-1])
}

func (e *randomEditor) writePolicy(name string) {
	spec := v1alpha1.AccessPolicySpec{Rules: several(e, 1, 3, e.rule)}
	if old := e.model.policies[name].Rules; len(old) > 0 && !e.oneIn(3) {
		spec.Rules = append(old[e.random.IntN(len(old)):], spec.Rules[0])
		e.random.Shuffle(len(spec.Rules), func(i, j int) { spec.Rules[i], spec.Rules[j] = spec.Rules[j], spec.Rules[i] })
	}
	if e.oneIn(4) {
		spec.ExpiresAt = &metav1.Time{Time: time.Now().AddDate(pick(e, -1, 1), 0, 0)}
	}
	e.apply("AccessPolicy", name, spec)
	e.model.policies[name] = spec
}

func (e *randomEditor) writeResource(name string) {
	spec := v1alpha1.NetworkResourceSpec{
		NetworkRouterRef: v1alpha1.RouterReference{Name: "prod", Namespace: e.env.Namespaces[0]},
		Groups:           several(e, 0, 2, e.group),
		Access:           several(e, 0, 2, e.access),
	}
	if e.oneIn(2) {
		spec.Address = pick(e, "192.0.2.1", "192.0.2.0/24", "2001:db8::/64", "db.example.com", "*.example.com")
	} else {
		spec.ServiceRef = &v1alpha1.LocalReference{Name: pick(e, serviceNames...)}
		spec.DNSAliases = pick(e, nil, []string{name})
		if len(spec.Access) > 0 && !e.oneIn(3) {
			spec.Access[0].Ports = nil
		}
	}
	e.apply("NetworkResource", name, spec)
	e.model.resources[name] = spec
}

// writeService replaces the Service, since its cluster IP cannot be changed.
func (e *randomEditor) writeService(name string) {
	e.deleteService(name)
	spec := fmt.Sprintf("selector: {app: web}, ports: [{name: a, port: %d, targetPort: %d}, {name: b, port: 53, protocol: %s}], %s",
		pick(e, 80, 443), pick(e, 22, 85), pick(e, "TCP", "UDP", "SCTP"),
		pick(e, "", "clusterIP: None", "ipFamilies: [IPv6]", "ipFamilyPolicy: RequireDualStack"))
	GinkgoWriter.Printf("apply Service %s %s\n", name, spec)
	e.env.Declare("Service", name, "%s", spec)
	e.model.services[name] = e.env.Service(name).Get().Spec
	e.serviceIPs = append(e.serviceIPs, e.model.services[name].ClusterIPs...)
}

// deleteIfExists waits, because an object that is being deleted cannot be written again.
func deleteIfExists[T client.Object](object testenv.Handle[T]) {
	GinkgoHelper()
	if object.Exists() {
		GinkgoWriter.Println("delete", object)
		object.DeleteAndWait()
	}
}

func (e *randomEditor) deleteService(name string) {
	deleteIfExists(e.env.Service(name))
	delete(e.model.services, name)
}

func (e *randomEditor) deleteResource(name string) {
	deleteIfExists(e.env.Resource(name))
	delete(e.model.resources, name)
}

func (e *randomEditor) deletePolicy(name string) {
	deleteIfExists(e.env.Policy(name))
	delete(e.model.policies, name)
}

func (e *randomEditor) toggleGroup() {
	const key = "localRef team"
	if _, exists := e.model.groups[key]; exists {
		deleteIfExists(e.env.Group("team"))
		delete(e.model.groups, key)
		return
	}
	e.apply("Group", "team", v1alpha1.GroupSpec{Name: "team"})
	e.model.groups[key] = "team"
}

func (e *randomEditor) limitNamespace() {
	annotation := pick(e, v1alpha1.AllowedSourceGroupsAnnotation, v1alpha1.AllowedMemberGroupsAnnotation)
	allowed := append(several(e, 1, 3, func() string { return pick(e, groupNames...) }), "team")
	GinkgoWriter.Printf("allow %s %s\n", annotation, allowed)
	e.env.Allow(annotation, strings.Join(allowed, ","))
	e.model.allowed[annotation] = allowed
}

func (e *randomEditor) writeAll() {
	e.toggleGroup()
	for _, name := range serviceNames {
		e.writeService(name)
	}
	for _, name := range resourceNames {
		e.writeResource(name)
	}
	for _, name := range policyNames {
		e.writePolicy(name)
	}
}

func (e *randomEditor) edit() {
	switch roll := e.random.IntN(20); {
	case roll < 6:
		e.writePolicy(pick(e, policyNames...))
	case roll < 12:
		e.writeResource(pick(e, resourceNames...))
	case roll < 14:
		e.writeService(pick(e, serviceNames...))
	case roll < 16:
		e.limitNamespace()
	case roll == 16:
		e.toggleGroup()
	case roll == 17:
		e.deleteService(pick(e, serviceNames...))
	case roll == 18:
		e.deleteResource(pick(e, resourceNames...))
	default:
		e.deletePolicy(pick(e, policyNames...))
	}
}
