package plan

import (
	"fmt"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// rewriteOldMarkers adds to an object's finished plan the markers with the cluster's previous name that the plan
// does not write by itself, as when it is stalled or its deletion is blocked. NetBird cannot rename a key.
func (p *Planner) rewriteOldMarkers(collection account.Collection) {
	if p.Settings.PreviousClusterName != "" && !p.Input.Suspended && len(p.Result.Changes) == 0 && !p.Result.Withheld && p.View.IsCompleteWithParts() {
		p.Input.RevokeOnly = p.RevokeOnlyAtFirst
		p.Part("rename", func() { p.rewriteMarkers(collection, p.Owner) })
	}
}

// rewriteMarkers changes nothing but the markers of an owner's rows in a collection.
func (p *Planner) rewriteMarkers(collection account.Collection, owner account.Owner) {
	switch collection {
	case account.Networks:
		p.Write(newMarkers(p.View.Networks(), owner)...)
	case account.Zones:
		p.Write(newMarkers(p.View.Zones().View, owner)...)
	case account.Policies:
		p.Write(newMarkers(p.View.Policies(), owner)...)
	case account.NameserverGroups:
		p.Write(newMarkers(p.View.NameserverGroups(), owner)...)
	case account.ProxyServices:
		for _, change := range newMarkers(p.View.ProxyServices(), owner) {
			change.Basis = change.Before
			p.Write(change)
		}
	case account.Resources:
		for _, change := range newMarkers(p.View.Resources(), owner) {
			if networkID := p.NetworkHolding(account.Resources, change.ID()); networkID != "" {
				p.Write(change.In(networkID))
			}
		}
	case account.Groups:
		for _, change := range newMarkers(p.View.Groups(), owner) {
			// A Group would give it its name back, and NetBird would allow two groups of one name.
			if name := change.Before.(account.Group).Name; len(p.Input.Cluster.Find(GroupsByName, name)) == 0 && len(p.View.Groups().Find(account.Named(name))) == 1 {
				p.Write(change)
			}
		}
	default:
	}
}

func newMarkers[T account.Renamable[T]](view account.View[T], owner account.Owner) (changes []account.Change) {
	for _, row := range view.Find(account.OwnedBy(owner)) {
		if next, differs := row.WithCurrentMarker(); differs {
			changes = append(changes, account.Change{Before: row, After: next, Cleanup: true})
		}
	}
	return changes
}

// RenameProgress is what is left to do before --previous-cluster-name can go.
type RenameProgress struct {
	// Waiting describes each NetBird object that the flag is still needed for, and why.
	Waiting []string
	// Orphans are those of them that no object's plan will mark anew.
	Orphans []account.Marked
}

// ProgressOfRename compares what carries this cluster's marker with the objects of all kinds.
func ProgressOfRename(settings *Settings, kinds Kinds, marked []account.Marked, objects []Object) (progress RenameProgress) {
	owners := make(map[account.Owner]v1alpha1.Object, len(objects))
	for _, object := range objects {
		owners[settings.OwnerOf(object)] = object.(v1alpha1.Object)
	}
	for _, row := range marked {
		object, declared := owners[row.Owner]
		var cause string
		switch {
		case !row.HasPreviousName, !settings.Watches(row.Owner.Namespace), declared && kinds.Named(row.Owner.Kind).inheritsMarker(object, row):
			continue
		case !declared && (row.Collection == account.SetupKeys || row.Collection == account.ProxyTokens):
			cause = "is gone, and NetBird cannot rename a key: delete the key, or apply the object again"
		case !declared:
			cause, progress.Orphans = "is gone", append(progress.Orphans, row)
		case object.GetLifecycle().Suspend && !IsDeleting(object):
			cause = "is suspended"
		default:
			cause = "has not written it yet: see its conditions"
		}
		progress.Waiting = append(progress.Waiting, fmt.Sprintf("%s %s, whose %s %s/%s %s", row.Collection, row.ID, row.Owner.Kind, row.Owner.Namespace, row.Owner.Name, cause))
	}
	return progress
}

// RewriteOrphanMarkers plans the markers of what has no object. Nothing here shows that an orphan is this cluster's, so
// they all wait while a network with the previous name is another installation's, even one without connected peers.
func RewriteOrphanMarkers(in Input, orphans []account.Marked) Result {
	return WithoutObject(in, func(p *Planner) { p.rewriteOrphanMarkers(orphans) })
}

func (p *Planner) rewriteOrphanMarkers(orphans []account.Marked) {
	for _, network := range p.View.Networks().Find(account.OfOtherInstallation()) {
		if network.Marker.HasPreviousName() && !p.Settings.TakeOver {
			p.Report(fmt.Errorf("network %q has the previous name and was last written by another installation, which the orphans may belong to. "+
				"If that cluster is gone, start the operator once with --take-over", network.Name))
			return
		}
	}
	seen := map[account.Marked]bool{}
	for _, orphan := range orphans {
		if rows := (account.Marked{Collection: orphan.Collection, Owner: orphan.Owner}); !seen[rows] {
			seen[rows] = true
			p.rewriteMarkers(rows.Collection, rows.Owner)
		}
	}
}
