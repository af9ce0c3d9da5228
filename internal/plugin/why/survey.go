package why

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/declared"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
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

// survey is what is known whatever the target.
type survey struct {
	Question
	cluster client.Reader
	now     time.Time
	// namespaces are where to look if the whole cluster may not be listed.
	namespaces []string
	// account is of view. Both are nil unless NetBird was read, and settings unless they were.
	account  *account.Snapshot
	view     *account.Account
	settings *netbird.AccountSettings
	// asker is the source that is being judged.
	asker asker

	policies kube.Visible[*v1alpha1.AccessPolicy]
	zones    kube.Visible[*v1alpha1.DNSZone]
	groups   declared.Directory
	grants   declared.Index
	leases   kube.Visible[*coordinationv1.Lease]
}

func (s *survey) readAccount(ctx context.Context, api *netbird.Client) error {
	collections := []account.Collection{account.Groups, account.Networks, account.Routers, account.Resources, account.Peers, account.Policies, account.PostureChecks, account.Zones}
	if s.Person != "" {
		collections = append(collections, account.Users)
	}
	view, err := remote.Read(ctx, api, account.Options{}, collections...)
	if err != nil {
		return err
	}
	s.view, s.account = view, view.Snapshot()
	if settings, err := api.AccountSettings(ctx); err == nil {
		s.settings = &settings
	}
	return nil
}

// readAlso is for what few targets need, and not every token may read.
func (s *survey) readAlso(ctx context.Context, collection account.Collection) error {
	if s.account == nil {
		return nil
	}
	err := s.view.Open(nil).Refresh(ctx, collection, time.Time{})
	s.account = s.view.Snapshot()
	return err
}

// readAccess comes last, when the target has shown which namespaces matter.
func (s *survey) readAccess(ctx context.Context) (err error) {
	if s.policies, err = kube.ListVisible[*v1alpha1.AccessPolicy](ctx, s.cluster, s.namespaces...); err != nil {
		return err
	}
	if s.zones, err = kube.ListVisible[*v1alpha1.DNSZone](ctx, s.cluster, s.namespaces...); err != nil {
		return err
	}
	if s.leases, err = kube.ListNamed[*coordinationv1.Lease](ctx, s.cluster, names.Lease, append(s.namespaces, "netbird", names.Operator)...); err != nil {
		return err
	}
	groups, err := kube.ListVisible[*v1alpha1.Group](ctx, s.cluster, s.namespaces...)
	s.groups = declared.NewDirectory(groups.Items)
	s.grants = declared.NewIndex(s.policies.Items, s.groups, s.now)
	return err
}

func (s *survey) judge() access.Account {
	view := access.View{Snapshot: s.account}
	return access.Account{Policies: view, Names: plainNames{view}}
}

// plainNames leaves out the markers.
type plainNames struct{ access.View }

func (n plainNames) GroupName(id string) string {
	// All is known by its name, which no other group may seem to have.
	if plain, _ := account.SplitMarker(n.View.GroupName(id)); plain != netbird.AllGroup {
		return plain
	}
	return n.View.GroupName(id)
}

// isHeld allows twice the lease's length, since the clocks may differ.
func (s *survey) isHeld(lease *coordinationv1.Lease) bool {
	length := time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second
	return ptr.Deref(lease.Spec.HolderIdentity, "") != "" && lease.Spec.RenewTime != nil && s.now.Before(lease.Spec.RenewTime.Add(2*length))
}

// operatorDown says why no status can be trusted. Of several operators, any may be the one that matters.
func (s *survey) operatorDown() string {
	if i := slices.IndexFunc(s.leases.Items, func(lease *coordinationv1.Lease) bool { return !s.isHeld(lease) }); i >= 0 {
		return fmt.Sprintf("no operator holds the Lease %s, so status may be out of date", kube.Key(s.leases.Items[i]))
	}
	return ""
}

func (s *survey) operatorLink() Link {
	switch down := s.operatorDown(); {
	case s.account != nil:
		return Operator.is(Skipped, "NetBird itself was read, so status is not relied on").noting(down)
	case down != "":
		return Operator.is(Unchecked, "%s", down).noting("look at the operator's pods, or delete the Lease if its operator was uninstalled")
	case len(s.leases.Items) == 0:
		return Operator.is(Unchecked, "no Lease %s that you may list shows that it runs, and so that status is current", names.Lease).noting(giveToken)
	default:
		return Operator.is(OK, "it runs in namespace %s", s.leases.Items[0].Namespace)
	}
}

func (s *survey) staleness(object v1alpha1.Object) string {
	if s.operatorDown() == "" || slices.ContainsFunc(s.leases.Items, s.isHeld) {
		return health.Staleness(object)
	}
	return cmp.Or(health.Staleness(object), "by a status that no operator keeps current")
}

// byStatus weakens a finding on an object whose status is in doubt, unless NetBird itself was read.
func (s *survey) byStatus(link Link, object v1alpha1.Object) Link {
	if s.account != nil {
		return link.noting(health.Staleness(object))
	}
	return link.ifStale(s.staleness(object))
}
