//go:build real

// Package real_test sends packets from laptops to Services, through the operator's own routing pods. Run it with `make test-real`.
package real_test

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var (
	bed      *testbed.Testbed
	groupIDs = map[string]string{}
)

func TestMain(m *testing.M) { testbed.Main(m.Run) }

func TestReal(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Real packets")
}

var _ = BeforeSuite(func() {
	bed = testbed.Start()
	for _, name := range []string{"devs", "guests"} {
		groupIDs[name] = testenv.Must(bed.NetBird.Groups().Create(context.Background(), netbirdserver.Group{Name: name})).ID
	}
})
