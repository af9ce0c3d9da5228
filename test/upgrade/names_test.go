package upgrade

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// nameSources find the public names in what is built. A name is one line, which holds all that must stay the same about it.
var nameSources = []struct {
	list string
	find func(*testing.T) []string
}{
	{"crds", crdNames},
	{"helm-values", helmValueNames},
	{"operator-flags", operatorFlagNames},
	{"plugin", pluginNames},
	{"go-api", goAPINames},
	{"runtime", runtimeNames},
}

func TestPublicNamesStay(t *testing.T) {
	for _, source := range nameSources {
		t.Run(source.list, func(t *testing.T) {
			today := slices.Compact(slices.Sorted(slices.Values(source.find(t))))
			file := filepath.Join("names", source.list+".txt")
			if *record != "" {
				writeRecording(NewWithT(t), filepath.Join(releasesDir, *record, file), strings.Join(today, "\n")+"\n")
			}
			forEachRelease(t, func(t *testing.T, dir string) {
				g := NewWithT(t)
				listed, err := os.ReadFile(filepath.Join(dir, file))
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(listed).NotTo(BeEmpty())
				for line := range strings.Lines(string(listed)) {
					if name := strings.TrimSpace(line); !slices.Contains(today, name) {
						t.Errorf("gone or changed: %s", name)
					}
				}
			})
		})
	}
}
