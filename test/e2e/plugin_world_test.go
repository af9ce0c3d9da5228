package e2e_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/world"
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

// pluginUser runs the plugin with these variables and no others, so that a developer's own token is never used.
type pluginUser struct{ env []string }

type pluginResult struct {
	Stdout, Stderr string
	Status         int
}

func (u pluginUser) with(env ...string) pluginUser {
	return pluginUser{append(append([]string{}, u.env...), env...)}
}

func (u pluginUser) run(args ...string) pluginResult { return u.pipe("", args...) }

func (u pluginUser) pipe(stdin string, args ...string) pluginResult {
	GinkgoHelper()
	var stdout, stderr bytes.Buffer
	command := exec.Command(accessMust(pluginBinary()), args...)
	command.Env = append([]string{"HOME=" + GinkgoT().TempDir()}, u.env...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewBufferString(stdin), &stdout, &stderr
	Expect(command.Run()).To(Or(Succeed(), BeAssignableToTypeOf(&exec.ExitError{})))
	GinkgoWriter.Printf("$ kubectl netbird %q\n%s%s\n", args, &stdout, &stderr)
	return pluginResult{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func pluginDecode[Report any](result pluginResult) (report Report) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(result.Stdout), &report)).To(Succeed(), result.Stderr)
	return report
}

// pluginReader may read the given namespaces and nothing else, so other specs' objects stay out of its answers.
func pluginReader(w *world.World, name string, namespaces ...string) pluginUser {
	GinkgoHelper()
	home := namespaces[0]
	w.Applyf("{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s, namespace: %s}}", name, home)
	for _, namespace := range namespaces {
		w.Applyf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: %[1]s, namespace: %[2]s}
rules: [{apiGroups: ["", apps, discovery.k8s.io, netbird.io], resources: ["*"], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: %[1]s, namespace: %[2]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %[1]s}
subjects: [{kind: ServiceAccount, name: %[1]s, namespace: %[3]s}]`, name, namespace, home)
	}
	user := pluginUser{}.with("KUBECONFIG=" + accessMust(w.Cluster.ServiceAccountKubeconfig(w.Ctx, home, name)))
	for _, namespace := range namespaces {
		Eventually(user.run).WithArguments("status", "-n", namespace).Should(And(HaveField("Status", 0), HaveField("Stdout", Not(ContainSubstring("Not shown")))))
	}
	return user
}

// pluginWithToken reaches NetBird through a proxy of its own, and fails the spec if the plugin writes.
func pluginWithToken(w *world.World, user pluginUser) pluginUser {
	GinkgoHelper()
	proxy := accessMust(faultproxy.Start(w.NetBird.URL, faultproxy.Options{}))
	DeferCleanup(proxy.Close)
	DeferCleanup(func() { Expect(proxy.Requests().Writes()).To(BeEmpty()) })
	return user.with("NB_MANAGEMENT_URL="+proxy.URL, "NB_API_KEY="+w.NetBird.Token)
}
