package plan

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// Kind is all that the operator, the plugin and the tests know of one kind. NewKind makes one.
type Kind struct {
	Info
	Blank Object
	// ByNamespace finds the objects of one of our kinds.
	ByNamespace *Index

	// These are the descriptor's.
	Observe        func(*Observer, Object) Steps
	HasIDs         func(Object) bool
	Children       func(Object) []v1alpha1.Object
	uses           func(*Usage, Object)
	manages        func(Object, account.Marked) bool
	inheritsMarker func(Object, account.Marked) bool
}

// Info is the part of a descriptor that needs no type.
type Info struct {
	// Name is that of the kind's controller. The default is the kind in lower case.
	Name    string
	Workers int
	// OptionalResource is the plural of a kind whose CRD, or the right to which, may be missing.
	OptionalResource string
	// NeedsGatewayAPI leaves the kind, with its watches and indexes, out unless that is enabled.
	NeedsGatewayAPI bool

	// Watches are the types that its plans get by name, and Indexes those that they search, other than the shared ones.
	Watches []Watch
	Indexes []*Index

	// Predicate and Urgent are those of the Watch of one of our kinds.
	Predicate Predicate
	Urgent    bool
	// Forget drops what the process remembers of an object that is gone. It may be nil.
	Forget func(types.NamespacedName)
	// Marks is the collection in which its plan writes markers, if there is one.
	Marks account.Collection
	// LimitOrphan holds a row of that collection whose object is gone to its namespace's limits.
	LimitOrphan func(Orphan)

	// UsesIn adds what the objects of another project's kind need in a namespace's annotations. It may be nil.
	UsesIn func(u *Usage, namespace string)
	// Follows picks the objects of another project's kind whose own changes start a plan. Nil picks all.
	Follows func(Cluster, Object) bool
	// Triggers start one too, and so does a change to anything that the last plan read.
	Triggers []Trigger
}

// Descriptor is what a kind's package says of it. Another project's kind has only Info and Observe, and is planned from Kubernetes alone.
type Descriptor[T Object] struct {
	Info
	// Observe begins a pass, and returns its steps. They may change the status of an object of our kinds, and nothing else.
	Observe func(*Observer, T) Steps
	// HasIDs says that status shows an object to have been in step with NetBird.
	HasIDs func(T) bool

	// The rest may be nil.

	// Uses adds what an object needs in its namespace's annotations.
	Uses func(*Usage, T)
	// Children returns, blank but for their names, the children that are orphaned with an object.
	Children func(T) []v1alpha1.Object
	// Manages is false for a row with an object's marker that its plan does not see to.
	Manages func(T, account.Marked) bool
	// InheritsMarker says that a row needs no new marker after the cluster is renamed.
	InheritsMarker func(T, account.Marked) bool
}

type Step func(*Planner)

// Steps are what a kind does in one pass. All but Plan may be nil.
type Steps struct {
	// Plan is called again after each listing and write.
	Plan Step
	// Confirm reads from the API server what a plan with NeedsLiveRead would not act on, and returns the plan to make instead.
	Confirm func() Step
	// BeforeWrite and AfterWrite surround each write to NetBird. One that was not sent after all has netbird.ErrDeferred.
	BeforeWrite func(change account.Change, planned []account.Change) Effects
	AfterWrite  func(change account.Change, outcome account.Outcome, err error) Effects
	// End is the last that can change status.
	End func()
}

// Effects are what must be done right before or after a write to NetBird. If one fails, the pass ends.
type Effects struct {
	SaveStatus bool
	Children   []ChildChange
	Rereads    []account.Collection
}

// Trigger names the objects to plan when one of another kind changes.
type Trigger struct {
	Blank Object
	Keys  func(Cluster, Object) []types.NamespacedName
}

// OneStep is the Observe of a kind that reads nothing but in its plan.
func OneStep[T Object](steps func(*Planner, T)) func(*Observer, T) Steps {
	return func(_ *Observer, object T) Steps { return Steps{Plan: func(p *Planner) { steps(p, object) }} }
}

func NewKind[T Object](d Descriptor[T]) *Kind {
	k := &Kind{
		Info: d.Info, Blank: reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T),
		Observe: func(o *Observer, object Object) Steps { return d.Observe(o, object.(T)) },
		HasIDs:  func(object Object) bool { return d.HasIDs(object.(T)) },
		Children: func(object Object) []v1alpha1.Object {
			if d.Children == nil {
				return nil
			}
			return d.Children(object.(T))
		},
		uses: func(u *Usage, object Object) {
			if d.Uses != nil {
				d.Uses(u, object.(T))
			}
		},
		manages: func(object Object, row account.Marked) bool { return d.Manages == nil || d.Manages(object.(T), row) },
		inheritsMarker: func(object Object, row account.Marked) bool {
			return d.InheritsMarker != nil && d.InheritsMarker(object.(T), row)
		},
	}
	k.Name, k.Workers = cmp.Or(k.Name, strings.ToLower(KindOf(k.Blank))), max(k.Workers, 1)
	if k.IsOurs() {
		k.ByNamespace = namespaceIndex("namespaceOf"+KindOf(k.Blank), k.Blank)
		k.Watches, k.Indexes = append(k.Watches, Watch{Blank: k.Blank, Predicate: k.Predicate, Urgent: k.Urgent}), append(k.Indexes, k.ByNamespace)
	}
	return k
}

// IsOurs tells the kinds of netbird.io from those of other projects.
func (k *Kind) IsOurs() bool {
	_, isOurs := k.Blank.(v1alpha1.Object)
	return isOurs
}

// Plan makes one plan of an object, and leaves the plan's status in it. Nothing of ours is planned without its namespace's limits.
func (k *Kind) Plan(in Input, object Object, steps Step) Result {
	return decide(in, object, func(p *Planner) {
		if !k.IsOurs() {
			steps(p)
			return
		}
		var err error
		if p.Allowed, err = p.PermissionsOf(object.GetNamespace()); err != nil {
			p.Report(err)
			return
		}
		steps(p)
		p.rewriteOldMarkers(k.Marks)
	})
}

type Kinds []*Kind

func (k Kinds) Ours() Kinds {
	return slices.DeleteFunc(slices.Clone(k), func(kind *Kind) bool { return !kind.IsOurs() })
}

// Named returns one of ours, such as Group, or nil.
func (k Kinds) Named(name string) *Kind {
	for _, kind := range k {
		if kind.IsOurs() && KindOf(kind.Blank) == name {
			return kind
		}
	}
	return nil
}

func (k Kinds) Enabled(settings *Settings) Kinds {
	return slices.DeleteFunc(slices.Clone(k), func(kind *Kind) bool { return kind.NeedsGatewayAPI && !settings.GatewayAPI })
}

func (k Kinds) Watches() (watches []Watch, indexes []*Index) {
	watches, indexes = slices.Clone(sharedWatches), slices.Clone(sharedIndexes)
	for _, kind := range k {
		watches, indexes = append(watches, kind.Watches...), append(indexes, kind.Indexes...)
	}
	return watches, indexes
}

// Blanks returns the given objects and a blank one of each kind. A kind that is served in two versions has the first.
func (k Kinds) Blanks(blanks ...Object) []Object {
	for _, kind := range k {
		if !slices.ContainsFunc(blanks, func(blank Object) bool { return KindOf(blank) == KindOf(kind.Blank) }) {
			blanks = append(blanks, BlankOf(kind.Blank))
		}
	}
	return blanks
}
