package preview

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// Offline starts from an empty cluster, and an account that has whatever the objects refer to and do not declare.
func Offline(settings plan.Settings, now time.Time) *Preview {
	return offline(Cluster{}, settings, now)
}

func offline(cluster Cluster, settings plan.Settings, now time.Time) *Preview {
	// Whoever declares a Gateway has it turned on, and it does nothing without one.
	settings.GatewayAPI = true
	p := newPreview(settings, now, &simulate.NetBird{}, cluster)
	p.offline = true
	p.assumeGroup(netbird.AllGroup)
	for _, class := range gateway.Classes() {
		p.Cluster.Apply(class)
	}
	// Every cluster has it, and no folder does.
	p.Cluster.Apply(&corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "kubernetes"}, Spec: corev1.ServiceSpec{Ports: []corev1.ServicePort{{Name: "https", Port: 443}}},
	})
	return p
}

// UnnamedGroup goes before the id of a group whose name only NetBird knows.
const UnnamedGroup = "id "

// NetBirdUnread is what any answer without the account assumes.
const NetBirdUnread = "NetBird was not read, so the dashboard's policies are not counted"

// Declaring is Offline with what a cluster declares. What its status shows to be in force needs no permission that is merely absent.
func Declaring(cluster Cluster, settings plan.Settings, now time.Time) (*Preview, error) {
	p, granted := offline(cluster, settings, now), map[simulate.Key]bool{}
	p.overdue = map[types.NamespacedName]time.Time{}
	for _, object := range cluster.Objects {
		granted[simulate.KeyOf(object)] = isInForce(object)
		if policy, isPolicy := object.(*v1alpha1.AccessPolicy); isPolicy && health.IsOverdue(policy, now) {
			p.overdue[plan.KeyOf(policy)] = policy.Spec.ExpiresAt.Time
		}
	}
	p.Engine.WasGranted = func(object plan.Object) bool { return granted[simulate.KeyOf(object)] }
	return p, p.declareCluster(cluster)
}

// FromScratch is Offline with what a cluster declares, as if none of it were in force yet.
func FromScratch(cluster Cluster, settings plan.Settings, now time.Time) (*Preview, error) {
	p := offline(cluster, settings, now)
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
			p.Cluster.Put(object)
		}
		if rank[plan.KindOf(object)] == 0 || plan.IsDeleting(object) || isMadeByOperator(object) {
			continue
		}
		object = object.DeepCopyObject().(plan.Object)
		if policy, isPolicy := object.(*v1alpha1.AccessPolicy); isPolicy && !p.overdue[plan.KeyOf(policy)].IsZero() {
			policy.Spec.ExpiresAt = nil
		}
		if group, isGroup := object.(*v1alpha1.Group); isGroup && group.Status.GroupID != "" {
			// Its status says whether the namespace created the group, which decides what it may do with it.
			row := account.Group{Group: netbird.Group{ID: group.Status.GroupID, Name: cmp.Or(group.Status.Name, group.Spec.Name)}}
			p.assumeRow(account.Save(row, row))
			group.Status.Progress = v1alpha1.Progress{}
		} else if status := simulate.Field(object, "Status"); status.IsValid() && p.Serves(object) {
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
