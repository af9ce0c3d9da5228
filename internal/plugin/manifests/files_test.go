package manifests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.yaml", "b.JSON", "README.md"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, err := ReadFiles([]string{dir, "-", filepath.Join(dir, "README.md")}, strings.NewReader("piped"))
	var got string
	for _, file := range files {
		got += string(file.Content) + " "
	}
	if err != nil || got != "a.yaml b.JSON piped README.md " {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := ReadFiles([]string{filepath.Join(dir, "absent")}, nil); !strings.Contains(fmt.Sprint(err), "absent") {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestOnlyReadTreesLooksInSubfolders(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a.yaml": {}, "apps/b.yml": {}, ".git/c.json": {}}); err != nil {
		t.Fatal(err)
	}
	if files, err := ReadFiles([]string{dir}, nil); err != nil || len(files) != 1 {
		t.Errorf("ReadFiles gave %v, %v", files, err)
	}
	if files, err := ReadTrees([]string{dir}, nil); err != nil || len(files) != 2 || files[1].Name != filepath.Join(dir, "apps", "b.yml") {
		t.Errorf("ReadTrees gave %v, %v", files, err)
	}
}
