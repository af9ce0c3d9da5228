package networkrouter

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhenCiliumTranslatesOnlySockets(t *testing.T) {
	for _, test := range []struct {
		replacement, hostOnly string
		want                  bool
	}{{"true", "", true}, {"true", "false", true}, {"strict", "", true}, {"true", "true", false}, {"false", "", false}, {"partial", "", false}, {"", "", false}} {
		settings := map[string]string{"kube-proxy-replacement": test.replacement, "bpf-lb-sock-hostns-only": test.hostOnly}
		NewWithT(t).Expect(translatesOnlySockets(settings)).To(Equal(test.want), "%v", settings)
	}
}
