// Package settings has the operator's flags that change what it plans. The plugin takes them too, to plan the same.
package settings

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

type Flags struct {
	given               plan.Settings
	tenancy, routerMode string
	verbatimDNS         bool
}

func (f *Flags) Bind(flags *flag.FlagSet) {
	flags.StringVar(&f.given.ClusterName, "cluster-name", "", "Name of this cluster: required, and unique in the NetBird account. To change it, give --previous-cluster-name too")
	flags.StringVar(&f.given.PreviousClusterName, "previous-cluster-name", "", "Name that this cluster had before: what is marked with it in NetBird is marked anew")
	flags.StringVar(&f.given.PreviousAccount, "previous-account", "", "Confirms a move from the NetBird account with this `id` to the token's, where everything is then made anew")
	flags.StringVar(&f.given.ClusterDNS, "cluster-dns", "svc.cluster.local", "Suffix of the Services' DNS names. svc. is put before one that lacks it")
	flags.BoolVar(&f.verbatimDNS, "cluster-dns-verbatim", false, "Take --cluster-dns as it is, for a DNS server that serves Services under a suffix without svc.")
	flags.Func("watch-namespaces", "Comma-separated `namespaces` to limit the operator to (default all)", f.setWatchNamespaces)
	flags.Func("trusted-namespaces", "Comma-separated `namespaces`, or *, that may enrol machines and open up or own any group without an annotation", f.setTrustedNamespaces)
	flags.BoolVar(&f.given.RestrictNamespaces, "restrict-namespaces", false, "Make an absent netbird.io/allowed-* annotation allow nothing")
	flags.StringVar(&f.tenancy, "tenancy", "enforce", "enforce, or warn to report what the namespaces' limits would refuse and refuse nothing")

	flags.StringVar(&f.given.Workload.Image, "netbird-client-image", workload.DefaultImage, "Default image of the routing pods")
	flags.StringVar(&f.given.Workload.OperatorImage, "operator-image", workload.DefaultOperatorImage, "The operator's own image, which also runs the routers' agent, the API proxy and the egress forwarder")
	flags.Func("allowed-api-servers", "Comma-separated `URLs` besides the cluster's own that a ClusterProxy's apiServer may name. They receive its ServiceAccount's token", f.setAllowedAPIServers)
	flags.StringVar(&f.routerMode, "router-mode", string(v1alpha1.RouterModePrivileged), "Default mode of routers: Privileged, NetAdmin or Rootless")
	flags.BoolVar(&f.given.Workload.PlatformUID, "rootless-platform-uid", false, "Leave the uid of Rootless pods to the platform, as OpenShift needs")
	flags.Func("default-labels", "`Labels` for every object that the operator makes, as k=v,k=v", f.setDefaultLabels)

	flags.Func("default-router", "The NetworkRouter, as `namespace/name`, of Services that ask to be exposed and name none", f.setDefaultRouter)
	flags.BoolVar(&f.given.GatewayAPI, "gateway-api-enabled", false, "Serve the Gateways of the classes netbird-public and netbird-private, and their routes")
}

func (f *Flags) setWatchNamespaces(list string) error {
	for _, namespace := range tenancy.SplitList(list) {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return fmt.Errorf("%q is not a namespace's name", namespace)
		}
		if !slices.Contains(f.given.WatchNamespaces, namespace) {
			f.given.WatchNamespaces = append(f.given.WatchNamespaces, namespace)
		}
	}
	return nil
}

func (f *Flags) setTrustedNamespaces(list string) error {
	for _, namespace := range tenancy.SplitList(list) {
		if namespace != plan.AllNamespaces && len(validation.IsDNS1123Label(namespace)) > 0 {
			return fmt.Errorf("%q is neither a namespace's name nor *", namespace)
		}
		f.given.TrustedNamespaces = append(f.given.TrustedNamespaces, namespace)
	}
	return nil
}

func (f *Flags) setAllowedAPIServers(list string) error {
	for _, entry := range tenancy.SplitList(list) {
		if server, err := url.Parse(entry); err != nil || server.Scheme != "https" || server.Hostname() == "" || server.User != nil || strings.ContainsAny(entry, "?#$") {
			return errors.New("each must be an https URL without a user or a query, such as https://api.example.com:6443")
		}
		f.given.AllowedAPIServers = append(f.given.AllowedAPIServers, entry)
	}
	return nil
}

func (f *Flags) setDefaultRouter(text string) (err error) {
	if f.given.DefaultRouter, err = expose.ParseRouterReference(text); text != "" && (err != nil || f.given.DefaultRouter.Namespace == "") {
		return errors.New("write the NetworkRouter's namespace and name, as in netbird/prod")
	}
	return nil
}

func (f *Flags) setDefaultLabels(list string) (err error) {
	f.given.Workload.DefaultLabels, err = labels.ConvertSelectorToLabelsMap(strings.Join(tenancy.SplitList(list), ","))
	return err
}

// Settings names every mistake at once, and puts the values in their clean form. The cluster's name may be empty.
func (f *Flags) Settings() (plan.Settings, error) {
	var mistakes []error
	check := func(flag string, ok bool, rule string) {
		if !ok {
			mistakes = append(mistakes, fmt.Errorf("--%s %s", flag, rule))
		}
	}
	s := f.given
	s.ClusterName, s.PreviousClusterName = strings.TrimSpace(s.ClusterName), strings.TrimSpace(s.PreviousClusterName)
	s.PreviousAccount = strings.TrimSpace(s.PreviousAccount)
	check("cluster-name", s.ClusterName != "kubernetes", `cannot be "kubernetes", which other clusters are likely to have too: choose a unique name`)
	check("previous-cluster-name", s.PreviousClusterName == "" || s.PreviousClusterName != s.ClusterName, "is the same as --cluster-name: give the new name there, and the old one here")
	s.WarnOnly = f.tenancy == "warn"
	check("tenancy", s.WarnOnly || f.tenancy == "enforce", "must be enforce or warn")
	var err error
	if s.ClusterDNS, err = address.ServiceSuffix(s.ClusterDNS, f.verbatimDNS); err != nil {
		mistakes = append(mistakes, fmt.Errorf("--cluster-dns %w", err))
	}
	pods := &s.Workload
	pods.Image, pods.OperatorImage, pods.Mode = cmp.Or(pods.Image, workload.DefaultImage), cmp.Or(pods.OperatorImage, workload.DefaultOperatorImage), v1alpha1.RouterMode(f.routerMode)
	pods.ClusterDNS = s.ClusterDNS
	modes := []v1alpha1.RouterMode{v1alpha1.RouterModePrivileged, v1alpha1.RouterModeNetAdmin, v1alpha1.RouterModeRootless}
	check("router-mode", slices.Contains(modes, pods.Mode), "must be Privileged, NetAdmin or Rootless")
	return s, errors.Join(mistakes...)
}

// SetServer gives the pods the management URL in its clean form, and the private CA if there is one.
func SetServer(pods *workload.Settings, managementURL, caFile string) (err error) {
	base, urlErr := netbird.ParseURL(managementURL)
	if urlErr != nil {
		urlErr = fmt.Errorf("--netbird-management-url: %w", urlErr)
	} else {
		pods.ManagementURL = base.String()
	}
	pods.CA, err = netbird.ReadCA(caFile)
	return errors.Join(urlErr, err)
}
