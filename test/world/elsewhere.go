package world

import (
	. "github.com/onsi/ginkgo/v2"

	"github.com/netbird-operator/netbird-operator/test/cluster"
)

// NewOn is New on another control plane than the suite's, for a spec that needs a second installation.
func NewOn(other *cluster.Cluster, options Options) *World {
	GinkgoHelper()
	// A Ginkgo process runs one spec at a time, so nobody else sees the exchange.
	suite := controlPlane
	defer func() { controlPlane = suite }()
	controlPlane = other
	return New(options)
}
