// Package manifests reads and writes Kubernetes objects in files.
package manifests

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type File struct {
	Name    string
	Content []byte
}

var manifestEndings = []string{".yaml", ".yml", ".json"}

// ReadFiles takes what kubectl's -f does, but for URLs: a file, the manifests directly in a folder, or - for stdin.
func ReadFiles(paths []string, stdin io.Reader) ([]File, error) { return read(paths, stdin, false) }

// ReadTrees is ReadFiles with subfolders, but for hidden ones such as .git.
func ReadTrees(paths []string, stdin io.Reader) ([]File, error) { return read(paths, stdin, true) }

func read(paths []string, stdin io.Reader, recursive bool) (files []File, err error) {
	for _, path := range paths {
		if path == "-" {
			content, err := io.ReadAll(stdin)
			if err != nil {
				return nil, fmt.Errorf("reading standard input: %w", err)
			}
			files = append(files, File{Name: "standard input", Content: content})
			continue
		}
		names, err := manifestsAt(path, recursive)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			content, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			files = append(files, File{Name: name, Content: content})
		}
	}
	return files, nil
}

func manifestsAt(path string, recursive bool) (names []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case !entry.IsDir() && slices.Contains(manifestEndings, strings.ToLower(filepath.Ext(name))):
			names = append(names, filepath.Join(path, name))
		case entry.IsDir() && name != "." && (!recursive || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		}
		return nil
	})
	return names, err
}
