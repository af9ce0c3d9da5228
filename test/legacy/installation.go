// Package legacy puts a cluster and an account in the state that NetBird's own operator leaves behind.
// Its functions fail the spec instead of returning errors.
package legacy

import (
	"encoding/json"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
)

// Installation is a picture of both sides. Its ids, UIDs, keys, cluster IPs and the namespace "default"
// are replaced when it is loaded.
type Installation struct {
	// Manifest lists owners before what they own, with their status.
	Manifest string
	Account  nb.Account
}

// Read takes an installation from running-cluster.yaml and running-account.json in a folder.
func Read(dir string) Installation {
	GinkgoHelper()
	var listings struct {
		Groups    []nb.Group    `json:"/api/groups"`
		SetupKeys []nb.SetupKey `json:"/api/setup-keys"`
		Networks  []nb.Network  `json:"/api/networks"`
		Routers   []nb.Router   `json:"/api/networks/routers"`
		Resources []nb.Resource `json:"/api/networks/resources"`
		Zones     []nb.Zone     `json:"/api/dns/zones"`
	}
	Expect(json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "running-account.json"))), &listings)).To(Succeed())
	return Installation{
		Manifest: string(must(os.ReadFile(filepath.Join(dir, "running-cluster.yaml")))),
		Account: nb.Account{
			Groups: listings.Groups, SetupKeys: listings.SetupKeys, Networks: listings.Networks,
			Routers: listings.Routers, Resources: listings.Resources, Zones: listings.Zones,
		},
	}
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}
