package e2e_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("An object at rest", Label("core"), func() {
	It("is planned again without a cause, and without a request of its own", func() {
		env := testenv.NewWithGroups(testenv.Options{})
		env.DeclarePolicy("still", "rules: [{from: [{name: devs}], to: [{group: {name: ops}}], ports: [{port: 22}]}]").WaitReady()
		passes := func() float64 {
			return env.Metric("controller_runtime_reconcile_total", model.LabelSet{"controller": "accesspolicy"})
		}
		listings := func(collection string) (count int) {
			for _, request := range env.Proxy.Requests().Reads() {
				if strings.HasSuffix(request.Path, collection) {
					count++
				}
			}
			return count
		}
		// Two polls later, whatever its own write woke is over.
		Eventually(listings).WithArguments("/groups").Should(BeNumerically(">=", listings("/groups")+2))
		settled := passes()
		env.Proxy.ResetRequests()

		Eventually(passes).WithTimeout(2 * time.Minute).Should(BeNumerically(">", settled))
		Expect(env.Proxy.Requests().Writes()).To(BeEmpty())
		// Each poll lists the groups first. The first one may have been under way already.
		Expect(listings("/policies")).To(BeNumerically("<=", listings("/groups")+1))
	})
})
