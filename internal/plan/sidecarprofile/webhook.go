package sidecarprofile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// All entries share one object. With its managed fields, and two certificates in each entry, it must stay within etcd's 1.5 MiB.
const (
	maxSelectorBytes = 4096
	maxEntriesBytes  = 1_300_000
	entryOverhead    = 2000
)

// ownApps are the pods that the operator runs, and its own under their usual name.
var ownApps = append([]string{names.Operator}, names.PeerSetApps...)

// WebhookEntries are what the API server needs to send the profiles' pods to the operator, and no others.
type WebhookEntries struct {
	// Webhooks lack their caBundle. They have every default, so that they compare with what is stored.
	Webhooks []admissionv1.MutatingWebhook
	// Generations has each profile that has entries.
	Generations map[types.UID]int64
	// NoRoom has the profiles that were left out because the object is full.
	NoRoom []types.UID
}

// Webhooks plans the entries. The pods that run as self, the operator's ServiceAccount, are in none.
func Webhooks(profiles []v1alpha1.SidecarProfile, self types.NamespacedName, limits plan.WebhookLimits,
	endpoint func(profile types.UID) admissionv1.WebhookClientConfig,
) WebhookEntries {
	entries, size := WebhookEntries{Generations: map[types.UID]int64{}}, 0
	// Oldest first, so that a new profile never takes another's place.
	for _, profile := range slices.SortedFunc(slices.Values(profiles), func(a, b v1alpha1.SidecarProfile) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), plan.CompareKeys(&a, &b))
	}) {
		if _, err := podSelectorOf(&profile); err != nil || plan.IsDeleting(&profile) {
			continue
		}
		pair := webhooksOf(&profile, self)
		for i := range pair {
			pair[i].ClientConfig = endpoint(profile.UID)
			apply(limits, &pair[i])
		}
		more := plan.JSONSize(pair) + len(pair)*entryOverhead
		if size+more > maxEntriesBytes {
			entries.NoRoom = append(entries.NoRoom, profile.UID)
			continue
		}
		size, entries.Webhooks, entries.Generations[profile.UID] = size+more, append(entries.Webhooks, pair...), profile.Generation
	}
	return entries
}

func webhooksOf(profile *v1alpha1.SidecarProfile, self types.NamespacedName) []admissionv1.MutatingWebhook {
	annotation := func(name string) string { return fmt.Sprintf("object.metadata.?annotations[?%q]", name) }
	selected := webhookOf(profile, "selector", profile.Spec.PodSelector.DeepCopy(), self, admissionv1.MatchCondition{
		Name: "names-no-profile", Expression: "!" + annotation(v1alpha1.PodProfileAnnotation) + ".hasValue()",
	}, admissionv1.MatchCondition{
		// These get no client, so they need not wait for the operator. A node's network plugin is one.
		Name: "can-run-client", Expression: fmt.Sprintf(
			`!object.spec.?hostNetwork.orValue(false) && object.spec.?os.?name.orValue("") != "windows" && object.spec.?nodeSelector[?%q].orValue("") != "windows"`,
			corev1.LabelOSStable),
	})
	named := webhookOf(profile, "annotation", nil, self, admissionv1.MatchCondition{
		Name: "names-profile", Expression: fmt.Sprintf(`%s.orValue("") == %q`, annotation(v1alpha1.PodProfileAnnotation), profile.Name),
	})
	// A static pod runs as its file says, and its mirror may not name a Secret.
	notStatic := admissionv1.MatchCondition{Name: "not-static", Expression: "!" + annotation(corev1.MirrorPodAnnotationKey) + ".hasValue()"}
	selected.MatchConditions, named.MatchConditions = append(selected.MatchConditions, notStatic), append(named.MatchConditions, notStatic)
	return []admissionv1.MutatingWebhook{selected, named}
}

func webhookOf(profile *v1alpha1.SidecarProfile, entry string, pods *metav1.LabelSelector, self types.NamespacedName, conditions ...admissionv1.MatchCondition) admissionv1.MutatingWebhook {
	pods = cmp.Or(pods, &metav1.LabelSelector{})
	pods.MatchExpressions = append(pods.MatchExpressions, metav1.LabelSelectorRequirement{Key: names.NameLabel, Operator: metav1.LabelSelectorOpNotIn, Values: ownApps})
	if profile.Namespace == self.Namespace {
		// The chart's nameOverride changes the operator's labels.
		conditions = append(conditions, admissionv1.MatchCondition{
			Name: "not-operator", Expression: fmt.Sprintf(`object.spec.?serviceAccountName.orValue("") != %q`, self.Name),
		})
	}
	return admissionv1.MutatingWebhook{
		Name: names.SidecarWebhook(profile.Namespace, profile.Name, entry),
		Rules: []admissionv1.RuleWithOperations{{
			Operations: []admissionv1.OperationType{admissionv1.Create},
			Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}, Scope: new(admissionv1.NamespacedScope)},
		}},
		NamespaceSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: profile.Namespace}},
		ObjectSelector:          pods,
		MatchConditions:         conditions,
		FailurePolicy:           new(admissionv1.FailurePolicyType(cmp.Or(profile.Spec.FailurePolicy, v1alpha1.FailurePolicyFail))),
		MatchPolicy:             new(admissionv1.Equivalent),
		SideEffects:             new(admissionv1.SideEffectClassNone),
		ReinvocationPolicy:      new(admissionv1.IfNeededReinvocationPolicy),
		TimeoutSeconds:          new(int32(10)),
		AdmissionReviewVersions: []string{"v1"},
	}
}

// podSelectorOf is as strict as the API server, which would refuse all entries for one bad selector.
func podSelectorOf(profile *v1alpha1.SidecarProfile) (labels.Selector, error) {
	given, path := ptr.Deref(profile.Spec.PodSelector, metav1.LabelSelector{}), field.NewPath("spec", "podSelector")
	var mistakes []string
	if plan.JSONSize(given) > maxSelectorBytes {
		mistakes = append(mistakes, fmt.Sprintf("%s: is longer than %d bytes", path, maxSelectorBytes))
	} else {
		for _, mistake := range metav1validation.ValidateLabelSelector(&given, metav1validation.LabelSelectorValidationOptions{}, path) {
			mistakes = append(mistakes, mistake.Error())
		}
	}
	if len(mistakes) == 0 {
		return metav1.LabelSelectorAsSelector(&given)
	}
	return nil, problem.Stalled(v1alpha1.ReasonInvalidSelector, "%s. The profile applies to no pod until that is corrected",
		strings.TrimSuffix(problem.Summarize(plan.Sorted(mistakes), "; "), "."))
}
