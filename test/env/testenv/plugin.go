package testenv

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// Each process has a fixed path of its own, so that an unchanged plugin is not linked again and none runs a half-written file.
var pluginBinary = sync.OnceValues(func() (string, error) {
	root, err := cluster.RepositoryPath()
	if err != nil {
		return "", err
	}
	path := filepath.Join(root, "bin", "e2e", "kubectl-netbird-"+strconv.Itoa(GinkgoParallelProcess()))
	build := exec.Command("go", "build", "-o", path, "./cmd/kubectl-netbird")
	build.Dir, build.Stderr = root, GinkgoWriter
	return path, build.Run()
})

// PluginUser runs the plugin with these variables and no others, so that a developer's own token is never used.
type PluginUser struct{ env []string }

// PluginResult is what a run of the plugin printed, and its exit status.
type PluginResult struct {
	Stdout, Stderr string
	Status         int
}

// With adds variables, given as NAME=value.
func (u PluginUser) With(env ...string) PluginUser {
	return PluginUser{append(append([]string{}, u.env...), env...)}
}

// Run runs the plugin.
func (u PluginUser) Run(args ...string) PluginResult { return u.Pipe("", args...) }

// Pipe runs the plugin with a standard input.
func (u PluginUser) Pipe(stdin string, args ...string) PluginResult {
	GinkgoHelper()
	var stdout, stderr bytes.Buffer
	command := exec.Command(Must(pluginBinary()), args...)
	command.Env = append([]string{"HOME=" + GinkgoT().TempDir()}, u.env...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewBufferString(stdin), &stdout, &stderr
	Expect(command.Run()).To(Or(Succeed(), BeAssignableToTypeOf(&exec.ExitError{})))
	GinkgoWriter.Printf("$ kubectl netbird %q\n%s%s\n", args, &stdout, &stderr)
	return PluginResult{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// DecodeReport reads what the plugin printed with -o json.
func DecodeReport[Report any](result PluginResult) (report Report) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(result.Stdout), &report)).To(Succeed(), result.Stderr)
	return report
}

// PluginReader may read the given namespaces and nothing else, so other specs' objects stay out of its answers.
func (e *Env) PluginReader(name string, namespaces ...string) PluginUser {
	GinkgoHelper()
	home := namespaces[0]
	e.Applyf("{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s, namespace: %s}}", name, home)
	for _, namespace := range namespaces {
		e.Applyf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: %[1]s, namespace: %[2]s}
rules: [{apiGroups: ["", apps, coordination.k8s.io, discovery.k8s.io, gateway.networking.k8s.io, netbird.io, networking.k8s.io], resources: ["*"], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: %[1]s, namespace: %[2]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %[1]s}
subjects: [{kind: ServiceAccount, name: %[1]s, namespace: %[3]s}]`, name, namespace, home)
	}
	user := PluginUser{}.With("KUBECONFIG=" + Must(e.Cluster.ServiceAccountKubeconfig(e.Ctx, home, name)))
	for _, namespace := range namespaces {
		Eventually(user.Run).WithArguments("status", "-n", namespace).Should(And(HaveField("Status", 0), HaveField("Stdout", Not(ContainSubstring("Not shown")))))
	}
	return user
}

// PluginWithToken reaches NetBird through a proxy of its own, and fails the spec if the plugin writes.
func (e *Env) PluginWithToken(user PluginUser) PluginUser {
	GinkgoHelper()
	proxy := Must(faultproxy.Start(e.NetBird.URL, faultproxy.Options{}))
	DeferCleanup(proxy.Close)
	DeferCleanup(func() { Expect(proxy.Requests().Writes()).To(BeEmpty()) })
	return user.With("NB_MANAGEMENT_URL="+proxy.URL, "NB_API_KEY="+e.NetBird.Token)
}

// LetReadInCluster adds resources that have no namespace to what a PluginReader of Namespace may read.
func (e *Env) LetReadInCluster(name string, resources ...string) {
	GinkgoHelper()
	e.Applyf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s-%[2]s}
rules: [{apiGroups: ["", networking.k8s.io], resources: [%[3]s], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s-%[2]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s-%[2]s}
subjects: [{kind: ServiceAccount, name: %[2]s, namespace: %[1]s}]`, e.Namespace, name, strings.Join(resources, ", "))
}
