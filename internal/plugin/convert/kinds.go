package convert

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// oldObject is one of netbird.io/v1, with the part of its status that has ids.
type oldObject[Spec, Status any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec   `json:"spec"`
	Status            Status `json:"status"`
}

// String names it for people. Kind is set for those that were made up from values or annotations too.
func (o *oldObject[Spec, Status]) String() string {
	if o.Namespace == "" {
		return o.Kind + " " + o.Name
	}
	return o.Kind + " " + o.Namespace + "/" + o.Name
}

type (
	nbGroup       = oldObject[groupSpec, struct{}]
	nbPolicy      = oldObject[policySpec, policyStatus]
	nbResource    = oldObject[resourceSpec, resourceStatus]
	nbRoutingPeer = oldObject[routingPeerSpec, routingPeerStatus]
	nbSetupKey    = oldObject[setupKeySpec, struct{}]
)

type groupSpec struct {
	Name string `json:"name"`
}

type policySpec struct {
	Name              string   `json:"name"`
	Description       string   `json:"description"`
	SourceGroups      []string `json:"sourceGroups"`
	DestinationGroups []string `json:"destinationGroups"`
	Protocols         []string `json:"protocols"`
	Ports             []int32  `json:"ports"`
	// Bidirectional is true by default.
	Bidirectional *bool `json:"bidirectional"`
}

type policyStatus struct {
	TCPPolicyID        string   `json:"tcpPolicyID"`
	UDPPolicyID        string   `json:"udpPolicyID"`
	ManagedServiceList []string `json:"managedServiceList"`
}

type resourceSpec struct {
	Name               string            `json:"name"`
	NetworkID          string            `json:"networkID"`
	Address            string            `json:"address"`
	Groups             []string          `json:"groups"`
	PolicyName         string            `json:"policyName"`
	PolicySourceGroups []string          `json:"policySourceGroups"`
	PolicyFriendlyName map[string]string `json:"policyFriendlyName"`
	TCPPorts           []int32           `json:"tcpPorts"`
	UDPPorts           []int32           `json:"udpPorts"`
}

type resourceStatus struct {
	NetworkResourceID string `json:"networkResourceID"`
}

type routingPeerSpec struct {
	Replicas     *int32                      `json:"replicas"`
	Resources    corev1.ResourceRequirements `json:"resources"`
	Labels       map[string]string           `json:"labels"`
	Annotations  map[string]string           `json:"annotations"`
	NodeSelector map[string]string           `json:"nodeSelector"`
	Tolerations  []corev1.Toleration         `json:"tolerations"`
	Volumes      []corev1.Volume             `json:"volumes"`
	VolumeMounts []corev1.VolumeMount        `json:"volumeMounts"`
	Privileged   bool                        `json:"privileged"`
}

type routingPeerStatus struct {
	NetworkID  string `json:"networkID"`
	RouterID   string `json:"routerID"`
	SetupKeyID string `json:"setupKeyID"`
}

type setupKeySpec struct {
	SecretKeyRef  corev1.SecretKeySelector `json:"secretKeyRef"`
	ManagementURL string                   `json:"managementURL"`
	Volumes       []corev1.Volume          `json:"volumes"`
	VolumeMounts  []corev1.VolumeMount     `json:"volumeMounts"`
}

const (
	oldVersion = "netbird.io/v1"

	groupKind       = "NBGroup"
	policyKind      = "NBPolicy"
	resourceKind    = "NBResource"
	routingPeerKind = "NBRoutingPeer"
	setupKeyKind    = "NBSetupKey"

	// defaultRouter is the NBRoutingPeer of the chart and of exposed Services.
	defaultRouter = "router"
)

func newOld[Spec, Status any](kind, namespace, name string, spec Spec) *oldObject[Spec, Status] {
	return &oldObject[Spec, Status]{TypeMeta: metav1.TypeMeta{Kind: kind}, ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: spec}
}
