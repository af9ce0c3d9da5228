package why

import (
	"context"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// resolverLinks are for a routed domain, which the routing peers must resolve.
func (r route) resolverLinks() []Link {
	if !r.isRouted() {
		return nil
	}
	if first, err := address.Parse(r.addresses()[0]); err != nil || !first.IsDomain() {
		return nil
	}
	_, off := health.WarningOf(r.resource, v1alpha1.ReasonRoutingPeerDNSDisabled)
	known := r.staleness(r.resource) == ""
	if r.account != nil {
		off, known = r.settings != nil && r.settings.RoutingPeerDNSOff, r.settings != nil
	}
	suffix := r.clusterSuffix()
	switch {
	case off:
		return []Link{Resolver.is(Suspect, "the account has laptops resolve a routed domain by themselves").fixedBy("turn on DNS resolution on routing peers in NetBird's network settings")}
	case !known:
		return []Link{Resolver.is(Unchecked, "it is not known whether the account has routing peers resolve a domain")}
	case suffix == "":
		return []Link{Resolver.is(Skipped, "the routing peers look up %s; whether it resolves is not tested", r.addresses()[0])}
	default:
		return []Link{judgeSuffix(suffix, r.clusterDomains)}
	}
}

// clusterSuffix returns the operator's --cluster-dns if the resource routes the Service's name in the cluster.
func (r route) clusterSuffix() string {
	for _, routed := range r.addresses() {
		if suffix, found := strings.CutPrefix(strings.TrimPrefix(routed, "*."), r.Service.Name+"."+r.Service.Namespace+"."); found && (r.service.value == nil || !isExternal(r.service.value)) {
			return suffix
		}
	}
	return ""
}

func judgeSuffix(suffix string, domains []string) Link {
	switch {
	case slices.ContainsFunc(domains, func(domain string) bool { return strings.EqualFold(suffix, "svc."+domain) }):
		return Resolver.is(OK, "the cluster's DNS serves %s", suffix)
	case len(domains) == 0:
		return Resolver.is(Unchecked, "no ConfigMap of kube-system that you may read shows whether the cluster's DNS serves %s", suffix)
	case !strings.HasPrefix(suffix, "svc."):
		return Resolver.is(Unchecked, "%s was given verbatim, so only a rule of the cluster's DNS can serve it", suffix)
	default:
		return Resolver.is(Suspect, "the resource routes a name under %s, but the cluster's domain is %s", suffix, domains[0]).
			fixedBy("set the chart's cluster.dns, or the operator's --cluster-dns, to svc.%s", domains[0])
	}
}

// clusterDomainSetting finds the zones of CoreDNS's kubernetes plugin, and the kubelet's setting.
var clusterDomainSetting = regexp.MustCompile(`(?m)^\s*(?:kubernetes|clusterDomain:)[ \t]+([^{#\n]+)`)

// readClusterDomains returns none if no ConfigMap can be read.
func readClusterDomains(ctx context.Context, cluster client.Reader) (domains []string) {
	for _, name := range []string{"coredns", "rke2-coredns-rke2-coredns", "kubelet-config"} {
		config, _ := kube.Get[*corev1.ConfigMap](ctx, cluster, client.ObjectKey{Namespace: metav1.NamespaceSystem, Name: name})
		if config == nil {
			continue
		}
		for _, match := range clusterDomainSetting.FindAllStringSubmatch(config.Data["Corefile"]+"\n"+config.Data["kubelet"], -1) {
			for zone := range strings.FieldsSeq(match[1]) {
				if domain, err := address.ParseDomain(strings.Trim(zone, `"'`)); err == nil && !strings.HasSuffix(domain, ".arpa") {
					domains = append(domains, domain)
				}
			}
		}
	}
	return domains
}
