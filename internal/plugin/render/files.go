package render

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// File is one input.
type File struct {
	Name    string
	Content []byte
}

var manifestEndings = []string{".yaml", ".yml", ".json"}

// ReadFiles takes what kubectl's -f does, but for URLs: a file, the manifests directly in a folder, or - for stdin.
func ReadFiles(paths []string, stdin io.Reader) (files []File, err error) {
	for _, path := range paths {
		if path == "-" {
			content, err := io.ReadAll(stdin)
			if err != nil {
				return nil, fmt.Errorf("reading standard input: %w", err)
			}
			files = append(files, File{Name: "standard input", Content: content})
			continue
		}
		names, err := manifestsAt(path)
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

func manifestsAt(path string) (names []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !entry.IsDir() && slices.Contains(manifestEndings, strings.ToLower(filepath.Ext(entry.Name()))) {
			names = append(names, filepath.Join(path, entry.Name()))
		}
	}
	return names, err
}
