package diff

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// unreadFile is all that could not be read at one path.
type unreadFile []manifests.Unread

func unreadByPath(in input.Input) map[string]unreadFile {
	files := map[string]unreadFile{}
	for _, unread := range in.Unread {
		files[unread.Path] = append(files[unread.Path], unread)
	}
	return files
}

func (f unreadFile) digest() string {
	return strings.Join(slices.Sorted(slices.Values(plan.Each(f, func(unread manifests.Unread) string { return unread.Digest }))), " ")
}

// carryOver keeps the objects of a file that can no longer be read, since they are unknown and not gone. It returns the paths of such files.
func carryOver(from, to input.Input) (_ input.Input, carried map[string]bool) {
	was, now, kept, used := unreadByPath(from), unreadByPath(to), declaredIn(to), input.Used(from.Objects)
	carried, to.Objects = map[string]bool{}, slices.Clip(to.Objects)
	for _, object := range from.Objects {
		key, path := simulate.KeyOf(object.Object), object.Source.Path
		if kept[key].Object == nil && len(now[path]) > 0 && !now[path][0].Unlisted && now[path].digest() != was[path].digest() {
			to.Objects, carried[path] = append(to.Objects, object), carried[path] || used[key]
		}
	}
	return to, carried
}

// listUnread lists the files that changed. One that did not is a note.
func (c comparison) listUnread(carried map[string]bool) {
	was, now, lacking := unreadByPath(c.before.Input), unreadByPath(c.after.Input), c.lackingServices()
	wasRead, isRead := pathsIn(c.before.Input), pathsIn(c.after.Input)
	both := maps.Clone(was)
	maps.Copy(both, now)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		versions := slices.Concat(now[path], was[path])
		i := slices.IndexFunc(versions, func(unread manifests.Unread) bool {
			return unread.Mentions || carried[path] || (unread.Shapes || mayMake(unread, lacking)) && !c.HasAccount()
		})
		if i < 0 {
			continue
		}
		entry := input.NotJudged{File: versions[i].File, Line: versions[i].Line, Reason: versions[i].Cause.Error()}
		switch {
		case was[path].digest() == now[path].digest():
			if versions[i].Mentions {
				c.note("%s is not judged, and did not change: %s", entry.File, entry.Reason)
			}
		case len(was[path]) == 0 && versions[0].Unlisted && wasRead[path], len(now[path]) == 0 && isRead[path]:
			// Its objects have their own lines.
		case len(now[path]) == 0:
			entry.Reason = "what it was before is not known: " + entry.Reason
			fallthrough
		default:
			c.report.NotJudged = append(c.report.NotJudged, entry)
		}
	}
}

func pathsIn(in input.Input) map[string]bool {
	paths := map[string]bool{}
	for _, object := range in.Objects {
		paths[object.Source.Path] = true
	}
	for _, object := range in.Others {
		paths[object.Path] = true
	}
	return paths
}

func mayMake(unread manifests.Unread, services []types.NamespacedName) bool {
	return slices.ContainsFunc(services, func(service types.NamespacedName) bool { return input.IsNamedAfter(service.Name, unread.Makes) })
}

// lackingServices are those that NetBird's objects lead to, and that no manifest has.
func (c comparison) lackingServices() (services []types.NamespacedName) {
	for key := range c.after.bearing {
		if key.Kind == "Service" && c.after.declared[key].Object == nil {
			services = append(services, key.NamespacedName)
		}
	}
	return services
}
