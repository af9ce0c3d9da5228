package agents

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/agenttable"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkrouter"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const (
	askPeriod, askTimeout = 5 * time.Second, 2 * time.Second
	// failuresToWarn is in rounds, so that a pod that is starting or a table that is on its way is no news.
	failuresToWarn = 3
	// Laptops come and go all day, and each change to that list is a write of the router's status.
	relayedPeriod = 30 * time.Second
	maxReportSize = 1 << 20
)

// No proxy, and no redirect: an agent's answer must not send the operator anywhere else.
var client = &http.Client{Transport: &http.Transport{IdleConnTimeout: 3 * askPeriod}, Timeout: askTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// asked sums up the answers of one pod's agent.
type asked struct {
	pod    string
	report table.Report
	// silent and behind count rounds in a row.
	silent, behind int
}

// after takes nil for no answer. While tables follow each other closely, an agent that moves on is not behind. Without a digest, any table will do.
func (a asked) after(report *table.Report, digest string) asked {
	if report == nil {
		a.silent++
		return a
	}
	if a.behind++; report.Table != "" && (digest == "" || report.Table == digest || report.Table != a.report.Table) {
		a.behind = 0
	}
	a.report, a.silent = *report, 0
	return a
}

func summarize(answers map[types.UID]asked) (reports networkrouter.AgentReports) {
	for _, a := range answers {
		if a.silent >= failuresToWarn {
			reports.Unreachable = append(reports.Unreachable, a.pod)
			continue
		}
		if a.behind >= failuresToWarn {
			reports.Behind = append(reports.Behind, a.pod)
		}
		reports.Unanswered, reports.Relayed = append(reports.Unanswered, a.report.Unanswered...), append(reports.Relayed, a.report.Relayed...)
	}
	slices.Sort(reports.Unreachable)
	slices.Sort(reports.Behind)
	slices.SortFunc(reports.Relayed, netip.Addr.Compare)
	unanswered, relayed := plan.Sorted(slices.DeleteFunc(reports.Unanswered, func(id string) bool { return len(id) > 64 })), slices.Compact(reports.Relayed)
	reports.Asked, reports.Unanswered, reports.Relayed = true, unanswered[:min(len(unanswered), table.MaxReported)], relayed[:min(len(relayed), table.MaxReported)]
	return reports
}

// tendPods tells the pods of each new table at once. Asking runs beside that, since a pod that does not answer must hold up no table.
func (r *router) tendPods(ctx context.Context) {
	watcher := r.hub.NewWatcher(r.published.wake)
	defer watcher.Close()
	var behind atomic.Pointer[[]string]
	go r.askPods(ctx, func(pods []string) {
		behind.Store(&pods)
		r.published.wake(wake.Routine)
	})
	for ctx.Err() == nil {
		o, _ := r.Engine.Observer(ctx, watcher)
		_, pods, _ := r.observe(o)
		watcher.EndRun()
		again := o.Settings.ResyncInterval()
		if err := r.announce(ctx, pods, ptr.Deref(behind.Swap(nil), nil)); err != nil && ctx.Err() == nil {
			// The kubelet gets to it by itself within two minutes, and the router warns until then.
			log.FromContext(ctx).V(1).Info("A routing pod cannot be told of its table", "cause", err.Error())
			again = retryPeriod
		}
		r.published.await(ctx, again)
	}
}

// announce patches a pod that is behind once more: its kubelet may have seen the last patch before the Secret.
func (r *router) announce(ctx context.Context, pods []corev1.Pod, behind []string) (failures error) {
	r.mu.Lock()
	digest := r.digest
	r.mu.Unlock()
	for i := range pods {
		live, value := &pods[i], digest
		if said := live.Annotations[workload.TableAnnotation]; said == digest && slices.Contains(behind, live.Name) {
			value += "-again"
		} else if strings.HasPrefix(said, digest) {
			continue
		}
		patched := live.DeepCopy()
		metav1.SetMetaDataAnnotation(&patched.ObjectMeta, workload.TableAnnotation, value)
		if err := r.Engine.Cluster.Write(ctx, plan.ChildChange{Key: plan.ChildKey{Kind: "Pod"}, Live: live, Patch: patched}); !apierrors.IsNotFound(err) {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

func (r *router) askPods(ctx context.Context, foundBehind func(pods []string)) {
	answers := map[types.UID]asked{}
	var relayedAt time.Time
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		o, _ := r.Engine.Observer(ctx, nil)
		_, pods, _ := r.observe(o)
		r.mu.Lock()
		digest := r.digest
		r.mu.Unlock()
		answers = askAll(ctx, pods, answers, digest)
		var behind []string
		for _, a := range answers {
			if a.behind > 0 {
				behind = append(behind, a.pod)
			}
		}
		if len(behind) > 0 {
			foundBehind(behind)
		}

		r.noteProxies(answers, o.Now)
		reports := summarize(answers)
		r.mu.Lock()
		last := r.reports
		if reports.TableFailure, reports.Guess = r.failure, r.guess; o.Now.Sub(relayedAt) < relayedPeriod {
			reports.Relayed = last.Relayed
		} else if !slices.Equal(reports.Relayed, last.Relayed) {
			relayedAt = o.Now
		}
		r.reports = reports
		r.mu.Unlock()
		if !reflect.DeepEqual(last, reports) {
			r.hub.Publish(wake.Routine, nil, networkrouter.AgentsTopic(r.key))
		}
	}, askPeriod)
}

func (r *router) noteProxies(answers map[types.UID]asked, now time.Time) {
	var reported []netip.Addr
	var answered bool
	for _, a := range answers {
		if a.silent == 0 {
			reported, answered = append(reported, a.report.Proxies...), true
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if last := r.proxies; answered && last != nil {
		if r.proxies = last.After(reported, now); !maps.EqualFunc(last, r.proxies, func(a, b agenttable.Sighting) bool { return a.First.Equal(b.First) }) {
			r.changed.wake(wake.Routine)
		}
	}
}

// askAll leaves out the pods of which the kubelet tells that something is wrong.
func askAll(ctx context.Context, pods []corev1.Pod, last map[types.UID]asked, digest string) map[types.UID]asked {
	pods = slices.DeleteFunc(pods, func(pod corev1.Pod) bool {
		agent := peerset.AgentStatus(&pod)
		return agent == nil || !agent.Ready || !peerset.IsReady(&pod) || plan.IsDeleting(&pod)
	})
	reports := make([]*table.Report, len(pods))
	var round sync.WaitGroup
	for i := range pods {
		round.Go(func() { reports[i] = ask(ctx, pods[i].Status.PodIP) })
	}
	round.Wait()
	answers := map[types.UID]asked{}
	for i, pod := range pods {
		a := last[pod.UID]
		a.pod = pod.Name
		answers[pod.UID] = a.after(reports[i], digest)
	}
	return answers
}

func ask(ctx context.Context, podIP string) *table.Report {
	address, err := netip.ParseAddr(podIP)
	if err != nil {
		return nil
	}
	// The URL is made of an address and constants.
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+netip.AddrPortFrom(address, table.Port).String()+table.ReportPath, nil)
	response, err := client.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	report := &table.Report{}
	if response.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(response.Body, maxReportSize)).Decode(report) != nil {
		return nil
	}
	return report
}
