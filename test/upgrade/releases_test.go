// Package upgrade holds today's build to what earlier releases stored and named. Each release has a folder in
// testdata/releases, which the flag -record makes from the build under test.
package upgrade

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

const releasesDir = "testdata/releases"

var record = flag.String("record", "", "First record the build under test as the `release` of this name")

func writeRecording(g *WithT, path, content string) {
	g.Expect(path).NotTo(BeAnExistingFile(), "a release is recorded once")
	g.Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	g.Expect(os.WriteFile(path, []byte(content), 0o644)).To(Succeed())
}

func forEachRelease(t *testing.T, check func(t *testing.T, dir string)) {
	g := NewWithT(t)
	releases, err := os.ReadDir(releasesDir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(releases).NotTo(BeEmpty())
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) { check(t, filepath.Join(releasesDir, release.Name())) })
	}
}
