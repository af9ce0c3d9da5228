// Package proxyservice has what HTTPRoutes and an ingress controller's hostnames both ask of NetBird's reverse proxy.
package proxyservice

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// A service that the proxy has not taken up yet is listed this often, for this long after a write.
const (
	activationPeriod   = 2 * time.Second
	activationPatience = 2 * time.Minute
)

// ErrNoneOnline is in the problem of a hostname that would need a first proxy.
var ErrNoneOnline = errors.New("no reverse proxy is connected to NetBird")

// CheckProxy returns why a hostname is not served, and why it must not be published.
func CheckProxy(p *plan.Planner, hostname string, private bool) (unserved, forbidden *problem.Problem) {
	var best account.ProxyDomain
	var online []string
	for _, domain := range p.View.ProxyDomains().All() {
		if domain.Cluster == "" {
			online = append(online, domain.Domain)
		}
		if address.InZone(hostname, domain.Domain) && len(domain.Domain) > len(best.Domain) {
			best = domain
		}
	}
	switch {
	case !p.View.IsKnown(account.ProxyDomains):
		// Nothing new is published then, and a service that is being made anew must come back.
		return nil, nil
	case len(online) == 0:
		unserved = problem.Waiting(v1alpha1.ReasonNoProxy, "%w, so %s is not served", ErrNoneOnline, hostname).WithFix("With a self-hosted server, declare a ReverseProxy")
	case !slices.Contains(online, cmp.Or(best.Cluster, best.Domain)):
		unserved = problem.Waiting(v1alpha1.ReasonNoProxy, "no reverse proxy that serves %s is connected", hostname).
			WithFix("Use a hostname under %s, or add a custom domain in NetBird", problem.Summarize(online, " or "))
	case private && !best.SupportsPrivate:
		forbidden = problem.Stalled(v1alpha1.ReasonPrivateNotSupported, "the reverse proxy of %s serves no private services", best.Domain).
			WithFix("Start it with NB_PROXY_PRIVATE=true, as a ReverseProxy does")
	case !best.Validated:
		unserved = problem.Waiting(v1alpha1.ReasonDomainNotValidated, "NetBird has not validated the custom domain %s", best.Domain).
			WithFix("Add its CNAME record, and validate it in the dashboard")
	default:
		return nil, nil
	}
	p.RereadForMissing(account.ProxyDomains)
	return unserved, forbidden
}

// AwaitActive reports a service that the proxy has not taken up.
func AwaitActive(p *plan.Planner, service account.ProxyService) {
	if service.State == netbird.ProxyServiceActive {
		return
	}
	wait := problem.Waiting(v1alpha1.ReasonServiceNotActive, "NetBird reports %s as %s", service.Settings.Domain, service.State)
	if wait.Expected = p.Input.Now.Sub(p.Input.History.WroteAt) < activationPatience; wait.Expected {
		p.Result.Rereads = append(p.Result.Rereads, plan.Reread{Collection: account.ProxyServices, Since: p.Input.Now.Add(-activationPeriod / 2)})
		p.RunAgainAt(p.Input.Now.Add(activationPeriod))
	}
	p.ReportIfViewCurrent(wait)
}

// Conflict is for a hostname that someone else's service has.
func Conflict(p *plan.Planner, hostname string, holder account.ProxyService) *problem.Problem {
	whose := "someone else's"
	if !holder.Marker.IsZero() {
		whose = "that of " + holder.Marker.Owner.String()
	}
	p.RereadForMissing(account.ProxyServices)
	return problem.Stalled(v1alpha1.ReasonHostnameConflict, "NetBird already has a service for %s (%s), which is %s and is left alone", hostname, holder.ID, whose).
		WithFix("Use another hostname, or remove that service")
}

// Terminated is for a service that NetBird has closed. To make it anew would get round that decision.
func Terminated(hostname string) *problem.Problem {
	return problem.Stalled(v1alpha1.ReasonRejectedByNetBird, "NetBird has terminated the service of %s, and takes no change to it", hostname).
		WithFix("Ask NetBird why, or take the hostname out of the route")
}

// Save has the service read again first, since an update replaces whatever was set in the dashboard after the last listing.
func Save(existing account.ProxyService, settings netbird.ProxyServiceSettings) account.Change {
	change := account.Save(existing, existing.With(settings))
	if existing.ID != "" {
		change.Basis = existing
	}
	return change
}

// SpeaksTLS goes by a port's appProtocol.
func SpeaksTLS(port corev1.ServicePort) bool {
	return slices.Contains([]string{"https", "wss", "kubernetes.io/wss", "tls", "h2", "grpcs"}, strings.ToLower(ptr.Deref(port.AppProtocol, "")))
}
