package why

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/access"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plugin/declared"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// permitted is the result of a read that RBAC may forbid.
type permitted[T any] struct {
	value     T
	forbidden bool
}

func ifPermitted[T any](value T, err error) (permitted[T], error) {
	if apierrors.IsForbidden(err) {
		return permitted[T]{forbidden: true}, nil
	}
	return permitted[T]{value: value}, err
}

// evidence is all that the links are judged by.
type evidence struct {
	Question
	service   permitted[*corev1.Service]
	endpoints permitted[[]*discoveryv1.EndpointSlice]
	// resources are those that expose the Service.
	resources permitted[[]*v1alpha1.NetworkResource]
	routers   map[types.NamespacedName]permitted[*v1alpha1.NetworkRouter]
	policies  kube.Visible[*v1alpha1.AccessPolicy]
	zones     kube.Visible[*v1alpha1.DNSZone]
	groups    declared.Directory
	grants    declared.Index
	// account is nil unless NetBird was read.
	account *accountViews
}

func (e *evidence) readService(ctx context.Context, cluster client.Reader) (err error) {
	if e.service, err = ifPermitted(kube.Get[*corev1.Service](ctx, cluster, e.Service)); err != nil {
		return err
	}
	e.endpoints, err = ifPermitted(kube.List[*discoveryv1.EndpointSlice](ctx, cluster,
		client.InNamespace(e.Service.Namespace), client.MatchingLabels{discoveryv1.LabelServiceName: e.Service.Name}))
	return err
}

func (e *evidence) readRoutes(ctx context.Context, cluster client.Reader) error {
	resources, err := kube.ListVisible[*v1alpha1.NetworkResource](ctx, cluster, e.Service.Namespace)
	if err != nil {
		return err
	}
	e.resources.value = slices.DeleteFunc(resources.Items, func(resource *v1alpha1.NetworkResource) bool { return !e.isExposedBy(resource) })
	e.resources.forbidden = !resources.Covers(e.Service.Namespace)
	e.routers = map[types.NamespacedName]permitted[*v1alpha1.NetworkRouter]{}
	for _, resource := range e.resources.value {
		key := resource.RouterInUse()
		if e.routers[key], err = ifPermitted(kube.Get[*v1alpha1.NetworkRouter](ctx, cluster, key)); err != nil {
			return err
		}
	}
	return nil
}

// isExposedBy also counts an address that holds the cluster IP, such as the whole Service range.
func (e *evidence) isExposedBy(resource *v1alpha1.NetworkResource) bool {
	if ref := resource.Spec.ServiceRef; ref != nil {
		return resource.Namespace == e.Service.Namespace && ref.Name == e.Service.Name
	}
	return e.service.value != nil && coversAny([]string{resource.Spec.Address}, e.service.value.Spec.ClusterIPs)
}

func coversAny(routed, ips []string) bool {
	return slices.ContainsFunc(routed, func(text string) bool {
		outer, err := address.Parse(text)
		return err == nil && slices.ContainsFunc(ips, func(ip string) bool {
			inner, err := address.Parse(ip)
			return err == nil && access.Covers(outer, inner)
		})
	})
}

func (e *evidence) readAccess(ctx context.Context, cluster client.Reader, now time.Time) (err error) {
	namespaces := []string{e.Service.Namespace}
	for router := range e.routers {
		namespaces = append(namespaces, router.Namespace)
	}
	if e.policies, err = kube.ListVisible[*v1alpha1.AccessPolicy](ctx, cluster, namespaces...); err != nil {
		return err
	}
	if e.zones, err = kube.ListVisible[*v1alpha1.DNSZone](ctx, cluster, namespaces...); err != nil {
		return err
	}
	groups, err := kube.ListVisible[*v1alpha1.Group](ctx, cluster, namespaces...)
	e.groups = declared.NewDirectory(groups.Items)
	e.grants = declared.NewIndex(e.policies.Items, e.groups, now)
	return err
}

type accountViews struct {
	groups    account.View[account.Group]
	children  account.View[account.Child]
	routers   account.View[account.Router]
	resources account.View[account.Resource]
	peers     account.View[account.Peer]
	policies  account.View[account.Policy]
	checks    account.View[account.PostureCheck]
	zones     account.ZoneView
	records   account.View[account.Record]
}

func readAccount(ctx context.Context, session *account.Session) (*accountViews, error) {
	var views accountViews
	for _, read := range []func(context.Context) error{
		into(&views.groups, session.Groups), into(&views.children, session.Children), into(&views.routers, session.Routers),
		into(&views.resources, session.Resources), into(&views.peers, session.Peers), into(&views.policies, session.Policies),
		into(&views.checks, session.PostureChecks), into(&views.zones, session.Zones), into(&views.records, session.Records),
	} {
		if err := read(ctx); err != nil {
			return nil, err
		}
	}
	return &views, nil
}

func into[View any](view *View, open func(context.Context) (View, error)) func(context.Context) error {
	return func(ctx context.Context) (err error) {
		*view, err = open(ctx)
		return err
	}
}

// policyView hands access the policies without their markers.
type policyView struct{ view account.View[account.Policy] }

func (v policyView) Find(query account.Query) (policies []netbird.Policy) {
	for _, policy := range v.view.Find(query) {
		policies = append(policies, policy.Policy)
	}
	return policies
}

// rulesOn returns NetBird's rules on a resource, whoever made them.
func (a *accountViews) rulesOn(resource *v1alpha1.NetworkResource) access.Rules {
	var parts []netbird.Resource
	for _, part := range a.enabledParts(resource) {
		parts = append(parts, part.Resource)
	}
	return access.Account{Policies: policyView{a.policies}, Names: a}.RulesOn(parts...)
}

func (a *accountViews) GroupName(id string) string {
	group, _ := a.groups.Get(id)
	return group.Name
}

func (a *accountViews) PostureCheckName(id string) string {
	check, _ := a.checks.Get(id)
	return check.Name
}

// enabledParts returns the resource's counterparts that are routed.
func (a *accountViews) enabledParts(resource *v1alpha1.NetworkResource) (parts []account.Resource) {
	for _, id := range resourceIDs(resource) {
		if part, found := a.resources.Get(id); found && part.Enabled {
			parts = append(parts, part)
		}
	}
	return parts
}

// resourceIDs also reads a status that NetBird's own operator wrote.
func resourceIDs(resource *v1alpha1.NetworkResource) []string {
	if status := resource.Status; len(status.ResourceIDs) == 0 && status.ResourceID != "" {
		return []string{status.ResourceID}
	}
	return resource.Status.ResourceIDs
}
