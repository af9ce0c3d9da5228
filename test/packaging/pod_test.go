package packaging

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

// awaitPod returns once the namespace's Pod Security level has admitted one of the operator's pods.
func (s site) awaitPod() {
	s.t.Helper()
	s.Eventually(func() string {
		return s.kubectl("get", "pods", "-n", s.namespace, "--selector=app.kubernetes.io/name=netbird-operator", "-o=name")
	}).ShouldNot(BeEmpty())
}

// runOperator does a kubelet's job for the installed Deployment: it runs the binary with its arguments,
// Secrets and ServiceAccount.
func (s site) runOperator() *operator.Operator {
	s.t.Helper()
	var deployment appsv1.Deployment
	s.Expect(s.Client.Get(s.t.Context(), client.ObjectKey{Namespace: s.namespace, Name: release}, &deployment)).To(Succeed())
	pod := deployment.Spec.Template.Spec
	kubeconfig, err := s.ServiceAccountKubeconfig(s.t.Context(), s.namespace, pod.ServiceAccountName)
	s.Expect(err).NotTo(HaveOccurred())

	options := operator.Options{Kubeconfig: kubeconfig}
	resolve := strings.NewReplacer(append(s.mountSecrets(pod), "$(POD_NAMESPACE)", s.namespace, "$(OPERATOR_IMAGE)", pod.Containers[0].Image)...)
	for _, arg := range pod.Containers[0].Args {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case "--netbird-management-url":
			options.ManagementURL = value
		case "--metrics-bind-address", "--health-probe-bind-address":
			// The harness picks free ports.
		default:
			options.ExtraArgs = append(options.ExtraArgs, resolve.Replace(arg))
		}
	}
	running := operator.New(options)
	s.Expect(running.Start(s.t.Context())).To(Succeed())
	s.t.Cleanup(func() {
		if err := running.Stop(); err != nil || s.t.Failed() {
			s.t.Errorf("stopping the operator: %v. Its log:\n%s", err, running.Logs())
		}
	})
	return running
}

// mountSecrets writes each Secret volume to a folder, and returns pairs of a mount path and its folder.
func (s site) mountSecrets(pod corev1.PodSpec) (pairs []string) {
	folders := map[string]string{}
	for _, volume := range pod.Volumes {
		var secret corev1.Secret
		s.Expect(s.Client.Get(s.t.Context(), client.ObjectKey{Namespace: s.namespace, Name: volume.Secret.SecretName}, &secret)).To(Succeed())
		folders[volume.Name] = s.t.TempDir()
		for _, item := range volume.Secret.Items {
			s.Expect(os.WriteFile(filepath.Join(folders[volume.Name], item.Path), secret.Data[item.Key], 0o600)).To(Succeed())
		}
	}
	for _, mount := range pod.Containers[0].VolumeMounts {
		pairs = append(pairs, mount.MountPath, folders[mount.Name])
	}
	return pairs
}
