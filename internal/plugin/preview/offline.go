package preview

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
)

// Offline starts from an empty cluster, and an account that has whatever the objects refer to and do not declare.
func Offline(settings plan.Settings, now time.Time) *Preview {
	p := newPreview(settings, now)
	p.offline, p.Account = true, account.Empty(p.accountOptions(), now)
	p.assumeGroup(netbird.AllGroup)
	for _, class := range plan.GatewayClasses() {
		p.apply(class)
	}
	// Every cluster has it, and no folder does.
	p.apply(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "kubernetes"}, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: "https", Port: 443}}}})
	return p
}

// UnnamedGroup goes before the id of a group whose name only NetBird knows.
const UnnamedGroup = "id "

// NetBirdUnread is what any answer without the account assumes.
const NetBirdUnread = "NetBird was not read, so the dashboard's policies are not counted"

// Declaring is Offline with what a cluster declares. What its status shows to be in force needs no permission that is merely absent.
func Declaring(cluster Cluster, settings plan.Settings, now time.Time) (*Preview, error) {
	p := Offline(settings, now)
	p.granted = map[objectKey]bool{}
	for _, object := range cluster.Objects {
		p.granted[keyOf(object)] = isInForce(object)
	}
	return p, p.declareCluster(cluster)
}

// Anew is Offline with what a cluster declares, as if none of it were in force yet.
func Anew(cluster Cluster, settings plan.Settings, now time.Time) (*Preview, error) {
	p := Offline(settings, now)
	return p, p.declareCluster(cluster)
}

func isInForce(object plan.Object) bool {
	switch object := object.(type) {
	case *v1alpha1.AccessPolicy:
		return object.Status.EnabledPolicies > 0
	case *v1alpha1.SetupKey:
		return object.Status.SetupKeyID != ""
	case *v1alpha1.NetworkResource:
		return len(object.Status.PermittedAddresses) > 0
	case *v1alpha1.NetworkEgress:
		return object.Status.Target != ""
	default:
		return false
	}
}

func (p *Preview) declareCluster(cluster Cluster) error {
	var declared []input.Object
	for _, object := range cluster.Objects {
		if plan.KindOf(object) == "EndpointSlice" {
			p.put(object)
		}
		if rank[plan.KindOf(object)] == 0 || plan.IsDeleting(object) || isMadeByOperator(object) {
			continue
		}
		object = object.DeepCopyObject().(plan.Object)
		if group, isGroup := object.(*v1alpha1.Group); isGroup && group.Status.GroupID != "" {
			// Its status says whether the namespace created the group, which decides what it may do with it.
			row := account.Group{Group: netbird.Group{ID: group.Status.GroupID, Name: cmp.Or(group.Status.Name, group.Spec.Name)}}
			p.assumeRow(account.Save(row, row))
			group.Status.Progress = v1alpha1.Progress{}
		} else if status := part(object, "Status"); status.IsValid() && p.Serves(object) {
			status.SetZero()
		}
		declared = append(declared, input.Object{Object: object})
	}
	p.AssumeRouters(declared)
	err := cmp.Or(p.Declare(declared), p.Settle())
	p.Assumptions = []string{NetBirdUnread}
	return err
}

func isMadeByOperator(object plan.Object) bool {
	owner := metav1.GetControllerOfNoCopy(object)
	return owner != nil && rank[owner.Kind] > 0
}

func (p *Preview) assume(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(p.Assumptions, text) {
		p.Assumptions = append(p.Assumptions, text)
	}
}

func (p *Preview) assumeRow(change account.Change) { p.Account.Open(nil, nil).Pretend(change) }

func (p *Preview) assumeGroup(name string) {
	if name != "" && (!p.declaredGroups[name] || name == netbird.AllGroup) && len(p.View().Groups().Find(account.Named(name))) == 0 {
		p.assumeRow(account.Change{After: account.GroupNamed(name)})
	}
}

// assumeReferences gives the account what an object counts on finding there.
func (p *Preview) assumeReferences(object v1alpha1.Object) {
	p.assumeNamed(part(object, "Spec"))
	switch object := object.(type) {
	case *v1alpha1.Group:
		p.assumeGroup(object.Spec.Name)
	case *v1alpha1.DNSZone:
		if object.Spec.Ownership == v1alpha1.OwnershipBorrow {
			p.assumeZone(object.Spec.Domain)
		}
	case *v1alpha1.NetworkRouter:
		if ref := object.Spec.DNSZoneRef; ref != nil && !p.declaresZone(ref.Name) {
			p.assumeZone(ref.Name)
		}
	case *v1alpha1.NetworkResource:
		p.assumeRouter(object.RouterKey())
		p.assumeZonesOf(object.Spec.DNSAliases)
	case *v1alpha1.NetworkEgress:
		p.assumeRouter(object.RouterKey())
	case *v1alpha1.PublishedRoute:
		if route, found := p.Get("HTTPRoute", object.Namespace, object.Name).(*gatewayv1.HTTPRoute); found {
			p.assumeProxy(route)
		}
	}
}

