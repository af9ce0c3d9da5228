package webhook

import (
	"errors"
	"net"
	"net/url"
	"path"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// The defaults of the flags, which are the names in config/webhook.
const (
	DefaultBindAddress   = ":9443"
	DefaultService       = "netbird-operator-sidecar"
	DefaultConfiguration = DefaultService + ".netbird"
)

const (
	turnedOff   = "0"
	servicePort = 443
)

type Options struct {
	BindAddress string
	// URL takes the place of the Service, for an operator outside the cluster.
	URL string
	// Service is in Namespace, as is the certificate's Secret, which is named after it.
	Service, Namespace string
	// Configuration names the MutatingWebhookConfiguration, and the ClusterRole that owns it and the Secret.
	Configuration string
	Limits        plan.WebhookLimits
}

func (o Options) Validate() error {
	var mistakes []error
	check := func(ok bool, rule string) {
		if !ok {
			mistakes = append(mistakes, errors.New(rule))
		}
	}
	_, _, err := net.SplitHostPort(o.BindAddress)
	check(err == nil || o.BindAddress == turnedOff, "--webhook-bind-address must be an address such as :9443, or 0")
	base, err := url.Parse(o.URL)
	check(o.URL == "" || err == nil && base.Scheme == "https" && base.Hostname() != "" && base.User == nil && !strings.ContainsAny(o.URL, "?#"),
		"--webhook-url must be an https URL with no user or query, such as https://127.0.0.1:9443")
	check(len(validation.IsDNS1123Label(o.Service)) == 0, "--webhook-service must be a Service's name")
	check(len(validation.IsDNS1123Subdomain(o.Configuration)) == 0, "--webhook-configuration must be an object's name")
	return errors.Join(mistakes...)
}

func (o Options) secretName() string { return o.Service + "-tls" }

// host is the name that the API server expects in the certificate.
func (o Options) host() string {
	if base, err := url.Parse(o.URL); err == nil && o.URL != "" {
		return base.Hostname()
	}
	return o.Service + "." + o.Namespace + ".svc"
}

// endpoint has the profile's UID in its path. Any pod can reach the webhook, and must not learn another namespace's profile from it.
func (o Options) endpoint(profile types.UID) admissionv1.WebhookClientConfig {
	at := path.Join("/sidecarprofiles", string(profile))
	if o.URL != "" {
		return admissionv1.WebhookClientConfig{URL: new(strings.TrimSuffix(o.URL, "/") + at)}
	}
	return admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Namespace: o.Namespace, Name: o.Service, Path: &at, Port: new(int32(servicePort))}}
}
