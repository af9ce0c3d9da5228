package preview

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// pass does for one object what its controller does.
func (p *Preview) pass(key objectKey) error {
	object := p.store.get(key)
	if object == nil || key.Namespace != "" && !p.Settings.Watches(key.Namespace) {
		return nil
	}
	known := p.states[key]
	if known == nil {
		known = &state{watcher: p.store.hub.NewWatcher(func(wake.Cause) { p.due[key] = true })}
		p.states[key] = known
	}
	defer known.watcher.EndRun()
	in := p.input(known.watcher)
	if ours, isOurs := object.DeepCopyObject().(v1alpha1.Object); isOurs {
		return p.converge(known, in, ours)
	}
	known.problems, known.warnings = refusalsOf(object), nil
	for _, result := range follow(in, object, p.Settings.GatewayAPI) {
		for _, notice := range result.Notices {
			known.warnings = append(known.warnings, &problem.Problem{Reason: notice.Reason, Message: notice.Message})
		}
		if err := p.writeChildren(result.Children, map[plan.ChildKey]bool{}); err != nil {
			return err
		}
	}
	return nil
}

// inheritedLifecycle adds a parent's suspension.
func (p *Preview) inheritedLifecycle(cluster plan.Cluster, object v1alpha1.Object) v1alpha1.Lifecycle {
	settings := object.GetLifecycle()
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
		if parent, isOurs := blankOf(owner.Kind).(v1alpha1.Object); isOurs && cluster.Get(beside(object, owner.Name), parent) {
			settings.Suspend = settings.Suspend || parent.GetLifecycle().Suspend
		}
	}
	return settings
}

const maxPlans = 100

// converge keeps the controller's order: revocations, then children, then grants, with a new plan after each write to NetBird.
func (p *Preview) converge(known *state, in plan.Input, object v1alpha1.Object) error {
	settings := p.inheritedLifecycle(in.Cluster, object)
	if plan.IsDeleting(object) && settings.DeletionPolicy == v1alpha1.DeletionPolicyOrphan {
		p.orphan(object)
		return nil
	}
	if p.offline {
		p.assumeReferences(object)
	}
	in.Suspended = settings.Suspend && !plan.IsDeleting(object)
	session, written := p.Account.Open(known.watcher, nil), map[plan.ChildKey]bool{}
	for range maxPlans {
		in.Account = session.Snapshot()
		result := plan.MarkRestAnew(in, object, planOwn(in, object))
		changes := slices.DeleteFunc(slices.Clone(result.Changes), func(change account.Change) bool { return !change.Revokes() })
		if len(changes) == 0 {
			if err := p.writeChildren(result.Children, written); err != nil {
				return err
			}
			changes = result.Changes
		}
		if len(changes) == 0 {
			p.conclude(known, in, object, result)
			return nil
		}
		for _, change := range changes {
			saved := session.Pretend(change)
			if !p.IsAssumed(object) {
				p.writes.add(object, change, saved, p.Account.NameOf)
			}
			p.keepOutcome(object, change, saved)
		}
	}
	return errors.New("its plan does not come to rest")
}

// keepOutcome keeps what a kind's controller does of a create.
func (p *Preview) keepOutcome(object v1alpha1.Object, change account.Change, saved account.Row) {
	if change.Before != nil {
		return
	}
	switch object := object.(type) {
	case *v1alpha1.Group:
		plan.RecordCreated(&object.Status, saved.Identity())
	case *v1alpha1.SetupKey:
		p.holdKey(object, saved.(account.SetupKey))
	case *v1alpha1.NetworkRouter:
		if entry, isEntry := saved.(account.Router); isEntry {
			object.Status.CreatingEntryFor = entry.PeerGroups[0]
		}
	case *v1alpha1.DNSZone:
		if intent, creates := plan.RecordIntent(change); creates {
			intent.ID = saved.Identity()
			object.Status.Records = append(object.Status.Records, intent)
		}
	}
}

// holdKey makes a Secret that passes for the key's own, which is never read.
func (p *Preview) holdKey(object *v1alpha1.SetupKey, key account.SetupKey) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: object.Namespace, Name: names.SetupKeySecret(object.Name)}}
	p.put(p.Settings.SecretWithKey(object, secret, key.ID, []byte(key.Masked)))
}

func (p *Preview) conclude(known *state, in plan.Input, object v1alpha1.Object, result plan.Result) {
	problems := problem.List(result.Problems, problem.Unexplained)
	if plan.IsDeleting(object) && len(problems) == 0 {
		p.remove(object)
		return
	}
	known.problems, known.warnings, known.againAt = problems, result.Warnings, result.RunAgainAt
	if result.Reason == v1alpha1.ReasonExpired {
		known.warnings = append(slices.Clip(result.Warnings), &problem.Problem{Reason: result.Reason, Message: result.Message})
	}
	lifecycle.Conclude(object, in.Suspended, problem.Problem{Reason: result.Reason, Message: result.Message}, problems, result.Warnings)
	// As in the operator, its own status does not have it planned again.
	key := keyOf(object)
	wasDue := p.due[key]
	if p.put(object); !wasDue {
		delete(p.due, key)
	}
}

// orphan deletes an object and its children, and leaves what they have in NetBird.
func (p *Preview) orphan(object plan.Object) {
	for _, key := range p.dependents[object.GetUID()] {
		if child, isOurs := p.store.get(key).(v1alpha1.Object); isOurs {
			p.orphan(child)
		}
	}
	p.remove(object)
}
