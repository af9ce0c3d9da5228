package main

import (
	"flag"
	"fmt"
	"strings"
	"testing"
)

func TestTheFlagsOfNetBirdsOperator(t *testing.T) {
	const unchanged = "INFO json :9443"
	for args, want := range map[string]string{
		"--webhook-cert-path /certs --webhook-cert-name=a --webhook-cert-key=b --enable-http2":  unchanged,
		"--zap-stacktrace-level=error --zap-time-encoding iso8601 --zap-devel=false":            unchanged,
		"--enable-webhooks --namespaced-networks=false --allow-automatic-policy-creation=false": unchanged,

		"--enable-webhooks=false":                     "INFO json 0",
		"--zap-devel":                                 "DEBUG text :9443",
		"--zap-encoder=console --zap-log-level=error": "ERROR text :9443",
		"--zap-log-level=5":                           "give --log-level",
		"--namespaced-networks":                       "a NetworkRouter in each namespace",
		"--allow-automatic-policy-creation=true":      "netbird.io/access-from",
		"--kubeapi-proxy-image=proxy":                 "--operator-image",
		"--zap-encodr=json":                           "not defined",
		"--webhook-failure-policy=ignore":             "write Fail or Ignore",
		"token":                                       "unexpected argument",
	} {
		var o options
		flags := flag.NewFlagSet("", flag.ContinueOnError)
		o.bind(flags)
		err := o.parse(flags, strings.Fields(args))
		got := fmt.Sprint(o.logLevel, " ", o.logFormat, " ", o.webhook.BindAddress)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}
