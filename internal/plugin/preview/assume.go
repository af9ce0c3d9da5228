package preview

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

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
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

func (p *Preview) assumeGroup(name string) {
	if name != "" && (!p.declaredGroups[name] || name == netbird.AllGroup) && len(p.View().Groups().Find(account.Named(name))) == 0 {
		p.assumeRow(account.Change{After: account.GroupNamed(name)})
	}
}

// assumeRow spares a listing for each of what can be thousands.
func (p *Preview) assumeRow(change account.Change) {
	// An account in memory takes every group and zone.
	_, _ = p.Engine.Account.Open(nil).Apply(context.Background(), change)
}

// assumeReferences gives the account what an object counts on finding there.
func (p *Preview) assumeReferences(object v1alpha1.Object) {
	if profile, isProfile := object.(*v1alpha1.SidecarProfile); isProfile && profile.Spec.SecretKeyRef != nil {
		p.assumeKeySecret(profile)
	}
	if proxy, isProxy := object.(*v1alpha1.ReverseProxy); isProxy {
		p.assumeCertificate(proxy)
	}
	if !p.offline {
		return
	}
	visitSpec(simulate.Field(object, "Spec"), p.assumeNamed)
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
		p.assumeHostnames(object)
	case *v1alpha1.NetworkEgress:
		p.assumeRouter(object.RouterKey())
	case *v1alpha1.PublishedRoute:
		if route, found := p.Get("HTTPRoute", object.Namespace, object.Name).(*gatewayv1.HTTPRoute); found {
			p.assumeProxy(route)
		}
	}
}

// assumeNamed is for the references to groups, people and posture checks.
func (p *Preview) assumeNamed(field any) {
	switch ref := field.(type) {
	case v1alpha1.Source:
		if _, _, err := p.View().Person(ref.Person); ref.Person != "" && err != nil {
			p.NetBird.Users = append(p.NetBird.Users, netbird.User{ID: p.NetBird.NewID(account.User{}), Email: ref.Person, Assumed: true})
			p.Relist(account.Users)
			p.Assume("%s is taken to exist in NetBird, in whichever groups a namespace's limits or a reachableFrom need, and in none that a notFrom names", person.Title(ref.Person))
		}
	case v1alpha1.GroupReference:
		if _, known := p.View().Groups().Get(ref.ID); ref.ID != "" && !known {
			group := account.Group{Group: netbird.Group{ID: ref.ID, Name: UnnamedGroup + ref.ID}}
			p.assumeRow(account.Save(group, group))
		}
		p.assumeGroup(ref.Name)
	case v1alpha1.PostureCheckReference:
		if len(p.View().PostureChecks().Find(account.Named(ref.Name))) == 0 {
			p.NetBird.PostureChecks = append(p.NetBird.PostureChecks, netbird.PostureCheck{ID: p.NetBird.NewID(account.PostureCheck{}), Name: ref.Name})
			p.Relist(account.PostureChecks)
		}
	}
}

// visitSpec visits each part of a spec of ours, since references stand in many places.
func visitSpec(value reflect.Value, visit func(field any)) {
	if !value.IsValid() {
		return
	}
	switch visit(value.Interface()); {
	case value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.Struct:
		for _, item := range value.Seq2() {
			visitSpec(item, visit)
		}
	case value.Kind() == reflect.Struct && value.Type().PkgPath() == reflect.TypeFor[v1alpha1.Group]().PkgPath():
		for _, field := range value.Fields() {
			visitSpec(reflect.Indirect(field), visit)
		}
	}
}

func (p *Preview) declaresZone(reference string) bool {
	domain, _ := address.ParseDomain(reference)
	zones, _ := p.Cluster.Find(context.Background(), plan.ZonesByDomain, domain)
	return len(zones) > 0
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
		p.Assume("the zone %q is taken to exist in NetBird", reference)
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
		p.assumeProxyDomain(string(hostname))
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
	p.Cluster.Apply(&v1alpha1.NetworkRouter{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, Spec: v1alpha1.NetworkRouterSpec{
		DNSZoneRef: &v1alpha1.ZoneReference{Name: key.Name + ".invalid"},
	}})
	p.assumeNamespaces()
	p.assumed[simulate.Key{Kind: v1alpha1.NetworkRouterKind, NamespacedName: key}] = true
	p.Assume("NetworkRouter %s is not in the input, and is taken to exist and to allow every namespace", key)
}

// assumeKeySecret takes a Secret of the user's, which is never read, to hold a key.
func (p *Preview) assumeKeySecret(profile *v1alpha1.SidecarProfile) {
	ref := workload.SidecarKey(profile)
	if slices.ContainsFunc(Objects[*v1alpha1.SetupKey](p), func(key *v1alpha1.SetupKey) bool {
		return key.Namespace == profile.Namespace && names.SetupKeySecret(key.Name) == ref.Name
	}) {
		return
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: profile.Namespace, Name: ref.Name}, Data: map[string][]byte{ref.Key: []byte("assumed")}}
	if earlier, found := p.Cluster.Object(simulate.KeyOf(secret)).(*corev1.Secret); found {
		maps.Copy(secret.Data, earlier.Data)
	}
	p.Cluster.Apply(secret)
}

// forgetMadeUp has all that read a made-up namespace planned again, without the trust that it had.
func (p *Preview) forgetMadeUp(namespace *corev1.Namespace) {
	if key := simulate.KeyOf(namespace); p.assumed[key] {
		delete(p.assumed, key)
		p.Cluster.Delete(key)
		p.Settings.TrustedNamespaces = slices.DeleteFunc(p.Settings.TrustedNamespaces, func(name string) bool { return name == key.Name && !slices.Contains(p.trusted, name) })
	}
}
