package repository

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// maxDepth ends GitOps objects that deploy an ever-changing copy of themselves.
const maxDepth = 20

// deployment is how a folder gets into a cluster.
type deployment struct {
	// folder is empty if the input lacks it, and what then names the GitOps object.
	folder, what string
	// by is the path of the file that deploys it.
	by string
	// edits are made to the folder's kustomization, or to one that lists all that is in it.
	edits types.Kustomization
	// flat leaves subfolders out, and isChart all of it.
	flat, isChart bool
	// defaultNamespace is for the objects that name none.
	defaultNamespace string
	postBuild        *postBuild
}

func (d deployment) hasEdits() bool { return d.edits.CheckEmpty() == nil }

func (r *reader) deploymentsOf(object manifests.Object) (found []deployment) {
	switch {
	case object.Group() == fluxGroup && object.Kind == "Kustomization":
		found = r.fluxDeployments(object)
	case object.Group() == argoGroup && object.Kind == "Application":
		found = r.applicationDeployments(object)
	case object.Group() == argoGroup && object.Kind == "ApplicationSet":
		found = r.applicationSetDeployments(object)
	}
	for i := range found {
		found[i].what, found[i].by = object.String(), object.Path
	}
	return found
}

// deploy reads a deployment once, and says whether what it yields mentions netbird.io.
func (r *reader) deploy(d deployment) (mentions bool) {
	if d.folder == "" {
		r.skip("their paths are not in the input, so what these deploy is not counted", d.what)
		return false
	}
	key := digest.Of([]string{r.root, d.folder, d.by, d.defaultNamespace, digest.Of(d.edits), digest.Of(d.postBuild), fmt.Sprint(d.flat)})
	if mentions, seen := r.deployed[key]; seen || r.err != nil || r.isExcluded(d.folder) {
		return mentions
	}
	r.depth++
	if r.deployed[key] = false; r.depth > maxDepth {
		r.fail(manifests.LimitError{File: d.by, Excess: fmt.Sprintf("GitOps objects deploy each other more than %d levels deep, which is the limit", maxDepth)})
	} else {
		r.deployed[key] = r.readFolder(d)
	}
	r.depth--
	return r.deployed[key]
}

func (r *reader) readFolder(d deployment) (mentions bool) {
	if kustomizationIn(d.folder) != "" {
		return r.emit(r.build(d, nil), d)
	}
	var found listing
	if r.walk(&found, entry{path: d.folder}, nil); d.isChart {
		// Its templates and values are listed by themselves if they are in the input.
		return r.mentioning[realPath(d.folder)]
	}
	var resources []string
	for _, root := range found.roots {
		switch {
		case d.flat && (root.isKustomization || filepath.Dir(root.path) != d.folder):
			continue
		case d.hasEdits() && r.isBuildable(root):
			within, _ := filepath.Rel(d.folder, root.path)
			resources = append(resources, within)
		default:
			mentions = r.readRoot(root, d) || mentions
		}
		r.used[realPath(root.path)] = true
	}
	return len(resources) > 0 && r.emit(r.build(d, resources), d) || mentions
}

// isBuildable is false for a file that would make kustomize refuse the whole folder.
func (r *reader) isBuildable(root entry) bool {
	if root.isKustomization {
		return !r.kustomizationOf(root.path).isComponent()
	}
	set := r.asItStands(root)
	return len(set.Unread) == 0 && !slices.ContainsFunc(set.Objects, func(object manifests.Object) bool { return object.Kind == "" || object.Name == "" })
}

// locate finds a path that is relative to the top of a repository, which the input need not show. That is taken to be the outermost
// folder of the input that has the path, or else the nearest above it. Further out, there may be another checkout's.
func (r *reader) locate(object manifests.Object, path string) string {
	path = filepath.Clean(string(filepath.Separator) + path)
	start := filepath.Dir(realPath(object.File))
	given := r.folderOf(start)
	var found string
	for _, top := range ancestors(start) {
		if isFolder(filepath.Join(top, path)) && (found == "" || holds(given.path, top)) {
			found = filepath.Join(top, path)
		}
		if top == given.checkout {
			break
		}
	}
	return found
}

// claims has the folders that each file's GitOps objects name, before any build has changed them.
type claims map[string][]string

func (r *reader) claims(all listing) claims {
	found := claims{}
	for _, each := range slices.Concat(all.roots, all.nested) {
		if each.isKustomization {
			continue
		}
		for _, object := range r.fileAt(each.path).set.Objects {
			for _, d := range r.deploymentsOf(object) {
				if d.folder != "" {
					found[each.path] = append(found[each.path], d.folder)
				}
			}
		}
	}
	return found
}

// The order in which roots are read.
const (
	unclaimed = iota
	// claimsItself is how Flux's bootstrap and an app of apps begin.
	claimsItself
	claimsOthers
	last
)

func (c claims) turnOf(root entry) int {
	var isClaimed, hasClaim, ownClaim bool
	for file, folders := range c {
		isOwn := holds(root.path, file)
		claimed := slices.ContainsFunc(folders, func(folder string) bool { return holds(folder, root.path) })
		isClaimed, hasClaim, ownClaim = isClaimed || claimed, hasClaim || isOwn, ownClaim || isOwn && claimed
	}
	switch {
	case !isClaimed && (hasClaim || root.isKustomization):
		return unclaimed
	case ownClaim:
		return claimsItself
	case hasClaim:
		return claimsOthers
	default:
		return last
	}
}

func unreadObject(object manifests.Object, cause error) manifests.Unread {
	unread := manifests.File{Name: object.File, Path: object.Path, Content: object.JSON}.Unread(cause)
	unread.Place, unread.Line, unread.Broken = cmp.Or(object.Place, object.File), object.Line(""), true
	return unread
}
