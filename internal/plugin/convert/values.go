package convert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// ingressValues stand under ingress in the old chart, and at the top in netbird-operator-config.
type ingressValues struct {
	Enabled                      bool                  `json:"enabled"`
	NamespacedNetworks           bool                  `json:"namespacedNetworks"`
	AllowAutomaticPolicyCreation bool                  `json:"allowAutomaticPolicyCreation"`
	Router                       routerValues          `json:"router"`
	Policies                     map[string]policySpec `json:"policies"`
	KubernetesAPI                apiValues             `json:"kubernetesAPI"`
}

type routerValues struct {
	routingPeerSpec `json:",inline"`
	Enabled         bool                       `json:"enabled"`
	Namespaces      map[string]json.RawMessage `json:"namespaces"`
}

type apiValues struct {
	Enabled            bool            `json:"enabled"`
	Groups             []string        `json:"groups"`
	Policies           []string        `json:"policies"`
	ResourceName       string          `json:"resourceName"`
	CustomKubectlImage json.RawMessage `json:"customKubectlImage"`
}

// section is a level of some chart's values. Most keys mean nothing here.
type section map[string]json.RawMessage

// at is empty where the path leads to anything but a mapping.
func (s section) at(path ...string) section {
	for _, key := range path {
		var inner section
		_ = json.Unmarshal(s[key], &inner)
		s = inner
	}
	return s
}

func (s section) text(key string) (text string) {
	_ = json.Unmarshal(s[key], &text)
	return text
}

func (s section) only(keys ...string) section {
	kept := maps.Clone(s)
	maps.DeleteFunc(kept, func(key string, _ json.RawMessage) bool { return !slices.Contains(keys, key) })
	return kept
}

var ingressKeys = []string{"namespacedNetworks", "allowAutomaticPolicyCreation", "router", "policies", "kubernetesAPI"}

// readValues finds the old charts' values in a file of their own, in a parent chart's, and in Flux's and Argo CD's objects.
func (c *converter) readValues(object manifests.Object) error {
	var values section
	if err := json.Unmarshal(object.JSON, &values); err != nil {
		return err
	}
	var all []section
	switch spec := values.at("spec"); object.Kind {
	case "":
		all = []section{values}
	case "HelmRelease":
		all = []section{spec.at("values")}
	case "HelmChart":
		all = []section{parseValues(spec.text("valuesContent"))}
	case manifests.ChartKind:
		var files []string
		_ = json.Unmarshal(values["values"], &files)
		all = append(plan.Each(files, parseValues), values.at("chart", "valuesInline"))
	case "Application":
		all = c.valuesOfSources(spec, object)
	case "ApplicationSet":
		all = c.valuesOfSources(spec.at("template", "spec"), object)
	}
	var mistakes error
	for _, values := range all {
		for _, chart := range []section{values, values.at("netbird-operator"), values.at("kubernetes-operator"), values.at("netbird-operator-config")} {
			mistakes = errors.Join(mistakes, c.readChart(chart, object))
		}
	}
	return mistakes
}

// parseValues is nil for a text that is no mapping.
func parseValues(text string) (values section) {
	if set, err := manifests.Parse(manifests.File{Content: []byte(text)}); err == nil && len(set.Objects) > 0 {
		_ = json.Unmarshal(set.Objects[0].JSON, &values)
	}
	return values
}

// valuesOfSources returns those of each of an Argo CD Application's sources.
func (c *converter) valuesOfSources(spec section, object manifests.Object) (all []section) {
	var sources []section
	if _ = json.Unmarshal(spec["sources"], &sources); len(sources) == 0 {
		sources = []section{spec.at("source")}
	}
	for _, source := range sources {
		helm := source.at("helm")
		values := helm.at("valuesObject")
		if len(values) == 0 {
			values = parseValues(helm.text("values"))
		}
		switch {
		case !strings.Contains(source.text("chart")+source.text("repoURL"), "netbird") && source.text("chart") != "kubernetes-operator":
		case values == nil && strings.TrimSpace(helm.text("values")) != "":
			c.out.Notef("%s (%s) is not converted: its helm.values is not YAML", object, object.Place)
		case helm["parameters"] != nil || helm["valueFiles"] != nil:
			c.out.Notef("%s (%s) has helm.parameters or helm.valueFiles, which are not followed: give those values as a file", object, object.Place)
		}
		all = append(all, values)
	}
	return all
}

