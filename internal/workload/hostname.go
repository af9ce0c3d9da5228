package workload

import (
	"cmp"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/internal/names"
)

const (
	maxHostname = validation.DNS1123LabelMaxLength
	// The API server cuts a generateName to leave room for five random characters.
	randomLength    = 5
	maxGenerateName = maxHostname - randomLength
	// Kubernetes draws template hashes and random suffixes from these characters.
	generated = `[bcdfghjklmnpqrstvwxz2456789]`
)

var (
	randomSuffix = regexp.MustCompile(`^` + generated + `{5}$`)
	wholeHash    = regexp.MustCompile(`^` + generated + `{1,10}-$`)
	cutHash      = regexp.MustCompile(`^` + generated + `{1,10}$`)
)

// Hostname is the name that a pod's peer enrols with.
func Hostname(pod *corev1.Pod) string {
	if pod.Spec.HostNetwork {
		return pod.Spec.NodeName
	}
	hostname := cmp.Or(ptr.Deref(pod.Spec.HostnameOverride, ""), pod.Spec.Hostname, pod.Name)
	if len(hostname) <= maxHostname {
		return hostname
	}
	return strings.TrimRight(hostname[:maxHostname], "-.")
}

// IsPodName reports whether hostname has the shape of a pod of the router's Deployment.
// Routers whose names agree in their first 44 characters cannot be told apart by it.
func IsPodName(router, hostname string) bool {
	cut := len(hostname) - randomLength
	if cut < 0 || cut > maxGenerateName || !randomSuffix.MatchString(hostname[cut:]) {
		return false
	}
	generateName, prefix := hostname[:cut], names.RouterChild(router)+"-"
	if len(prefix) >= maxGenerateName {
		return generateName == prefix[:maxGenerateName]
	}
	hash, ok := strings.CutPrefix(generateName, prefix)
	return ok && (wholeHash.MatchString(hash) || cut == maxGenerateName && cutHash.MatchString(hash))
}
