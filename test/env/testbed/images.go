package testbed

import (
	"archive/tar"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// The images that every node has, beside the operator's.
const (
	// ToolsImage has BusyBox, CoreDNS and test/cmd/echo as echo-server.
	ToolsImage  = "testbed.invalid/tools:local"
	clientImage = "testbed.invalid/netbird:local"
	pauseImage  = "testbed.invalid/pause:local"
)

// buildImages returns the paths of the images' archives.
func buildImages() []string {
	GinkgoHelper()
	tools := newRootFS()
	tools.addProgram(testenv.Must(cluster.Tool("coredns")), "bin/coredns")
	tools.addProgram(testenv.Must(cluster.RepositoryPath("bin", "real", "echo")), "bin/echo-server")

	client := newRootFS()
	client.addProgram(os.Getenv(clientVariable), "usr/local/bin/netbird")
	client.addFile("usr/local/bin/netbird-entrypoint.sh", []byte(file("entrypoint.sh")))
	client.addIptables()

	return []string{
		newRootFS().write(pauseImage, "sleep", "infinity"),
		tools.write(ToolsImage, "echo-server"),
		client.write(clientImage, "netbird-entrypoint.sh"),
		testenv.Must(cluster.RepositoryPath("bin", "real", "netbird-operator.oci.tar")),
	}
}

// rootFS is an image's only layer, made of this machine's programs.
type rootFS struct {
	content bytes.Buffer
	archive *tar.Writer
	added   map[string]bool
}

func newRootFS() *rootFS {
	r := &rootFS{added: map[string]bool{}}
	r.archive = tar.NewWriter(&r.content)
	r.addFile("etc/passwd", []byte("root:x:0:0:root:/root:/bin/sh\n"))
	r.addProgram("busybox", "bin/busybox")
	for applet := range strings.FieldsSeq(sandbox.Run("busybox", "--list")) {
		r.add(tar.Header{Typeflag: tar.TypeSymlink, Name: "bin/" + applet, Linkname: "busybox"}, nil)
	}
	return r
}

func (r *rootFS) add(header tar.Header, content []byte) {
	if !r.added[header.Name] {
		r.added[header.Name] = true
		header.Mode, header.Size = 0o755, int64(len(content))
		Expect(r.archive.WriteHeader(&header)).To(Succeed())
		testenv.Must(r.archive.Write(content))
	}
}

func (r *rootFS) addFile(path string, content []byte) {
	r.add(tar.Header{Name: strings.TrimPrefix(path, "/")}, content)
}

var libraryPath = regexp.MustCompile(`(/\S+) \(0x`)

// addProgram copies a program or a library, and returns the libraries that it needs, which it copies too.
func (r *rootFS) addProgram(source, path string) (libraries []string) {
	if !filepath.IsAbs(source) {
		source = testenv.Must(exec.LookPath(source))
	}
	r.addFile(path, testenv.Must(os.ReadFile(source)))
	// ldd fails on a static program, which needs none.
	listing, _ := sandbox.Try("ldd", source)
	for _, match := range libraryPath.FindAllStringSubmatch(listing, -1) {
		place := filepath.Clean(match[1])
		if !strings.HasPrefix(place, "/lib") && !strings.HasPrefix(place, "/usr/lib") {
			// A program from conda-forge looks for its own libraries beside its folder.
			place = "/lib/" + filepath.Base(place)
		}
		r.addFile(place, testenv.Must(os.ReadFile(match[1])))
		libraries = append(libraries, match[1])
	}
	return libraries
}

// addIptables matters because the client picks its firewall by what it finds, and NetBird's image has iptables.
func (r *rootFS) addIptables() {
	for _, library := range r.addProgram("xtables-nft-multi", "sbin/xtables-nft-multi") {
		// A distribution keeps its libraries under /usr, and may link to them from /lib.
		dir := testenv.Must(filepath.EvalSymlinks(filepath.Dir(library)))
		for _, extension := range testenv.Must(filepath.Glob(dir + "/xtables/*.so")) {
			if !r.added[strings.TrimPrefix(extension, "/")] {
				r.addProgram(extension, extension)
			}
		}
	}
	for _, command := range []string{"iptables", "iptables-save", "iptables-restore", "ip6tables", "ip6tables-save", "ip6tables-restore"} {
		r.add(tar.Header{Typeflag: tar.TypeSymlink, Name: "sbin/" + command, Linkname: "xtables-nft-multi"}, nil)
	}
}

func (r *rootFS) write(reference string, entrypoint ...string) (path string) {
	Expect(r.archive.Close()).To(Succeed())
	image := testenv.Must(mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: entrypoint, Env: []string{"PATH=/usr/local/bin:/sbin:/bin"}},
	}))
	image = testenv.Must(mutate.AppendLayers(image, static.NewLayer(r.content.Bytes(), types.DockerUncompressedLayer)))
	archive := testenv.Must(os.CreateTemp("", "image-*.tar"))
	defer archive.Close()
	Expect(tarball.Write(testenv.Must(name.NewTag(reference)), image, archive)).To(Succeed())
	return archive.Name()
}
