package diff

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

func identityOf(proxy *v1alpha1.ClusterProxy) v1alpha1.ProxyIdentity {
	return ptr.Deref(cmp.Or(proxy, &v1alpha1.ClusterProxy{}).Spec.Identity, v1alpha1.ProxyIdentity{})
}

// identityChanges compares a new proxy with the defaults.
func (c comparison) identityChanges() (changes []audit.Change) {
	pairs(c, func(key simulate.Key, was, now *v1alpha1.ClusterProxy) {
		if now == nil {
			return
		}
		add := func(effect audit.Effect, format string, parts ...any) {
			changes = append(changes, audit.Setting(effect, key, audit.Phrasef("%s %s", key, audit.Phrasef(format, parts...))))
		}
		old, next := identityOf(was), identityOf(now)
		switch prefix := next.EffectiveGroupPrefix(); {
		case prefix == old.EffectiveGroupPrefix():
		case prefix == "":
			add(audit.Widens, "now passes groups on with no prefix, so whoever may create a group in NetBird can match any group in a RoleBinding")
		default:
			add(audit.Redirects, "now passes groups on as %s instead of %s, so other bindings apply", audit.Name(prefix+"<group>"), audit.Name(old.EffectiveGroupPrefix()+"<group>"))
		}
		if byEmail := next.User == v1alpha1.UserByEmail; byEmail && old.User != v1alpha1.UserByEmail {
			add(audit.Redirects, "now names people by their e-mail address, so bindings of those addresses apply")
		} else if !byEmail && old.User == v1alpha1.UserByEmail {
			add(audit.Redirects, "now names people by their id, so bindings of their e-mail addresses no longer apply")
		}
		added, removed := difference(plan.Each(old.Machines, groupName), plan.Each(next.Machines, groupName))
		if len(added) > 0 {
			add(audit.Widens, "now lets machines in %s call the Kubernetes API", audit.Names(added))
		}
		if len(removed) > 0 {
			add(audit.Restricts, "no longer lets machines in %s call the Kubernetes API", audit.Names(removed))
		}
		if was != nil && len(was.Spec.Access) > 0 && len(now.Spec.Access) == 0 {
			add(audit.Widens, "now serves whoever any policy lets reach it, such as NetBird's Default")
		}
	})
	return changes
}

// binding is one role that RBAC gives a group or a person that a proxy passes on.
type binding struct {
	subject  string
	isPerson bool
	role     simulate.Key
	// namespace is empty for all.
	namespace string
}

func isBinding(object manifests.Object) bool {
	return object.Group() == rbacv1.GroupName && strings.HasSuffix(object.Kind, "RoleBinding")
}

// identitiesOf takes a proxy with the defaults to exist, if files show none.
func (c comparison) identitiesOf(s side) []v1alpha1.ProxyIdentity {
	if len(c.before.keys[v1alpha1.ClusterProxyKind])+len(c.after.keys[v1alpha1.ClusterProxyKind]) == 0 && !c.HasAccount() {
		return []v1alpha1.ProxyIdentity{{}}
	}
	return plan.Each(allOf[*v1alpha1.ClusterProxy](s), identityOf)
}

// bindingsOf returns each with the object that makes it.
func bindingsOf(s side, identities []v1alpha1.ProxyIdentity) map[binding]string {
	bindings := map[binding]string{}
	for _, object := range s.Others {
		var decoded rbacv1.RoleBinding
		if !isBinding(object) || json.Unmarshal(object.JSON, &decoded) != nil {
			continue
		}
		next := binding{role: simulate.NewKey(decoded.RoleRef.Kind, "", decoded.RoleRef.Name)}
		if object.Kind == "RoleBinding" {
			if next.namespace = cmp.Or(object.Namespace, s.Namespace); next.role.Kind == "Role" {
				next.role.Namespace = next.namespace
			}
		}
		for _, subject := range decoded.Subjects {
			for _, each := range identities {
				var passedOn bool
				if next.subject, next.isPerson, passedOn = passesOn(each, subject); passedOn {
					bindings[next] = object.String()
				}
			}
		}
	}
	return bindings
}

// passesOn returns the name in NetBird of a subject that a proxy can call as.
func passesOn(naming v1alpha1.ProxyIdentity, subject rbacv1.Subject) (name string, isPerson, passedOn bool) {
	if subject.Kind == rbacv1.UserKind {
		return subject.Name, true, naming.User == v1alpha1.UserByEmail && strings.Contains(subject.Name, "@")
	}
	name, hasPrefix := strings.CutPrefix(subject.Name, naming.EffectiveGroupPrefix())
	return name, false, subject.Kind == rbacv1.GroupKind && hasPrefix && identity.IsSafeName(subject.Name)
}

func (c comparison) bindingChanges() (changes []audit.Change) {
	before, after := bindingsOf(c.before, c.identitiesOf(c.before)), bindingsOf(c.after, c.identitiesOf(c.after))
	for effect, sides := range map[audit.Effect][2]map[binding]string{audit.Gains: {after, before}, audit.Loses: {before, after}} {
		for _, each := range slices.Collect(maps.Keys(sides[0])) {
			if sides[1][each] == "" {
				changes = append(changes, each.change(effect, sides[0][each]))
			}
		}
	}
	if len(changes) > 0 && len(c.after.keys[v1alpha1.ClusterProxyKind])+len(c.before.keys[v1alpha1.ClusterProxyKind]) == 0 {
		c.note("no ClusterProxy is in the input, and one is taken to pass groups on with the prefix %s", v1alpha1.DefaultGroupPrefix)
	}
	return changes
}

func (b binding) change(effect audit.Effect, by string) audit.Change {
	where := audit.Phrasef("every namespace")
	if b.namespace != "" {
		where = audit.Phrasef("namespace %s", b.namespace)
	}
	change := audit.Setting(effect, b.role, audit.Phrasef("%s %s the %s %s in %s, through the API proxy", audit.Name(b.subject), effect, b.role.Kind, b.role.Name, where))
	change.Source, change.Namespace, change.Policy = b.subject, b.namespace, by
	if !b.isPerson {
		change.SourceKind, change.Everyone = audit.FromGroup, effect == audit.Gains && b.subject == netbird.AllGroup
	}
	return change
}
