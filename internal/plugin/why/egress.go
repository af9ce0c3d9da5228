package why

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/netpol"
)

// egressTarget is the way from the cluster's pods into the VPN.
type egressTarget struct {
	*survey
	egress *v1alpha1.NetworkEgress
	pods   podSet
	// ports are the egress's that were asked about.
	ports []v1alpha1.ForwardedPort
	// beyond is nil unless NetBird was read.
	beyond destination
}

func (s *survey) readEgress(ctx context.Context, egress *v1alpha1.NetworkEgress) (_ destination, err error) {
	router, t := egress.RouterKey(), &egressTarget{survey: s, egress: egress}
	s.namespaces = append(s.namespaces, router.Namespace)
	t.ports = slices.DeleteFunc(slices.Clone(egress.Status.Ports), func(port v1alpha1.ForwardedPort) bool {
		protocol := corev1.Protocol(port.Protocol)
		return cmp.Or(s.Port.Number, port.Port) != port.Port || cmp.Or(s.Port.Protocol, protocol) != protocol || cmp.Or(s.Port.Name, port.Name) != port.Name
	})
	if t.pods, err = readPodSet(ctx, s.cluster, router.Namespace, names.Egress(router.Name).Selector()); err != nil {
		return nil, err
	}
	if host, parseErr := address.Parse(egress.Status.Target); parseErr == nil && s.account != nil && len(t.ports) > 0 {
		s.Port = Port{Number: t.ports[0].Port, Protocol: corev1.Protocol(t.ports[0].Protocol)}
		t.ports = t.ports[:1]
		t.beyond, err = s.atHost(ctx, host)
	}
	return t, err
}

// asker is one of the egress pods, which all have the same groups.
func (t *egressTarget) asker() asker {
	if t.account != nil {
		peers := t.account.Peers().Find(account.UsingGroup(t.egress.Status.GroupID))
		for _, peer := range slices.Concat(usable(peers, nil), peers) {
			found := t.askerOf(peer)
			found.name = "an egress pod"
			return found
		}
	}
	return asker{name: "an egress pod", groups: []access.Group{{Name: t.egress.Status.GroupName, ID: t.egress.Status.GroupID}}}
}

func (t *egressTarget) chain() ([]Link, []Path) {
	callers := judgeConnections("the callers of the egress pods", podSet{ends: []netpol.End{{}}}, t.podsForCallers(), func(*corev1.Pod) (ports []netpol.Port) {
		for _, port := range t.ports {
			ports = append(ports, netpol.Port{Number: port.LocalPort, Protocol: corev1.Protocol(port.Protocol)})
		}
		return ports
	})
	if callers.Fix != "" {
		callers = callers.fixedBy("name the callers in spec.allowFrom of NetworkEgress %s, and read its Ready condition", kube.Key(t.egress))
	} else if len(t.egress.Spec.AllowFrom) == 0 {
		callers = callers.noting("its callers are the pods of namespace " + t.egress.Namespace)
	} else {
		callers = callers.noting("its callers are those in its spec.allowFrom")
	}
	own := []Link{t.egressLink(), callers}
	if t.beyond == nil {
		return own, []Path{{Links: []Link{t.policyByStatus()}}}
	}
	shared, paths := t.beyond.chain()
	return append(own, shared...), paths
}

// podsForCallers takes the caller to be one that allowFrom admits, so the operator's own NetworkPolicy is judged by its ports.
func (t *egressTarget) podsForCallers() podSet {
	pods := t.pods
	pods.policies.value = nil
	for _, policy := range t.pods.policies.value {
		if policy.Name == names.Egress(t.egress.RouterKey().Name).Child() {
			policy = policy.DeepCopy()
			for i := range policy.Spec.Ingress {
				policy.Spec.Ingress[i].From = nil
			}
		}
		pods.policies.value = append(pods.policies.value, policy)
	}
	return pods
}

func (t *egressTarget) egressLink() Link {
	egress, key := t.egress, kube.Key(t.egress)
	link := Egress.is(OK, "NetworkEgress %s leads to %s through %d pods", key, egress.Status.Target, egress.Status.Endpoints).noting(health.Failure(egress), health.Warning(egress))
	switch router := egress.RouterKey(); {
	case egress.DeletionTimestamp != nil || egress.Status.Endpoints == 0:
		link = Egress.is(Broken, "no egress pod serves NetworkEgress %s", key).noting(health.Failure(egress)).
			fixedBy("read its Ready condition, and look at the pods: %s", describePods(router.Namespace, names.Egress(router.Name)))
	case len(t.ports) == 0:
		link = Egress.is(Broken, "NetworkEgress %s has no port %s", key, t.Port).fixedBy("add it to spec.ports")
	}
	// Only the operator keeps the Service's endpoints.
	return link.ifStale(t.staleness(egress))
}

func (t *egressTarget) policyByStatus() Link {
	if warning, closed := health.WarningOf(t.egress, v1alpha1.ReasonNoPolicy); closed {
		return Policy.is(Suspect, "no policy opens one or more of its ports").fixedBy("%s: %s", warning.Reason, warning.Message)
	}
	return Policy.is(Unchecked, "only NetBird knows the way from the egress pods to %s: %s", cmp.Or(t.egress.Status.Target, "its target"), giveToken)
}
