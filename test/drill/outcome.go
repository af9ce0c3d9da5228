package drill

import (
	"encoding/json"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/decoy"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
)

// What differs between two runs that end alike.
var (
	podSuffix = regexp.MustCompile(`(networkrouter-\w+)-\w{6,10}-\w{5}\b`)
	clusterIP = regexp.MustCompile(`10\.96\.\d+\.\d+`)
	// A key that replaces a lost one is of a later generation and time.
	keyHistory = regexp.MustCompile(`(/SetupKey/[^/]+/[^/]+/)[^\]]*\]`)
)

func (d *Drill) generalize(text string) string {
	text = strings.ReplaceAll(text, d.Namespace, "NAMESPACE")
	text = podSuffix.ReplaceAllString(text, "$1-POD")
	text = clusterIP.ReplaceAllString(text, "CLUSTER-IP")
	return keyHistory.ReplaceAllString(text, "$1]")
}

// Outcome is the whole account, decoys included, in a form that is equal for two worlds that ended alike.
func (d *Drill) Outcome() netbirdserver.Account {
	GinkgoHelper()
	account := d.Account()
	var general netbirdserver.Account
	Expect(json.Unmarshal([]byte(d.generalize(string(must(json.Marshal(account))))), &general)).To(Succeed())
	// JSON leaves these out.
	for i, router := range account.Routers {
		general.Routers[i].NetworkID = router.NetworkID
	}
	for i, resource := range account.Resources {
		general.Resources[i].NetworkID = resource.NetworkID
	}
	return general.Canonical()
}

// KeyIDs lists the keys that are not bystanders.
func (d *Drill) KeyIDs() (ids []string) {
	GinkgoHelper()
	for _, key := range d.Account().SetupKeys {
		if d.Bystanders[key.ID] == "" {
			ids = append(ids, key.ID)
		}
	}
	return ids
}

// LastingIDs are the ids that must outlive a cluster: all but those of keys, peers and records.
func (d *Drill) LastingIDs() map[string]bool {
	GinkgoHelper()
	account := d.Account()
	account.SetupKeys, account.Peers = nil, nil
	for i := range account.Zones {
		account.Zones[i].Records = nil
	}
	return decoy.Note(account).IDs()
}

// Phase is a part of the scenario's life.
type Phase string

// The phases.
const (
	Create Phase = "create"
	Update Phase = "update"
	Delete Phase = "delete"
)

// Phases are in the order in which they happen.
var Phases = []Phase{Create, Update, Delete}

// Play makes the phase's change in Kubernetes, and waits for convergence.
func (d *Drill) Play(phase Phase) {
	GinkgoHelper()
	By("playing the scenario's " + string(phase))
	switch phase {
	case Create:
		d.Apply(Initial)
	case Update:
		d.Apply(Updated)
	case Delete:
		d.Delete(Updated)
	}
	d.Converge()
}
