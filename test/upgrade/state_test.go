package upgrade

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

const stateFile = "state.yaml"

// state is what a release wrote for the scenario.
type state struct {
	ManagementURL string `json:"managementURL"`
	// ClusterUID is that of the namespace kube-system.
	ClusterUID types.UID `json:"clusterUID"`
	// AccountID is that of the NetBird account.
	AccountID  string                      `json:"accountID,omitempty"`
	PersonID   string                      `json:"personID,omitempty"`
	Kubernetes []unstructured.Unstructured `json:"kubernetes"`
	NetBird    netbirdserver.Account       `json:"netbird"`
	// ProxyServices are in NetBird too, and EgressRules on the egress pods.
	ProxyServices    []netbirdserver.ProxyService    `json:"proxyServices,omitempty"`
	EgressRules      []string                        `json:"egressRules,omitempty"`
	NameserverGroups []netbirdserver.NameserverGroup `json:"nameserverGroups,omitempty"`
	ProxyTokens      []netbirdserver.ProxyToken      `json:"proxyTokens,omitempty"`
	// NetBirdAfterDeletion is what the release left when every object was deleted.
	NetBirdAfterDeletion netbirdserver.Account `json:"netbirdAfterDeletion"`
}

func (e *environment) recordState(dir string) {
	e.runScenario()
	recorded := state{ManagementURL: e.proxy.URL, ClusterUID: e.clusterUID(), PersonID: e.personID, Kubernetes: e.objects(), NetBird: e.account()}
	recorded.ProxyServices, recorded.EgressRules, recorded.AccountID = e.proxyServices(), e.egressRules(), e.accountID()
	recorded.NameserverGroups, recorded.ProxyTokens = rows(e, e.netbird.NameserverGroups()), rows(e, e.netbird.ProxyTokens())
	e.deleteEverything()
	recorded.NetBirdAfterDeletion = e.account()
	content, err := yaml.Marshal(recorded)
	e.Expect(err).NotTo(HaveOccurred())
	writeRecording(e.WithT, filepath.Join(dir, stateFile), string(content))
}

// readState changes the two things that a test cannot make as they were: the server's port, and the cluster's UID.
func (e *environment) readState(dir string) state {
	content, err := os.ReadFile(filepath.Join(dir, stateFile))
	e.Expect(err).NotTo(HaveOccurred())
	var original, adapted state
	e.Expect(yaml.UnmarshalStrict(content, &original)).To(Succeed())
	text := strings.NewReplacer(
		original.ManagementURL, e.proxy.URL,
		installationAttribute(original.ClusterUID), installationAttribute(e.clusterUID()),
	).Replace(string(content))
	e.Expect(yaml.UnmarshalStrict([]byte(text), &adapted)).To(Succeed())
	return adapted
}

// installationAttribute is part of a network's marker. The digest is stored, so it is spelled out here and not imported.
func installationAttribute(clusterUID types.UID) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q\n", clusterUID))
	return fmt.Sprintf("installation=%x", sum[:8])
}
