package plan

import (
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/shell"
)

// maxCommand leaves room in a condition's message.
const maxCommand = 1500

func (n permissions) commandToAllow(annotation string) string {
	if n.limits.Namespace != n.p.object.GetNamespace() || n.p.view == nil {
		return preflightCommand(n.limits.Namespace)
	}
	if n.p.commands[annotation] == "" {
		command := CommandToAllow(n.p.in, n.limits.Namespace, annotation)
		if len(command) > maxCommand {
			command = preflightCommand(n.limits.Namespace)
		}
		if n.p.commands == nil {
			n.p.commands = map[string]string{}
		}
		n.p.commands[annotation] = command
	}
	return n.p.commands[annotation]
}

func preflightCommand(namespace string) string {
	return "the command that kubectl netbird preflight -n " + namespace + " prints"
}

// CommandToAllow returns the command that lets a namespace do all that its objects ask for. It lists what works without
// the annotation too, because an annotation withdraws whatever it leaves out.
func CommandToAllow(in Input, name, annotation string) string {
	namespace := &corev1.Namespace{}
	in.Cluster.Get(types.NamespacedName{Name: name}, namespace)
	in.Account = in.Account.Aside()
	u := &usage{p: newPlanner(in, namespace)}
	for _, kind := range in.Kinds.Ours() {
		for _, object := range in.Cluster.Find(kind.ByNamespace, name) {
			kind.uses(u, object)
		}
	}
	entries := u.addresses
	if annotation == v1alpha1.AllowedMemberGroupsAnnotation {
		// A tenant chooses these names, and must not slip a pattern or a second entry to whoever pastes the command.
		entries = slices.DeleteFunc(u.groups, func(group string) bool {
			return group == "" || strings.ContainsAny(group, "*,") || strings.ContainsFunc(group, func(r rune) bool { return !unicode.IsPrint(r) })
		})
		if len(entries) == 0 {
			entries = []string{name + "-*"}
		}
	}
	written, annotated := namespace.Annotations[annotation]
	words := []string{"kubectl", "annotate", "namespace", name, annotation + "=" + strings.Join(sorted(append(entries, tenancy.SplitList(written)...)), ",")}
	if annotated {
		words = append(words, "--overwrite")
	}
	return shell.Command(words...)
}

// usage collects what the objects of one namespace need in allowed-member-groups and in allowed-addresses.
type usage struct {
	p                 *planner
	groups, addresses []string
}

func (u *usage) addGroups(user Object, refs []v1alpha1.GroupReference) {
	for _, ref := range refs {
		switch local := (&v1alpha1.Group{}); {
		case ref.LocalRef != nil:
			u.p.in.Cluster.Get(types.NamespacedName{Namespace: user.GetNamespace(), Name: ref.LocalRef.Name}, local)
			u.groups = append(u.groups, local.Spec.Name)
		case ref.ID != "":
			group, _ := u.p.view.Groups().Get(ref.ID)
			u.groups = append(u.groups, group.Name)
		default:
			u.groups = append(u.groups, ref.Name)
		}
	}
}

func (u *usage) addAddresses(texts ...string) {
	for _, text := range texts {
		if parsed, err := address.Parse(text); err == nil {
			u.addresses = append(u.addresses, parsed.String())
		}
	}
}

func (u *usage) addPeerNames(wanted bool) {
	if wanted {
		u.addresses = append(u.addresses, tenancy.EveryPeerName)
	}
}
