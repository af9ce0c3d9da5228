package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// chartRules are the operator's rights, split so that the chart can grant the namespaced ones per namespace.
type chartRules struct {
	ClusterScoped  []rbacv1.PolicyRule `json:"clusterScoped"`
	Namespaced     []rbacv1.PolicyRule `json:"namespaced"`
	Cleanup        []rbacv1.PolicyRule `json:"cleanup"`
	LeaderElection []rbacv1.PolicyRule `json:"leaderElection"`
}

// isClusterScoped includes ConfigMaps: the one that is read is Cilium's, outside the watched namespaces.
func isClusterScoped(resource string) bool {
	return slices.Contains([]string{
		"configmaps", "namespaces", "nodes", "customresourcedefinitions", "servicecidrs", "gatewayclasses", "gatewayclasses/status",
	}, resource)
}

func writeRules() error {
	source, err := os.Open(filepath.Join(configDir, "rbac", "role.yaml"))
	if err != nil {
		return err
	}
	defer source.Close()
	rules, err := splitRules(source)
	if err != nil {
		return fmt.Errorf("read %s: %w", source.Name(), err)
	}
	encoded, err := yaml.Marshal(rules)
	if err != nil {
		return fmt.Errorf("encode the rules: %w", err)
	}
	return writeChartFile("files/rules.yaml", append([]byte("# Generated from config/rbac/role.yaml by `make generate`. Do not edit.\n"), encoded...))
}

func splitRules(roles io.Reader) (rules chartRules, err error) {
	decoder := utilyaml.NewYAMLToJSONDecoder(roles)
	for {
		var role rbacv1.Role
		if err := decoder.Decode(&role); errors.Is(err, io.EOF) {
			rules.Cleanup = forCleanup(rules.Namespaced)
			return rules, nil
		} else if err != nil {
			return chartRules{}, err
		}
		if role.Kind == "Role" {
			rules.LeaderElection = append(rules.LeaderElection, role.Rules...)
			continue
		}
		rules.Namespaced = append(rules.Namespaced, without(role.Rules, isClusterScoped)...)
		rules.ClusterScoped = append(rules.ClusterScoped, without(role.Rules, func(resource string) bool { return !isClusterScoped(resource) })...)
	}
}

// forCleanup keeps what it takes to finalize objects that Kubernetes is deleting: to read all but Secrets, to record
// Events, and to patch the kinds that have the operator's finalizers.
func forCleanup(rules []rbacv1.PolicyRule) (kept []rbacv1.PolicyRule) {
	for _, rule := range without(rules, func(resource string) bool { return resource == "secrets" }) {
		needed := []string{"get", "list", "watch"}
		switch {
		case slices.Contains(rule.Resources, "events"):
			needed = rule.Verbs
		case slices.Equal(rule.Verbs, []string{"list"}):
			// These kinds are only warned of.
			continue
		case slices.Contains(rule.APIGroups, "netbird.io"), slices.Contains(rule.APIGroups, "gateway.networking.k8s.io"):
			needed = append(needed, "patch")
		}
		if rule.Verbs = slices.DeleteFunc(slices.Clone(rule.Verbs), func(verb string) bool { return !slices.Contains(needed, verb) }); len(rule.Verbs) > 0 {
			kept = append(kept, rule)
		}
	}
	return kept
}

func without(rules []rbacv1.PolicyRule, dropped func(resource string) bool) (kept []rbacv1.PolicyRule) {
	for _, rule := range rules {
		if rule.Resources = slices.DeleteFunc(slices.Clone(rule.Resources), dropped); len(rule.Resources) > 0 {
			kept = append(kept, rule)
		}
	}
	return kept
}
