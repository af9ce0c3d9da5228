package testenv

import (
	"encoding/json"
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

// Timeout is the default of Eventually. It allows for several specs on a small machine with the race detector.
const Timeout = time.Minute

var controlPlane *cluster.Cluster

// shared is what the first Ginkgo process hands to the others.
type shared struct {
	ClusterDir, OperatorBinary, ServerBinary string
}

// SetUpSuite gives a suite one control plane, which its parallel processes share:
//
//	var _ = testenv.SetUpSuite()
func SetUpSuite() bool {
	return SynchronizedBeforeSuite(startShared, attachToShared)
}

// ControlPlane returns the suite's cluster, for a spec that needs no Env.
func ControlPlane() *cluster.Cluster {
	GinkgoHelper()
	Expect(controlPlane).NotTo(BeNil(), "the suite must call testenv.SetUpSuite")
	return controlPlane
}

func startShared(ctx SpecContext) []byte {
	operatorBinary := Must(operator.Binary())
	serverBinary := Must(netbirdserver.Binary(ctx))
	started := Must(cluster.Start(ctx, cluster.Options{}))
	// Ginkgo runs this only once every process has finished.
	DeferCleanup(started.Stop)
	return Must(json.Marshal(shared{started.Dir, operatorBinary, serverBinary}))
}

func attachToShared(encoded []byte) {
	var s shared
	Expect(json.Unmarshal(encoded, &s)).To(Succeed())
	Expect(os.Setenv(operator.BinaryVariable, s.OperatorBinary)).To(Succeed())
	Expect(os.Setenv(netbirdserver.EnvSimulatorBinary, s.ServerBinary)).To(Succeed())
	controlPlane = Must(cluster.Attach(s.ClusterDir))
	SetDefaultEventuallyTimeout(Timeout)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(100 * time.Millisecond)
}

// Must returns a call's value, and fails the spec on its error.
func Must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}
