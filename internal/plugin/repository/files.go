package repository

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// folder is one that the user gave.
type folder struct {
	name, path string
	// checkout is the top of the Git checkout that holds it, if one does.
	checkout string
}

func (r *reader) addFolder(name string) {
	added := folder{name: name, path: realPath(name)}
	for _, above := range ancestors(added.path) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil && added.checkout == "" {
			added.checkout = above
		}
	}
	r.folders = append(r.folders, added)
}

// folderOf returns the given folder that holds a path, or else the first, or else the one that the path is in.
func (r *reader) folderOf(path string) folder {
	if i := slices.IndexFunc(r.folders, func(each folder) bool { return holds(each.path, path) }); i >= 0 || len(r.folders) > 0 {
		return r.folders[max(i, 0)]
	}
	return folder{name: ".", path: realPath(".")}
}

// namesOf returns a path as the user would write it, and as it is within the given folder.
func (r *reader) namesOf(path string) (name, within string) {
	given := r.folderOf(path)
	within, err := filepath.Rel(given.path, path)
	if err != nil {
		return path, path
	}
	return filepath.Join(given.name, within), filepath.ToSlash(within)
}

// isExcluded takes a pattern without a slash for a name at any depth.
func (r *reader) isExcluded(path string) bool {
	name, within := r.namesOf(path)
	for _, pattern := range r.Exclude {
		if pattern = filepath.ToSlash(filepath.Clean(pattern)); !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		subjects := []string{within, filepath.ToSlash(name), filepath.ToSlash(path)}
		if strings.HasPrefix(pattern, "**") {
			// The folders above the given one are not part of the input.
			subjects = subjects[:1]
		}
		if slices.ContainsFunc(subjects, func(subject string) bool { return doublestar.MatchUnvalidated(pattern+"/**", subject) }) {
			r.skip("left out by --exclude", within)
			return true
		}
	}
	return false
}

// file is one as it was read, with what it holds when it is taken as it stands.
type file struct {
	manifests.File
	set    manifests.Set
	values int
	// err is why it could not be read.
	err error
}

var errIrregular = errors.New("it is no regular file")

// fileAt reads each once. One beyond the limits fails the input.
func (r *reader) fileAt(path string) *file {
	if known := r.files[path]; known != nil {
		return known
	}
	found := &file{}
	found.Name, found.Path = r.namesOf(path)
	if r.files[path] = found; r.err != nil {
		found.err = r.err
		return found
	}
	if found.Content, found.err = readRegular(found.Name, path); found.err == nil {
		before := r.budget.Values
		found.set, found.err = r.budget.Decode(found.File)
		found.values = r.budget.Values - before
	}
	if _, isLimit := errors.AsType[manifests.LimitError](found.err); isLimit {
		r.fail(found.err)
	}
	return found
}

// readRegular opens nothing else, since a pipe or a device may never end.
func readRegular(name, path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errIrregular
	case info.Size() > manifests.MaxFileBytes:
		return nil, manifests.TooLarge(name)
	}
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return readLimited(name, opened)
}

func readLimited(name string, source io.Reader) ([]byte, error) {
	switch content, err := io.ReadAll(io.LimitReader(source, manifests.MaxFileBytes+1)); {
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", name, err)
	case len(content) > manifests.MaxFileBytes:
		return nil, manifests.TooLarge(name)
	default:
		return content, nil
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// realPath is absolute, and has no link in it if the path exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func holds(folder, path string) bool {
	within, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(within)
}

// ancestors returns a folder and those above it, the nearest first.
func ancestors(folder string) []string {
	if above := filepath.Dir(folder); above != folder {
		return append([]string{folder}, ancestors(above)...)
	}
	return []string{folder}
}