// assumeNamed finds the references to groups and posture checks, wherever a spec has them.
func (p *Preview) assumeNamed(value reflect.Value) {
	if !value.IsValid() {
		return
	}
	switch ref := value.Interface().(type) {
	case v1alpha1.GroupReference:
		if _, known := p.View().Groups().Get(ref.ID); ref.ID != "" && !known {
			group := account.Group{Group: netbird.Group{ID: ref.ID, Name: UnnamedGroup + ref.ID}}
			p.assumeRow(account.Save(group, group))
		}
		p.assumeGroup(ref.Name)
	case v1alpha1.PostureCheckReference:
		if len(p.View().PostureChecks().Find(account.Named(ref.Name))) == 0 {
			p.assumeRow(account.Change{After: account.PostureCheck{PostureCheck: netbird.PostureCheck{Name: ref.Name}}})
		}
	}
	switch {
	case value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Struct:
		for _, item := range value.Seq2() {
			p.assumeNamed(item)
		}
	case value.Kind() == reflect.Struct && value.Type().PkgPath() == reflect.TypeFor[v1alpha1.Group]().PkgPath():
		for _, field := range value.Fields() {
			p.assumeNamed(reflect.Indirect(field))
		}
	}
}

func (p *Preview) declaresZone(reference string) bool {
	domain, _ := address.ParseDomain(reference)
	return len(p.store.find(plan.ZonesByDomain, domain)) > 0
}

func (p *Preview) assumeZone(reference string) {
	if len(p.View().Zones().Matching(reference)) > 0 {
		return
	}
	domain, err := address.ParseDomain(reference)
	if err != nil || !strings.Contains(domain, ".") {
		domain = "zone-" + digest.Of(reference)[:6] + ".invalid"
	}
	all := p.View().Groups().Find(account.Named(netbird.AllGroup))[0]
	p.assumeRow(account.Change{After: account.Zone{ZoneSettings: netbird.ZoneSettings{Name: reference, Domain: domain, Enabled: true, DistributionGroups: []string{all.ID}}}})
	if !strings.HasSuffix(reference, ".invalid") {
		p.assume("the zone %q is taken to exist in NetBird", reference)
	}
}

// assumeZonesOf is for aliases that are full names.
func (p *Preview) assumeZonesOf(aliases []string) {
	for _, alias := range aliases {
		name, err := address.ParseAlias(alias)
		_, parent, _ := strings.Cut(name, ".")
		if _, held := p.View().Zones().Holding(name); err == nil && !held && strings.Contains(parent, ".") {
			p.assumeZone(parent)
		}
	}
}

func (p *Preview) assumeProxy(route *gatewayv1.HTTPRoute) {
	for _, name := range tenancy.SplitList(route.Annotations[v1alpha1.AccessFromAnnotation]) {
		p.assumeGroup(name)
	}
	hostnames := slices.Clone(route.Spec.Hostnames)
	for _, gateway := range Objects[*gatewayv1.Gateway](p) {
		for _, listener := range gateway.Spec.Listeners {
			if listener.Hostname != nil {
				hostnames = append(hostnames, *listener.Hostname)
			}
		}
	}
	for _, hostname := range hostnames {
		p.assumeRow(account.Change{After: account.ProxyDomain{ProxyDomain: netbird.ProxyDomain{Domain: string(hostname), Validated: true, SupportsPrivate: true}}})
	}
}

// AssumeRouters has a router that objects name be taken to exist, if they declare none in its namespace.
// A team's folder lacks the platform's routers, and what it grants must show all the same.
func (p *Preview) AssumeRouters(objects []input.Object) {
	p.routersIn = map[string]bool{}
	for _, object := range objects {
		if plan.KindOf(object.Object) == v1alpha1.NetworkRouterKind {
			p.routersIn[object.GetNamespace()] = true
		}
	}
}

func (p *Preview) assumeRouter(key types.NamespacedName) {
	if p.routersIn == nil || p.routersIn[key.Namespace] || p.Get(v1alpha1.NetworkRouterKind, key.Namespace, key.Name) != nil {
		return
	}
	p.apply(&v1alpha1.NetworkRouter{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, Spec: v1alpha1.NetworkRouterSpec{
		DNSZoneRef: &v1alpha1.ZoneReference{Name: key.Name + ".invalid"},
	}})
	p.assumeNamespaces()
	p.assumed[objectKey{v1alpha1.NetworkRouterKind, key}] = true
	p.assume("NetworkRouter %s is not in the input, and is taken to exist and to allow every namespace", key)
}
