package why

import (
	"cmp"
	"context"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// hostTarget is a hostname that a resource under Shared has from a route.
type hostTarget struct {
	*evidence
	resource *v1alpha1.NetworkResource
	host     v1alpha1.HostnameStatus
}

// servingHostname returns nil unless a resource has an entry that picks takes. One that is served comes first.
func (s *survey) servingHostname(ctx context.Context, picks func(v1alpha1.HostnameStatus) bool) (destination, error) {
	resources, err := kube.ListVisible[*v1alpha1.NetworkResource](ctx, s.cluster, s.namespaces...)
	var best hostTarget
	for _, resource := range resources.Items {
		for _, entry := range resource.Status.Hostnames {
			if picks(entry) && (best.resource == nil || !hostname.IsHolder(best.host) && hostname.IsHolder(entry) || best.host.Reason != "" && entry.Reason == "") {
				best.resource, best.host = resource, entry
			}
		}
	}
	if best.resource == nil || err != nil {
		return nil, err
	}
	if best.evidence = only(best.resource); best.resource.Spec.HostAccess == v1alpha1.HostAccessPerHost {
		return s.readPerHost(ctx, best)
	}
	best.name = best.host.Name
	_, err = s.routed(ctx, best.evidence)
	return &best, err
}

func (t *hostTarget) chain() ([]Link, []Path) {
	link := Route.is(OK, "%s has %s, and whoever reaches the controller reaches every host on it", t.host.Route, t.host.Name)
	if t.host.Reason != "" {
		link = refusedHost(t.host).noting(nameOnly)
	}
	shared, paths := t.evidence.chain()
	return append([]Link{link.ifStale(t.staleness(t.resource))}, shared...), paths
}

func refusedHost(host v1alpha1.HostnameStatus) Link {
	return Route.is(Broken, "%s is not served for %s", host.Name, host.Route).fixedBy("%s", host.Message)
}

func (s *survey) readPerHost(ctx context.Context, found hostTarget) (destination, error) {
	t := &publishedTarget{survey: s, published: found.resource, title: found.host.Name, backends: []*evidence{found.evidence}, perHost: &found.host}
	t.service = v1alpha1.PublishedService{Hostname: found.host.Name, ID: found.host.ServiceID, Enabled: found.host.ServiceID != "", Access: v1alpha1.RouteAccessPrivate}
	if err := cmp.Or(s.readAlso(ctx, account.ProxyServices), t.readReverseProxy(ctx)); err != nil {
		return nil, err
	}
	if s.account != nil && hostname.IsHolder(found.host) {
		for _, service := range s.account.ProxyServices().Find(account.AtDomain(found.host.Name)) {
			t.service.ID = cmp.Or(t.service.ID, service.ID)
		}
	}
	_, err := s.routed(ctx, found.evidence)
	return t, err
}

// declaredAudience is what Kubernetes alone says of a host's groups.
func (t *publishedTarget) declaredAudience() (groups []access.Group) {
	resource := t.published.(*v1alpha1.NetworkResource)
	var host hostname.Host
	for _, entry := range resource.Status.Hostnames {
		if entry.Name == t.perHost.Name && hostname.IsHolder(entry) {
			host.Holders = append(host.Holders, hostname.Route{HasAudience: len(entry.AccessFrom) > 0, AccessFrom: entry.AccessFrom})
		}
	}
	names, named, _ := host.Audience()
	for _, name := range names {
		groups = append(groups, access.Group{Name: name})
	}
	for _, entry := range resource.Spec.Access {
		if !named && len(entry.PostureChecks) == 0 {
			groups = append(groups, t.groups.Resolve(resource.Namespace, groupref.SourcesOf(v1alpha1.AccessRule{From: entry.From})...)...)
		}
	}
	return groups
}

// readReverseProxy finds the one that serves the hostname, if this cluster runs it.
func (t *publishedTarget) readReverseProxy(ctx context.Context) error {
	proxies, err := kube.ListVisible[*v1alpha1.ReverseProxy](ctx, t.cluster, t.namespaces...)
	for _, proxy := range proxies.Items {
		if address.InZone(t.service.Hostname, address.Canonical(proxy.Spec.Domain)) && (t.proxy == nil || health.Ready(proxy)) {
			t.proxy = proxy
		}
	}
	return err
}

// reverseProxyTarget is a ReverseProxy itself.
type reverseProxyTarget struct {
	*survey
	proxy *v1alpha1.ReverseProxy
}

func (t reverseProxyTarget) chain() ([]Link, []Path) {
	return nil, []Path{{Links: []Link{t.reverseProxyLink(t.proxy).noting("who gets in depends on the hostname: ask about one")}}}
}

func (s *survey) reverseProxyLink(proxy *v1alpha1.ReverseProxy) Link {
	link := Proxy.is(OK, "ReverseProxy %s has %d connected pods", kube.Key(proxy), proxy.Status.ReadyReplicas).noting(health.Failure(proxy), health.Warning(proxy))
	switch {
	case proxy.Status.ReadyReplicas == 0:
		link = Proxy.is(Broken, "no pod of ReverseProxy %s is connected", kube.Key(proxy)).fixedBy("%s", cmp.Or(health.Failure(proxy), "check that the operator runs"))
	case health.FailureReason(proxy) == v1alpha1.ReasonCertificateUnusable:
		link = Proxy.is(Suspect, "browsers may refuse the certificate of ReverseProxy %s", kube.Key(proxy)).fixedBy("%s", health.Failure(proxy))
	}
	return link.ifStale(s.staleness(proxy))
}
