package testbed

import (
	"os"
	"slices"

	. "github.com/onsi/ginkgo/v2"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// TraefikImage returns an image that the system node has. Like those below, it is made when a spec first asks for it.
func (b *Testbed) TraefikImage() string {
	return b.loadImage("traefik", func(files *rootFS) {
		files.addProgram(testenv.Must(cluster.Tool("traefik")), "bin/traefik")
		// It needs the loader, which ldd does not list for a program without libraries.
		files.addProgram("env", "usr/bin/env")
	})
}

// RedisImage has redis-cli too.
func (b *Testbed) RedisImage() string {
	return b.loadImage("redis-server", func(files *rootFS) {
		for _, program := range []string{"redis-server", "redis-cli"} {
			files.addProgram(testenv.Must(cluster.Tool(program)), "bin/"+program)
		}
	})
}

// RedisCLIPath is a redis-cli that laptops can run.
func RedisCLIPath() string { return testenv.Must(cluster.Tool("redis-cli")) }

// ReverseProxyImage has NetBird's reverse proxy.
func (b *Testbed) ReverseProxyImage() string {
	expectNoRouteOut()
	return b.loadImage("netbird-proxy", func(files *rootFS) { files.addProgram(os.Getenv(proxyVariable), "bin/netbird-proxy") })
}

func (b *Testbed) loadImage(entrypoint string, fill func(*rootFS)) (reference string) {
	GinkgoHelper()
	if reference = "testbed.invalid/" + entrypoint + ":local"; !slices.Contains(b.loaded, reference) {
		files := newRootFS()
		fill(files)
		b.Nodes[SystemNode].Run("ctr", "--namespace", "k8s.io", "images", "import", files.write(reference, entrypoint))
		b.loaded = append(b.loaded, reference)
	}
	return reference
}
