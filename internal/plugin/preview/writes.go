package preview

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

type Verb string

const (
	Create Verb = "create"
	Update Verb = "update"
	Delete Verb = "delete"
)

// Write is all that happens to one NetBird object.
type Write struct {
	Verb Verb   `json:"verb"`
	Kind string `json:"kind"`
	Name string `json:"name,omitempty"`
	// ID is set for an object that NetBird has now.
	ID string `json:"id,omitempty"`
	// For is the Kubernetes object whose plan it is.
	For    string                `json:"for"`
	Fields []account.FieldChange `json:"fields,omitempty"`
	// Origin is the declared object that For was made for.
	Origin simulate.Key `json:"-"`
}

type writeLog struct {
	byID  map[string]*Write
	order []string
}

func (p *Preview) logWrite(made reconcile.Write) {
	l, change := &p.writes, made.Change
	if _, isPeer := change.Before.(account.Peer); isPeer {
		// Which peers are left to the operator depends on how their pods stop.
		return
	}
	id, verb := made.Write.ID, Update
	if change.Before == nil {
		verb = Create
	}
	write := l.byID[id]
	if write == nil {
		if l.byID == nil {
			l.byID = map[string]*Write{}
		}
		write = &Write{Verb: verb, ID: change.ID(), For: made.Owner.Kind + " " + made.Owner.Namespace + "/" + made.Owner.Name}
		if group, isGroup := cmp.Or(change.After, change.Before).(account.Group); isGroup && group.IsPersons() {
			write.For = group.Title()
		}
		if l.byID[id], l.order = write, append(l.order, id); made.Object != nil {
			// A marker may have only part of the name.
			write.For, write.Origin = plan.Describe(made.Object), simulate.KeyOf(p.Origin(made.Object))
		}
	}
	write.Kind, write.Name = change.Subject()
	switch {
	case change.After == nil && write.Verb == Create:
		delete(l.byID, id)
	case change.After == nil:
		write.Verb, write.Fields = Delete, nil
	case write.Verb == Update:
		for _, field := range change.Fields(p.Engine.Account.NameOf) {
			field.From, field.To = p.plain(field.From), p.plain(field.To)
			if i := slices.IndexFunc(write.Fields, func(earlier account.FieldChange) bool { return earlier.Field == field.Field }); i >= 0 {
				write.Fields[i].To = field.To
			} else {
				write.Fields = append(write.Fields, field)
			}
		}
	}
}

// TakeWrites returns the writes since it was last called, by the object that they are for.
func (p *Preview) TakeWrites() []Write {
	writes := []Write{}
	for _, id := range p.writes.order {
		if write := p.writes.byID[id]; write != nil {
			if p.offline {
				write.ID = ""
			}
			writes = append(writes, *write)
		}
	}
	p.writes = writeLog{}
	slices.SortStableFunc(writes, func(a, b Write) int { return cmp.Compare(a.For, b.For) })
	return writes
}
