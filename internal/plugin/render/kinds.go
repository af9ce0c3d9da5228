package render

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/clusterproxy"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

type renderer struct {
	settings workload.Settings
	list     manifests.List
	// routers are those of the input.
	routers map[types.NamespacedName]*v1alpha1.NetworkRouter
	// withEgress has the routers whose egress pods have been added.
	withEgress map[types.NamespacedName]bool
}

func (r *renderer) add(object v1alpha1.Object) (warnings []string, err error) {
	switch object := object.(type) {
	case *v1alpha1.NetworkRouter:
		return r.addRouter(object)
	case *v1alpha1.NetworkEgress:
		return r.addEgress(object)
	case *v1alpha1.ClusterProxy:
		return r.addProxy(object)
	case *v1alpha1.ReverseProxy:
		return r.addReverseProxy(object)
	default:
		return r.addProfile(object.(*v1alpha1.SidecarProfile))
	}
}

func (r *renderer) addWorkload(built workload.Workload, err error) ([]string, error) {
	if err == nil {
		r.addObjectsOf(built)
	}
	return built.Warnings, err
}

func (r *renderer) addRouter(router *v1alpha1.NetworkRouter) ([]string, error) {
	if router.Spec.ExistingPeers != nil {
		return []string{"it has existingPeers, and so no pods"}, nil
	}
	warnings, err := r.addWorkload(workload.Build(router, r.settings, ""))
	if err != nil || router.Spec.Egress == nil {
		return warnings, err
	}
	// Its egresses may be in another repository, and its override still needs checking.
	r.withEgress[plan.KeyOf(router)] = true
	more, err := r.addWorkload(workload.BuildEgress(router, r.settings, ""))
	return append(warnings, more...), err
}

func (r *renderer) addEgress(egress *v1alpha1.NetworkEgress) (warnings []string, err error) {
	key := egress.RouterKey()
	if key.Name == "" {
		return nil, errors.New("spec.networkRouterRef.name: give the router's name")
	}
	router := cmp.Or(r.routers[key], r.routers[types.NamespacedName{Name: key.Name}])
	if router == nil {
		router = &v1alpha1.NetworkRouter{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
		warnings = []string{fmt.Sprintf("router %s is not in the input, so its egress pods are shown without its settings", key.Name)}
	}
	if router.Spec.Egress != nil || r.withEgress[plan.KeyOf(router)] {
		return nil, nil
	}
	r.withEgress[plan.KeyOf(router)] = true
	_, err = r.addWorkload(workload.BuildEgress(router, r.settings, ""))
	return warnings, err
}

func (r *renderer) addProxy(proxy *v1alpha1.ClusterProxy) ([]string, error) {
	if proxy.Spec.ClusterName == "" || proxy.Spec.ServiceAccountName == "" {
		return nil, errors.New("spec: give clusterName and serviceAccountName")
	}
	allowing := plan.Settings{AllowedAPIServers: []string{proxy.Spec.APIServer}}
	upstream, err := clusterproxy.Upstream(&allowing, proxy.Spec.APIServer)
	if err != nil {
		return nil, err
	}
	warnings, err := r.addWorkload(workload.BuildProxy(proxy, r.settings, upstream, ""))
	if upstream != "" {
		warnings = append(warnings, "spec.apiServer: unless it is the cluster's own, the operator refuses it without --allowed-api-servers")
	}
	return warnings, err
}

func (r *renderer) addReverseProxy(proxy *v1alpha1.ReverseProxy) ([]string, error) {
	domain, err := address.ParseDomain(proxy.Spec.Domain)
	if err != nil || proxy.Spec.TLSSecretRef.Name == "" {
		return nil, errors.Join(errors.New("spec: give domain and tlsSecretRef"), err)
	}
	return r.addWorkload(workload.BuildReverseProxy(proxy, r.settings, domain, ""))
}

// addProfile shows what the webhook makes of a pod with one container.
func (r *renderer) addProfile(profile *v1alpha1.SidecarProfile) ([]string, error) {
	if (profile.Spec.SetupKeyRef == nil) == (profile.Spec.SecretKeyRef == nil) {
		return nil, errors.New("spec: give one of setupKeyRef and secretKeyRef")
	}
	if _, err := metav1.LabelSelectorAsSelector(profile.Spec.PodSelector); err != nil {
		return nil, fmt.Errorf("spec.podSelector: %w", err)
	}
	sidecar, err := workload.NewSidecar(profile, r.settings, "example")
	if err != nil {
		return nil, err
	}
	pod := &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: profile.Namespace, Name: profile.Name},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "registry.example.com/app"}}},
	}
	injection, err := sidecar.Inject(pod, profile.Spec.InjectionMode)
	if err != nil {
		// The pods that the profile selects may have what this one lacks.
		return []string{"no pod is shown, because one without volumes of its own would be refused: " + err.Error()}, nil
	}
	injected, err := applyInjection(pod, injection)
	r.list.Items = append(r.list.Items, injected)
	return injection.Warnings, err
}

func applyInjection(pod *corev1.Pod, injection workload.Injection) (*corev1ac.PodApplyConfiguration, error) {
	before, podErr := json.Marshal(pod)
	additions, err := json.Marshal(injection.Patch)
	if err := errors.Join(podErr, err); err != nil {
		return nil, err
	}
	patch, err := jsonpatch.DecodePatch(additions)
	if err != nil {
		return nil, err
	}
	after, err := patch.Apply(before)
	if err != nil {
		return nil, err
	}
	injected := &corev1ac.PodApplyConfiguration{}
	err = json.Unmarshal(after, injected)
	injected.Status = nil
	return injected, err
}
