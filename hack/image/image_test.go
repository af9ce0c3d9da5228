package main

import (
	"bytes"
	"crypto/x509"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

// untar uses the system's tar, as a check on our writer.
func untar(t *testing.T, archive io.Reader) string {
	dir := t.TempDir()
	command := exec.CommandContext(t.Context(), "tar", "-xf", "-", "-C", dir)
	command.Stdin = archive
	output, err := command.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), string(output))
	return dir
}

func onlyDigest(g Gomega, index v1.ImageIndex) v1.Hash {
	manifest, err := index.IndexManifest()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(manifest.Manifests).To(HaveLen(1))
	return manifest.Manifests[0].Digest
}

func TestArchiveHoldsAnOperatorThatRuns(t *testing.T) {
	g := NewWithT(t)
	binary, err := operator.Binary()
	g.Expect(err).NotTo(HaveOccurred())
	path := filepath.Join(t.TempDir(), "image.tar")
	g.Expect(run(options{name: "netbird-operator:1.2.3", archive: path, binaries: []string{runtime.GOARCH + "=" + binary}})).
		To(HavePrefix("netbird-operator:1.2.3@sha256:"))

	archive, err := os.ReadFile(path)
	g.Expect(err).NotTo(HaveOccurred())
	top, err := layout.ImageIndexFromPath(untar(t, bytes.NewReader(archive)))
	g.Expect(err).NotTo(HaveOccurred())
	platforms, err := top.ImageIndex(onlyDigest(g, top))
	g.Expect(err).NotTo(HaveOccurred())
	image, err := platforms.Image(onlyDigest(g, platforms))
	g.Expect(err).NotTo(HaveOccurred())
	config, err := image.ConfigFile()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(config.Config.User).To(MatchRegexp(`^[1-9]\d*:`))

	root := untar(t, mutate.Extract(image))
	g.Expect(exec.CommandContext(t.Context(), filepath.Join(root, config.Config.Entrypoint[0]), "--version").Output()).NotTo(BeEmpty())
	g.Expect(os.ReadFile(filepath.Join(root, "etc/ssl/certs/ca-certificates.crt"))).To(Satisfy(x509.NewCertPool().AppendCertsFromPEM))
}

func TestPushServesEachPlatformAndIsRepeatable(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	dir := t.TempDir()
	given := options{name: strings.TrimPrefix(server.URL, "http://") + "/netbird-operator:1", push: true, archive: filepath.Join(dir, "image.tar")}
	architectures := []string{"amd64", "arm64"}
	for _, arch := range architectures {
		g.Expect(os.WriteFile(filepath.Join(dir, arch), []byte("built for "+arch), 0o600)).To(Succeed())
		given.binaries = append(given.binaries, arch+"="+filepath.Join(dir, arch))
	}
	pushed, err := run(given)
	g.Expect(err).NotTo(HaveOccurred())
	archive, err := os.ReadFile(given.archive)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(run(given)).To(Equal(pushed))
	g.Expect(os.ReadFile(given.archive)).To(Equal(archive))

	reference, err := name.ParseReference(pushed)
	g.Expect(err).NotTo(HaveOccurred())
	for _, arch := range architectures {
		image, err := remote.Image(reference, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(os.ReadFile(filepath.Join(untar(t, mutate.Extract(image)), binaryPath))).To(BeEquivalentTo("built for " + arch))
	}
}
