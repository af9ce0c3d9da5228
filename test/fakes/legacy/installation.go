// Package legacy puts a cluster and an account in the state that NetBird's own operator leaves behind.
// Its functions fail the spec instead of returning errors.
package legacy

import (
	"encoding/json"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// Installation is a picture of both sides. Its ids, UIDs, keys, cluster IPs and the namespace "default"
// are replaced when it is loaded.
type Installation struct {
	// Manifest lists owners before what they own, with their status.
	Manifest      string
	Account       netbirdserver.Account
	ProxyServices []netbirdserver.ProxyService
}

// Read takes an installation from running-cluster.yaml and running-account.json in a folder.
func Read(dir string) Installation {
	GinkgoHelper()
	var listings struct {
		Groups    []netbirdserver.Group    `json:"/api/groups"`
		SetupKeys []netbirdserver.SetupKey `json:"/api/setup-keys"`
		Networks  []netbirdserver.Network  `json:"/api/networks"`
		Routers   []netbirdserver.Router   `json:"/api/networks/routers"`
		Resources []netbirdserver.Resource `json:"/api/networks/resources"`
		Zones     []netbirdserver.Zone     `json:"/api/dns/zones"`
	}
	Expect(json.Unmarshal(testenv.Must(os.ReadFile(filepath.Join(dir, "running-account.json"))), &listings)).To(Succeed())
	return Installation{
		Manifest: string(testenv.Must(os.ReadFile(filepath.Join(dir, "running-cluster.yaml")))),
		Account: netbirdserver.Account{
			Groups: listings.Groups, SetupKeys: listings.SetupKeys, Networks: listings.Networks,
			Routers: listings.Routers, Resources: listings.Resources, Zones: listings.Zones,
		},
	}
}
