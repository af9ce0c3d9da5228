package webhook

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestValidateNamesTheFlag(t *testing.T) {
	g, valid := NewWithT(t), Options{BindAddress: DefaultBindAddress, Service: DefaultService, Configuration: DefaultConfiguration}
	g.Expect(valid.Validate()).To(Succeed())
	for flag, change := range map[string]func(*Options){
		"--webhook-bind-address":  func(o *Options) { o.BindAddress = "9443" },
		"--webhook-url":           func(o *Options) { o.URL = "http://127.0.0.1:9443" },
		"--webhook-service":       func(o *Options) { o.Service = "a.b" },
		"--webhook-configuration": func(o *Options) { o.Configuration = "a:b" },
	} {
		options := valid
		change(&options)
		g.Expect(options.Validate()).To(MatchError(HavePrefix(flag)))
	}
}
