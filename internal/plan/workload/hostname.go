package workload

import (
	"cmp"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/internal/plan/names"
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

// PeerName is the hostname that a pod's peer enrols with.
type PeerName struct {
	Name string
	// AnyDomain says that the name may come with a domain or without.
	AnyDomain bool
	// MayDiffer says that the pod may take another name from a Secret or a ConfigMap.
	MayDiffer bool
}

func PeerNameOf(pod *corev1.Pod) PeerName {
	name, hidden := hostnameFromEnv(pod)
	switch {
	case name != "":
		return PeerName{Name: name}
	case pod.Spec.HostNetwork:
		return PeerName{Name: pod.Spec.NodeName, AnyDomain: true, MayDiffer: hidden}
	}
	if name = cmp.Or(ptr.Deref(pod.Spec.HostnameOverride, ""), pod.Spec.Hostname, pod.Name); len(name) > maxHostname {
		name = strings.TrimRight(name[:maxHostname], "-.")
	}
	return PeerName{Name: name, AnyDomain: ptr.Deref(pod.Spec.SetHostnameAsFQDN, false), MayDiffer: hidden}
}

func (h PeerName) Matches(peer string) bool {
	if !h.AnyDomain {
		return peer == h.Name
	}
	ours, theirs := strings.ToLower(h.Name)+".", strings.ToLower(peer)+"."
	return strings.HasPrefix(ours, theirs) || strings.HasPrefix(theirs, ours)
}

// IsPodName reports whether hostname has the shape of a pod of the set's Deployment.
// Sets whose names agree in their first 44 characters cannot be told apart by it.
func IsPodName(set names.PeerSet, hostname string) bool {
	cut := len(hostname) - randomLength
	if cut < 0 || cut > maxGenerateName || !randomSuffix.MatchString(hostname[cut:]) {
		return false
	}
	generateName, prefix := hostname[:cut], set.Child()+"-"
	if len(prefix) >= maxGenerateName {
		return generateName == prefix[:maxGenerateName]
	}
	hash, ok := strings.CutPrefix(generateName, prefix)
	return ok && (wholeHash.MatchString(hash) || cut == maxGenerateName && cutHash.MatchString(hash))
}