func (c *converter) readChart(values section, object manifests.Object) error {
	own := values.at("ingress")
	// Many other charts have an ingress, and some a router.
	if len(own.only(ingressKeys...)) == 0 {
		if own = values.only(ingressKeys...); len(own.only("namespacedNetworks", "kubernetesAPI")) == 0 && own.at("router")["enabled"] == nil && !hasSourceGroups(own.at("policies")) {
			if values["netbirdAPI"] != nil || values["managementURL"] != nil {
				c.readCluster(values)
			}
			return nil
		}
		own["enabled"] = []byte("true")
	}
	var ingress ingressValues
	encoded, err := json.Marshal(own)
	if err = cmp.Or(err, object.Repeated, manifests.DecodeStrictly(encoded, &ingress)); err != nil {
		return fmt.Errorf("the ingress values: %w", err)
	}
	c.readCluster(values)
	c.NamespacedNetworks = c.NamespacedNetworks || ingress.NamespacedNetworks
	c.AutomaticPolicies = c.AutomaticPolicies || ingress.AllowAutomaticPolicyCreation
	// The chart renders its policies whether or not ingress is enabled.
	for _, name := range slices.Sorted(maps.Keys(ingress.Policies)) {
		err = errors.Join(err, addOld(c, newOld[policySpec, policyStatus](policyKind, "", name, ingress.Policies[name]), object.Place, &c.policies))
	}
	if ingress.Enabled && ingress.Router.Enabled {
		err = errors.Join(err, c.readRouters(ingress, own.at("router"), object.Place))
	}
	if ingress.Enabled && ingress.KubernetesAPI.Enabled {
		err = errors.Join(err, addOld(c, c.apiResource(ingress.KubernetesAPI), object.Place, &c.resources))
	}
	return err
}

func hasSourceGroups(policies section) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(policies)), func(name string) bool { return policies.at(name)["sourceGroups"] != nil })
}

func (c *converter) readCluster(values section) {
	c.ClusterName, c.ClusterDNS = cmp.Or(c.ClusterName, values.at("cluster").text("name")), cmp.Or(c.ClusterDNS, values.at("cluster").text("dns"))
}

func (c *converter) readRouters(ingress ingressValues, defaults section, place string) (mistakes error) {
	namespaces := ingress.Router.Namespaces
	if !ingress.NamespacedNetworks {
		namespaces = section{c.operatorNamespace(): nil}
	}
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		merged := maps.Clone(defaults)
		maps.Copy(merged, section(namespaces).at(namespace))
		var router routerValues
		encoded, err := json.Marshal(merged)
		if err = cmp.Or(err, manifests.DecodeStrictly(encoded, &router)); err != nil {
			return fmt.Errorf("the router of namespace %s: %w", namespace, err)
		}
		// The chart leaves a zero out.
		if ptr.Deref(router.Replicas, 0) == 0 {
			router.Replicas = nil
		}
		mistakes = errors.Join(mistakes, addOld(c, newOld[routingPeerSpec, routingPeerStatus](routingPeerKind, namespace, defaultRouter, router.routingPeerSpec), place, &c.routingPeers))
	}
	return mistakes
}

func (c *converter) apiResource(api apiValues) *nbResource {
	if len(api.Groups) == 0 {
		api.Groups = []string{c.clusterName() + "-default-api-access"}
	}
	return newOld[resourceSpec, resourceStatus](resourceKind, metav1.NamespaceDefault, "kubernetes", resourceSpec{
		Name: cmp.Or(api.ResourceName, "default-kubernetes-api"), Address: "kubernetes.default." + c.clusterDNS(),
		Groups: api.Groups, PolicyName: strings.Join(api.Policies, ","), TCPPorts: []int32{443},
	})
}
