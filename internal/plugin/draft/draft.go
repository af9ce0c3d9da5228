// Package draft collects the manifests that a command prints for someone to review and apply, with what they leave out.
package draft

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/shell"
)

// DescriptionAnnotation keeps a name or a description that a marker will replace in NetBird.
const DescriptionAnnotation = "kubernetes.io/description"

// Draft is empty at first.
type Draft struct {
	Objects []v1alpha1.Object
	notes   []string
	taken   map[string]bool
}

// Notef adds something that the reader must know or do.
func (d *Draft) Notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(d.notes, note) {
		d.notes = append(d.notes, note)
	}
}

// Reserve keeps a name from being given out, and says whether it was free.
func (d *Draft) Reserve(kind, namespace, name string) (wasFree bool) {
	if d.taken == nil {
		d.taken = map[string]bool{}
	}
	key := kind + "/" + namespace + "/" + name
	wasFree, d.taken[key] = !d.taken[key], true
	return wasFree
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// Name reserves an object's name that is as close to a text as can be. If that is taken, a digest of identity is added.
func (d *Draft) Name(kind, namespace, text, identity string) string {
	const maxDerived = 50
	name := text
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		name = notInName.ReplaceAllString(strings.ToLower(text), "-")
		name = cmp.Or(strings.Trim(name[:min(len(name), maxDerived)], "-"), strings.ToLower(kind))
	}
	for stem := strings.TrimRight(name[:min(len(name), maxDerived)], "-."); !d.Reserve(kind, namespace, name); identity = name {
		name = stem + "-" + digest.Of(identity)[:6]
	}
	return name
}

// Add gives an object its type, and the ids that it is to adopt.
func (d *Draft) Add(object v1alpha1.Object, adoptIDs ...string) {
	object.GetObjectKind().SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(plan.KindOf(object)))
	Annotate(object, v1alpha1.AdoptAnnotation, strings.Join(slices.DeleteFunc(adoptIDs, func(id string) bool { return id == "" }), ","))
	d.Objects = append(d.Objects, object)
}

// Annotate leaves out an empty value.
func Annotate(object v1alpha1.Object, name, value string) {
	if value != "" {
		annotations := map[string]string{name: value}
		maps.Copy(annotations, object.GetAnnotations())
		object.SetAnnotations(annotations)
	}
}

func (d *Draft) List() manifests.List {
	list := manifests.NewList()
	for _, object := range d.Objects {
		list.Items = append(list.Items, object)
	}
	return list
}

// Notes end with the command that permits the adoptions.
func (d *Draft) Notes() []string {
	var namespaces []string
	for _, object := range d.Objects {
		if len(adoption.IDs(object)) > 0 {
			namespaces = append(namespaces, object.GetNamespace())
		}
	}
	if len(namespaces) == 0 {
		return d.notes
	}
	slices.Sort(namespaces)
	command := slices.Concat([]string{"kubectl", "annotate", "--overwrite", "namespace"}, slices.Compact(namespaces), []string{v1alpha1.AllowAdoptionAnnotation + "=true"})
	return append(slices.Clip(d.notes), "nothing is adopted until you run: "+shell.Command(command...))
}

const (
	MaxRules     = 64
	maxEndpoints = 64
	maxPorts     = 256
)

// Split returns rules within the schema's limits that together give what one does.
func Split(whole v1alpha1.AccessRule) (rules []v1alpha1.AccessRule) {
	for from := range slices.Chunk(whole.From, maxEndpoints) {
		for to := range slices.Chunk(whole.To, maxEndpoints) {
			for ports := range slices.Chunk(whole.Ports, maxPorts) {
				rule := whole
				rule.From, rule.To, rule.Ports = from, to, ports
				rules = append(rules, rule)
			}
		}
	}
	return rules
}
