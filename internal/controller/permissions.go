package controller

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/tenancy"
)

// groupUse is what a group is wanted for, which decides the permissions that it takes.
type groupUse int

const (
	asAudience groupUse = 0
	asSource   groupUse = 1 << iota
	asMember
)

// permissions answers what one namespace may do.
type permissions struct {
	reader *pass
	limits tenancy.Limits
	labels labels.Set
}

func (p *pass) permissionsOf(ctx context.Context, name string) (permissions, error) {
	namespace := &corev1.Namespace{}
	found, err := p.get(ctx, client.ObjectKey{Name: name}, namespace)
	if err == nil && !found {
		// Going on without its annotations would allow everything.
		err = lifecycle.Raced("Namespace %s has not been seen yet", name)
	}
	limits := tenancy.Limits{Namespace: name, Annotations: namespace.Annotations, Restricted: p.RestrictNamespaces}
	return permissions{reader: p, limits: limits, labels: namespace.Labels}, err
}

func (p permissions) check(ctx context.Context, group account.Group, use groupUse) error {
	if use&asSource != 0 {
		if err := p.limits.CheckSource(group.Name); err != nil {
			return notPermitted(err)
		}
	}
	if use&asMember != 0 {
		return p.checkMember(ctx, group)
	}
	return nil
}

// checkMember keeps a router's group to that router's namespace whatever the annotations say: its
// members receive the router's traffic.
func (p permissions) checkMember(ctx context.Context, group account.Group) error {
	router, err := p.reader.routerBehind(ctx, group)
	if err != nil {
		return err
	}
	here := p.reader.account.Owner(v1alpha1.NetworkRouterKind, p.limits.Namespace, "")
	if !router.IsZero() && (router.Cluster != here.Cluster || router.Namespace != here.Namespace) {
		return notPermitted(fmt.Errorf("group %q belongs to %s; only that namespace may own it, join it or open it up", group.Name, router))
	}
	// Anyone can end a name with a marker, so one counts only in the exact name of a group that exists.
	if !router.IsZero() && group.ID != "" && (group.Marker.IsZero() || group.Name == generatedGroupName(router)) {
		return nil
	}
	refusal := p.limits.CheckMember(group.Name)
	if refusal == nil {
		return nil
	}
	if own, err := p.isOwnRoutersGroup(ctx, group); own || err != nil {
		return err
	}
	return notPermitted(refusal)
}

// routerBehind returns the router whose peer group this is, by the markers in NetBird.
func (p *pass) routerBehind(ctx context.Context, group account.Group) (account.Owner, error) {
	if !group.Marker.IsZero() || group.ID == "" {
		return group.Marker.Owner, nil
	}
	networks, err := p.netbird.Networks(ctx)
	if err != nil {
		return account.Owner{}, err
	}
	if found := networks.Find(account.UsingGroup(group.ID)); len(found) > 0 {
		return found[0].Marker.Owner, nil
	}
	return account.Owner{}, nil
}

// isOwnRoutersGroup recognises the group of one of the namespace's routers where markers cannot:
// before it is created, before its takeover, and after a rename in the dashboard.
func (p permissions) isOwnRoutersGroup(ctx context.Context, group account.Group) (bool, error) {
	var routers v1alpha1.NetworkRouterList
	p.reader.Watcher.Watch(kindTopic(v1alpha1.NetworkRouterKind))
	if err := p.reader.client.List(ctx, &routers, client.InNamespace(p.limits.Namespace)); err != nil {
		return false, err
	}
	if slices.ContainsFunc(routers.Items, func(router v1alpha1.NetworkRouter) bool {
		return group.Name == generatedGroupName(p.reader.ownerOf(&router)) || (group.ID != "" && router.Status.GroupID == group.ID)
	}) {
		return true, nil
	}
	if group.ID == "" || !strings.HasPrefix(group.Name, routerGroupPrefix) {
		return false, nil
	}
	entries, err := p.reader.netbird.Routers(ctx)
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(routers.Items, func(router v1alpha1.NetworkRouter) bool {
		entry, _ := entries.Get(router.Status.RoutingPeerID)
		return slices.Contains(entry.PeerGroups, group.ID)
	}), nil
}

// checkRouter checks the router's allowedNamespaces.
func (p permissions) checkRouter(router *v1alpha1.NetworkRouter) error {
	if router.Namespace == p.limits.Namespace || router.Spec.AllowedNamespaces == nil {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(router.Spec.AllowedNamespaces)
	if err != nil {
		return notPermitted(fmt.Errorf("the allowedNamespaces of %s is not a valid selector: %w", describe(router), err))
	}
	if !selector.Matches(p.labels) {
		return notPermitted(fmt.Errorf("the allowedNamespaces of %s (%s) does not select namespace %s", describe(router), selector, p.limits.Namespace))
	}
	return nil
}

// checkDNSName checks a zone's domain or a full-name alias.
func (p permissions) checkDNSName(field, name string, ownRouter bool) error {
	parsed, err := address.Parse(name)
	if err == nil && !parsed.IsDomain() {
		err = fmt.Errorf("%q is an IP, not a name", name)
	}
	if err != nil {
		return invalid(field, err)
	}
	return notPermitted(p.limits.CheckAddress(ownRouter, parsed))
}
