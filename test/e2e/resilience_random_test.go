package e2e_test

import (
	"fmt"
	"os"
	"strconv"

	. "github.com/onsi/ginkgo/v2"

	"github.com/netbird-operator/netbird-operator/test/env/chaos"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// soakSeeds are SOAK_SEED alone, or SOAK_SEEDS seeds that follow from Ginkgo's, which all its processes share.
func soakSeeds() (seeds []uint64) {
	number := func(variable string, fallback uint64) uint64 {
		text := os.Getenv(variable)
		if text == "" {
			return fallback
		}
		value, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			panic(fmt.Sprintf("%s must be a whole number: %v", variable, err))
		}
		return value
	}
	if os.Getenv("SOAK_SEED") != "" {
		return []uint64{number("SOAK_SEED", 0)}
	}
	for i := range number("SOAK_SEEDS", 1) {
		seeds = append(seeds, uint64(GinkgoRandomSeed())*1000+i)
	}
	return seeds
}

var _ = Describe("Resilience: after random steps, the account is what the specs say and a poll writes nothing", func() {
	It("in a short run", func() { chaos.Run(testenv.NewWithLookalikes(testenv.Options{KubeProxy: true}), 1, 60) })

	for _, seed := range soakSeeds() {
		It(fmt.Sprintf("with SOAK_SEED=%d", seed), Label("soak"), func() {
			chaos.Run(testenv.NewWithLookalikes(testenv.Options{KubeProxy: true}), seed, 300)
		})
	}
})
