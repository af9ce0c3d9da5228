package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/shell"
)

// UsersByNamespace has an index for each kind that uses a permission and does not make its namespace trusted.
var UsersByNamespace = []*Index{
	namespaceIndex(&v1alpha1.AccessPolicy{}), namespaceIndex(&v1alpha1.DNSZone{}), namespaceIndex(&v1alpha1.Group{}),
	namespaceIndex(&v1alpha1.NetworkEgress{}), namespaceIndex(&v1alpha1.NetworkResource{}), namespaceIndex(&v1alpha1.PublishedRoute{}),
	namespaceIndex(&v1alpha1.SetupKey{}), namespaceIndex(&v1alpha1.SidecarProfile{}),
}

// maxCommand leaves room in a condition's message.
const maxCommand = 1500

func (n permissions) commandToAllow(annotation string) string {
	if n.limits.Namespace != n.p.object.GetNamespace() || n.p.view == nil {
		return preflightCommand(n.limits.Namespace)
	}
	if n.p.commands[annotation] == "" {
		command := CommandToAllow(n.p.in, n.limits.Namespace, annotation)
		if len(command) > maxCommand {
			command = preflightCommand(n.limits.Namespace)
		}
		if n.p.commands == nil {
			n.p.commands = map[string]string{}
		}
		n.p.commands[annotation] = command
	}
	return n.p.commands[annotation]
}

func preflightCommand(namespace string) string {
	return "the command that kubectl netbird preflight -n " + namespace + " prints"
}

// CommandToAllow returns the command that lets a namespace do all that its objects ask for. It lists what works without
// the annotation too, because an annotation withdraws whatever it leaves out.
func CommandToAllow(in Input, name, annotation string) string {
	namespace := &corev1.Namespace{}
	in.Cluster.Get(types.NamespacedName{Name: name}, namespace)
	in.Account = in.Account.Aside()
	u := &usage{p: newPlanner(in, namespace)}
	for _, index := range append([]*Index{RoutersByNamespace, ProxiesByNamespace}, UsersByNamespace...) {
		for _, object := range in.Cluster.Find(index, name) {
			u.add(object)
		}
	}
	entries := u.addresses
	if annotation == v1alpha1.AllowedMemberGroupsAnnotation {
		// A tenant chooses these names, and must not slip a pattern or a second entry to whoever pastes the command.
		entries = slices.DeleteFunc(u.groups, func(group string) bool {
			return group == "" || strings.ContainsAny(group, "*,") || strings.ContainsFunc(group, func(r rune) bool { return !unicode.IsPrint(r) })
		})
		if len(entries) == 0 {
			entries = []string{name + "-*"}
		}
	}
	written, annotated := namespace.Annotations[annotation]
	words := []string{"kubectl", "annotate", "namespace", name, annotation + "=" + strings.Join(sorted(append(entries, tenancy.SplitList(written)...)), ",")}
	if annotated {
		words = append(words, "--overwrite")
	}
	return shell.Command(words...)
}

// usage collects what the objects of one namespace need in allowed-member-groups and in allowed-addresses.
type usage struct {
	p                 *planner
	groups, addresses []string
}

func (u *usage) add(object Object) {
	switch object := object.(type) {
	case *v1alpha1.Group:
		if object.Spec.Ownership == v1alpha1.OwnershipOwn || object.Spec.Ownership != v1alpha1.OwnershipBorrow && object.Status.Ownership != v1alpha1.Borrowed {
			u.groups = append(u.groups, object.Spec.Name)
		}
	case *v1alpha1.SetupKey:
		u.addGroups(object, slices.DeleteFunc(slices.Clone(object.Spec.AutoGroups), func(ref v1alpha1.GroupReference) bool { return ref.Name == netbird.AllGroup }))
		u.addPeerNames(object.Spec.AllowExtraDNSLabels)
	case *v1alpha1.SidecarProfile:
		u.addPeerNames(len(object.Spec.ExtraDNSLabels) > 0)
	case *v1alpha1.AccessPolicy:
		for _, rule := range object.Spec.Rules {
			if u.addGroups(object, destinationGroupsOf(rule)); rule.Bidirectional {
				u.addGroups(object, sourcesOf(rule))
			}
		}
	case *v1alpha1.NetworkResource:
		u.addResource(object)
	case *v1alpha1.NetworkEgress:
		host, _ := hostOf(object.Spec.Target)
		u.addAddresses(host)
	case *v1alpha1.DNSZone:
		u.addAddresses(object.Spec.Domain)
	case *v1alpha1.NetworkRouter:
		u.addAddresses(object.Spec.AddressRanges...)
	case *v1alpha1.PublishedRoute:
		u.addRoute(object)
	}
}

func (u *usage) addGroups(user Object, refs []v1alpha1.GroupReference) {
	for _, ref := range refs {
		switch local := (&v1alpha1.Group{}); {
		case ref.LocalRef != nil:
			u.p.in.Cluster.Get(types.NamespacedName{Namespace: user.GetNamespace(), Name: ref.LocalRef.Name}, local)
			u.groups = append(u.groups, local.Spec.Name)
		case ref.ID != "":
			group, _ := u.p.view.Groups().Get(ref.ID)
			u.groups = append(u.groups, group.Name)
		default:
			u.groups = append(u.groups, ref.Name)
		}
	}
}

func (u *usage) addAddresses(texts ...string) {
	for _, text := range texts {
		if parsed, err := address.Parse(text); err == nil {
			u.addresses = append(u.addresses, parsed.String())
		}
	}
}

func (u *usage) addPeerNames(wanted bool) {
	if wanted {
		u.addresses = append(u.addresses, tenancy.EveryPeerName)
	}
}

func (u *usage) addResource(resource *v1alpha1.NetworkResource) {
	u.addGroups(resource, resource.Spec.Groups)
	u.addAddresses(resource.Spec.Address)
	if ref, service := resource.Spec.ServiceRef, (&corev1.Service{}); ref != nil && u.p.in.Cluster.Get(types.NamespacedName{Namespace: resource.Namespace, Name: ref.Name}, service) {
		counted, _ := countedAddresses(service, resource.Spec.Via, u.p.settings.ClusterDNS)
		u.addAddresses(textsOf(counted.addresses)...)
	}
	for _, text := range resource.Spec.DNSAliases {
		alias, _ := address.ParseAlias(text)
		if strings.Contains(alias, ".") {
			u.addAddresses(alias)
			continue
		}
		router := &v1alpha1.NetworkRouter{}
		u.p.in.Cluster.Get(resource.RouterKey(), router)
		if zone, _ := u.p.zoneOf(router); zone.ID != "" && (strings.TrimSpace(text) == "*" || u.p.hasWildcard(zone)) {
			u.addAddresses(cmp.Or(alias, "*") + "." + zone.Domain)
		}
	}
}

func (u *usage) addRoute(published *v1alpha1.PublishedRoute) {
	for _, service := range published.Status.Services {
		u.addAddresses(service.Hostname)
	}
	if route := (&gatewayv1.HTTPRoute{}); u.p.settings.GatewayAPI && u.p.in.Cluster.Get(KeyOf(published), route) {
		for _, hostname := range route.Spec.Hostnames {
			u.addAddresses(string(hostname))
		}
	}
}
