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
	"sigs.k8s.io/yaml"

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
	switch helm := values.at("spec", "source", "helm"); object.Kind {
	case "":
	case "HelmRelease":
		values = values.at("spec", "values")
	case "Application":
		if values = helm.at("valuesObject"); len(values) == 0 && yaml.Unmarshal([]byte(helm.text("values")), &values) != nil {
			return errors.New("spec.source.helm.values is not YAML")
		}
	default:
		return nil
	}
	var mistakes error
	for _, chart := range []section{values, values.at("netbird-operator"), values.at("kubernetes-operator"), values.at("netbird-operator-config")} {
		mistakes = errors.Join(mistakes, c.readChart(chart, object))
	}
	return mistakes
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
