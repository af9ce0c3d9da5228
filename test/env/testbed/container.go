package testbed

import (
	"bytes"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/google/nftables"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// Process is the first one of a container, by its id in the sandbox.
type Process int

// ProcessOf waits until a pod's container runs.
func ProcessOf(pod testenv.Handle[*corev1.Pod], container string) (found Process) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		statuses := pod.Get().Status.ContainerStatuses
		at := slices.IndexFunc(statuses, func(status corev1.ContainerStatus) bool {
			return status.Name == container && status.State.Running != nil
		})
		g.Expect(at).NotTo(BeNumerically("<", 0), "container %s should run", container)
		_, id, _ := strings.Cut(statuses[at].ContainerID, "://")
		var pids []int
		for _, path := range testenv.Must(filepath.Glob("/proc/[0-9]*/cgroup")) {
			if groups, _ := os.ReadFile(path); bytes.Contains(groups, []byte(id)) {
				pids = append(pids, testenv.Must(strconv.Atoi(filepath.Base(filepath.Dir(path)))))
			}
		}
		g.Expect(pids).NotTo(BeEmpty())
		found = Process(slices.Min(pids))
	}).Should(Succeed())
	return found
}

func (p Process) Kill() {
	GinkgoHelper()
	Expect(syscall.Kill(int(p), syscall.SIGKILL)).To(Succeed())
}

// Status returns a field of the kernel's status of the process, without its unit.
func (p Process) Status(field string) string {
	GinkgoHelper()
	_, rest, found := strings.Cut(string(testenv.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p)))), "\n"+field+":")
	Expect(found).To(BeTrue())
	return strings.Fields(rest)[0]
}

// CPUTime is all that the process has used.
func (p Process) CPUTime() (total time.Duration) {
	GinkgoHelper()
	for _, path := range testenv.Must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p))) {
		var used time.Duration
		testenv.Must(fmt.Sscan(string(testenv.Must(os.ReadFile(path))), &used))
		total += used
	}
	return total
}

// InNetwork runs one of this machine's programs in the pod's network namespace.
func (p Process) InNetwork(program string, args ...string) string {
	GinkgoHelper()
	return sandbox.Run("nsenter", append([]string{"--target", fmt.Sprint(p), "--net", program}, args...)...)
}

// SetHas says whether an nftables set of intervals in the pod has an address. It sends nothing.
func (p Process) SetHas(table, set string, address netip.Addr) (has bool) {
	GinkgoHelper()
	namespace := testenv.Must(os.Open(fmt.Sprintf("/proc/%d/ns/net", p)))
	defer namespace.Close()
	elements := testenv.Must(testenv.Must(nftables.New(nftables.WithNetNSFd(int(namespace.Fd())))).
		GetSetElements(&nftables.Set{Table: &nftables.Table{Family: nftables.TableFamilyINet, Name: table}, Name: set}))
	slices.SortFunc(elements, func(a, b nftables.SetElement) int { return bytes.Compare(a.Key, b.Key) })
	for _, element := range elements {
		if bytes.Compare(element.Key, address.AsSlice()) <= 0 {
			has = !element.IntervalEnd
		}
	}
	return has
}
