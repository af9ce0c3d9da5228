// Package input reads, from manifests, the objects that bear on what the operator does, as the API server would store them.
package input

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

type Object struct {
	plan.Object
	Source manifests.Object
}

// Mistake is why a part of the input would be refused.
type Mistake struct {
	File string
	Line int
	// Object is empty if it could not be read as one.
	Object, Message, Fix string
	// ofValue says that it is about a value, and not about which fields there are.
	ofValue bool
}

func (m Mistake) Error() string {
	return fmt.Sprintf("%s:%d: %s. Fix: %s", m.File, m.Line, strings.TrimPrefix(m.Object+": "+m.Message, ": "), m.Fix)
}

type Input struct {
	Objects []Object
	// Refused are the objects with a mistake or a variable. They may have only their metadata.
	Refused  []Object
	Mistakes []Mistake
	// Others are of the kinds that no plan reads, or no manifests.
	Others []manifests.Object
	Unread []manifests.Unread
	Notes  []string
	// Documents counts objects of every kind.
	Documents int
	// Namespace is that of the objects that name none.
	Namespace string

	set    manifests.Set
	rivals map[rivalry]bool
}

func (in Input) Err() (err error) {
	for _, mistake := range Distinct(in.Mistakes) {
		err = errors.Join(err, mistake)
	}
	return err
}

// NotJudged is a part of the input that may bear on access, and whose effect is not known.
type NotJudged struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Object is empty for a file that could not be read.
	Object string `json:"object,omitempty"`
	Reason string `json:"reason"`
}

// Place says where it is, and which object.
func (n NotJudged) Place() string {
	if n.File == "" {
		return n.Object
	}
	return strings.TrimSuffix(fmt.Sprintf("%s:%d: %s", n.File, n.Line, n.Object), ": ")
}

// declaration is one object as one place has it.
type declaration struct {
	Object
	mistakes []Mistake
}

// Read gives the namespace to the objects that name none. A mistake counts only in an object that one of NetBird's uses.
func Read(set manifests.Set, namespace string) Input {
	in := Input{Notes: set.Notes, Namespace: cmp.Or(namespace, metav1.NamespaceDefault), set: set, rivals: map[rivalry]bool{}}
	for _, unread := range set.Unread {
		if unread.Broken && unread.Named {
			in.Mistakes = append(in.Mistakes, MistakeOf(unread))
		} else {
			in.Unread = append(in.Unread, unread)
		}
	}
	var order []simulate.Key
	declared := map[simulate.Key][]declaration{}
	for _, source := range set.Objects {
		if source.Kind != "" {
			in.Documents++
		}
		switch object, mistakes := decode(source, in.Namespace); {
		case object != nil:
			key := simulate.KeyOf(object)
			if declared[key] = append(declared[key], declaration{Object{object, source}, mistakes}); len(declared[key]) == 1 {
				order = append(order, key)
			}
		case len(mistakes) > 0:
			in.refuse(declaration{Object{Source: source}, mistakes})
		default:
			in.Others = append(in.Others, source)
		}
	}
	users := usersOf(declared)
	for _, key := range order {
		if by, used := users[key]; used {
			in.addUsed(meant(declared[key], by))
		} else {
			in.addUnused(declared[key])
		}
	}
	return in
}

// MistakeOf is for what is broken.
func MistakeOf(unread manifests.Unread) Mistake {
	return Mistake{File: unread.File, Line: unread.Line, Message: unread.Cause.Error(), Fix: "correct the file. For a chart, give the output of helm template"}
}

func Describe(object plan.Object) string { return plan.KindOf(object) + " " + kube.Key(object) }

// addUsed has one object for all the declarations that agree.
func (in *Input) addUsed(declarations []declaration) {
	var first *Object
	in.addRivals(declarations)
	for _, each := range declarations {
		switch {
		case len(each.mistakes) > 0:
			in.refuse(each)
		case first == nil:
			in.Objects = append(in.Objects, each.Object)
			first = &in.Objects[len(in.Objects)-1]
		case agree(first.Object, each.Object.Object):
			first.Source.DeployedBy = plan.Sorted(slices.Concat(first.Source.DeployedBy, each.Source.DeployedBy))
			first.Source.Roots = plan.Sorted(slices.Concat(first.Source.Roots, each.Source.Roots))
			first.SetLabels(labels.Merge(each.GetLabels(), first.GetLabels()))
		default:
			in.addMistake(each.Object, Mistake{
				Message: fmt.Sprintf("it is declared differently in %s:%d%s", first.Source.File, first.Source.Line("kind"), each.Source.BothWays(first.Source)),
				Fix:     "remove one. If they are for two clusters, give one cluster's folder, or leave the other's out with --exclude",
			})
		}
	}
}

// addUnused keeps an object that is sound and alone, since a cluster may have a use for it. Of several Gateways, any shows whose it is.
func (in *Input) addUnused(declarations []declaration) {
	first := declarations[0]
	_, isService := first.Object.Object.(*corev1.Service)
	if len(first.mistakes) == 0 && (!isService || !slices.ContainsFunc(declarations, func(other declaration) bool { return !agree(first.Object.Object, other.Object.Object) })) {
		in.Objects = append(in.Objects, first.Object)
	}
}

// Variable finds what Flux or a template has still to fill in.
var Variable = regexp.MustCompile(`\$\{\w[^}"]*\}|\{\{[^"]*?\}\}`)

// refuse takes an object whose mistakes may all come from a variable for one that cannot be judged.
func (in *Input) refuse(d declaration) {
	if d.Object.Object != nil {
		in.Refused = append(in.Refused, d.Object)
	}
	if variable := Variable.Find(d.Source.JSON); variable != nil && !slices.ContainsFunc(d.mistakes, func(each Mistake) bool { return !each.ofValue }) {
		unread := manifests.File{Name: d.Source.File, Path: d.Source.Path, Content: d.Source.JSON}.Unread(fmt.Errorf("%s needs a value for %s", d.Source, variable))
		unread.Line, unread.Mentions = d.Source.Line(""), true
		in.Unread = append(in.Unread, unread)
		return
	}
	for _, mistake := range d.mistakes {
		in.addMistake(d.Object, mistake)
	}
}

func (in *Input) addMistake(object Object, mistake Mistake) {
	if mistake.File, mistake.Line = object.Source.File, cmp.Or(mistake.Line, object.Source.Line("kind")); object.Object != nil {
		mistake.Object = Describe(object.Object)
	}
	in.Mistakes = append(in.Mistakes, mistake)
}
