// Package grant writes the AccessPolicy for temporary access to a Service.
package grant

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plugin/draft"
)

type Request struct {
	Service types.NamespacedName
	Groups  []string
	// People are e-mail addresses.
	People []string
	// Ports are written as in the annotation netbird.io/access-ports. None stands for the Service's own.
	Ports []string
	Until time.Time
}

// Policy needs the Service, which is nil if the cluster was not read, only for its ports. Resources are those of its namespace.
func Policy(request Request, service *corev1.Service, resources []*v1alpha1.NetworkResource) (*draft.Draft, error) {
	out, resource := &draft.Draft{}, &v1alpha1.NetworkResource{ObjectMeta: metav1.ObjectMeta{Name: request.Service.Name}}
	if service != nil {
		i := slices.IndexFunc(resources, func(r *v1alpha1.NetworkResource) bool {
			return r.Spec.ServiceRef != nil && r.Spec.ServiceRef.Name == service.Name
		})
		if i < 0 {
			return nil, fmt.Errorf("no NetworkResource exposes Service %s, so a policy would grant nothing. Annotate it with %s first", request.Service, v1alpha1.NetworkRouterAnnotation)
		}
		resource = resources[i]
	} else {
		service = &corev1.Service{}
		out.Notef("the cluster was not read, so the Service's NetworkResource is taken to have its name")
	}
	ports, err := expose.PortsToGrant(request.Ports, service, resource)
	if err != nil {
		return nil, fmt.Errorf("--port: %w", err)
	}
	rule := v1alpha1.AccessRule{To: []v1alpha1.Destination{{ResourceRef: &v1alpha1.LocalReference{Name: resource.Name}}}, Ports: ports}
	groups := slices.Compact(slices.Sorted(slices.Values(request.Groups)))
	people := slices.Compact(slices.Sorted(slices.Values(plan.Each(request.People, account.CleanEmail))))
	if len(groups)+len(people) == 0 || len(groups) > 0 && strings.TrimSpace(groups[0]) == "" {
		return nil, errors.New("--group: give the name of a NetBird group, or an e-mail address with --person")
	}
	for _, email := range people {
		if !person.IsEmail(email) {
			return nil, fmt.Errorf("--person: %q is no e-mail address", email)
		}
		rule.From = append(rule.From, v1alpha1.Source{Person: email})
	}
	for _, name := range groups {
		rule.From = append(rule.From, v1alpha1.Source{GroupReference: v1alpha1.GroupReference{Name: name}})
	}
	policy := &v1alpha1.AccessPolicy{Spec: v1alpha1.AccessPolicySpec{Rules: draft.Split(rule), ExpiresAt: new(metav1.NewTime(request.Until.UTC().Truncate(time.Second)))}}
	// The same request again renews this policy, and no other request can overwrite it.
	policy.Namespace = request.Service.Namespace
	policy.Name = out.Name(v1alpha1.AccessPolicyKind, policy.Namespace, strings.Join(slices.Concat([]string{"grant", request.Service.Name}, people, groups), " "), "") + "-" + digest.Of(rule)[:6]
	out.Add(policy)
	return out, nil
}

// ParseDuration also takes days and weeks.
func ParseDuration(text string) (time.Duration, error) {
	duration, err := model.ParseDuration(strings.TrimSpace(text))
	if err != nil || time.Duration(duration) < time.Second {
		return 0, fmt.Errorf("%q is no length of time: write one such as 30m, 2h, 1h30m or 7d", text)
	}
	return time.Duration(duration), nil
}

func ParseService(text, defaultNamespace string) (types.NamespacedName, error) {
	key := types.NamespacedName{Namespace: defaultNamespace, Name: text}
	if namespace, name, qualified := strings.Cut(text, "/"); qualified {
		key = types.NamespacedName{Namespace: namespace, Name: name}
	}
	if len(validation.IsDNS1123Label(key.Namespace))+len(validation.IsDNS1123Label(key.Name)) > 0 {
		return key, fmt.Errorf("%q is not a Service's name or <namespace>/<name>", key)
	}
	return key, nil
}
