package testenv

import (
	"encoding/json"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// What differs between two runs that end alike.
var (
	podSuffix = regexp.MustCompile(`(networkrouter-\w+)-\w{6,10}-\w{5}\b`)
	clusterIP = regexp.MustCompile(`10\.96\.\d+\.\d+`)
	// A key that replaces a lost one is of a later generation and time.
	keyHistory = regexp.MustCompile(`(/SetupKey/[^/]+/[^/]+/)[^\]]*\]`)
)

func (e *Env) generalize(text string) string {
	text = strings.ReplaceAll(text, e.Namespace, "NAMESPACE")
	text = podSuffix.ReplaceAllString(text, "$1-POD")
	text = clusterIP.ReplaceAllString(text, "CLUSTER-IP")
	return keyHistory.ReplaceAllString(text, "$1]")
}

// Outcome is the whole account, foreign objects included, in a form that is equal for two runs that ended alike.
func (e *Env) Outcome() netbirdserver.Account {
	GinkgoHelper()
	account := e.Account()
	var general netbirdserver.Account
	Expect(json.Unmarshal([]byte(e.generalize(string(Must(json.Marshal(account))))), &general)).To(Succeed())
	// JSON leaves these out.
	for i, router := range account.Routers {
		general.Routers[i].NetworkID = router.NetworkID
	}
	for i, resource := range account.Resources {
		general.Resources[i].NetworkID = resource.NetworkID
	}
	return general.Canonical()
}
