package reverseproxy

import (
	"cmp"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
)

var Kind = plan.NewKind(plan.Descriptor[*v1alpha1.ReverseProxy]{
	Info:    plan.Info{OptionalResource: "reverseproxies", Marks: account.ProxyTokens, LimitOrphan: limitOrphanedToken},
	Observe: observeProxy,
	HasIDs:  func(proxy *v1alpha1.ReverseProxy) bool { return proxy.Status.TokenID != "" },
	Uses:    func(u *plan.Usage, proxy *v1alpha1.ReverseProxy) { u.AddAddresses(proxy.Spec.Domain) },
})

// observed is what one pass has read of a proxy's objects. One that does not exist is blank.
type observed struct {
	o     *plan.Observer
	proxy *v1alpha1.ReverseProxy

	workload           peerset.Observed
	service            *corev1.Service
	token, certificate *corev1.Secret
	// tokenIsLive says that its Secret was read from the API server. The cache may lag behind our own write, and lacks a Secret without our label.
	tokenIsLive bool
}

func observeProxy(o *plan.Observer, proxy *v1alpha1.ReverseProxy) plan.Steps {
	seen := &observed{o: o, proxy: proxy, workload: peerset.ObserveWorkload(o, names.ReverseProxy(proxy.Name)), service: &corev1.Service{}, certificate: &corev1.Secret{}}
	o.Get(names.ReverseProxyService(proxy.Name), seen.service)
	// These only take away, which must go on when the namespace's Secrets can no longer be read.
	if !plan.IsDeleting(proxy) && !o.Suspended {
		seen.readToken(o.Get)
		o.GetLive(proxy.Spec.TLSSecretRef.Name, seen.certificate)
	}
	return plan.Steps{Plan: seen.plan, Confirm: seen.confirm, BeforeWrite: seen.beforeWrite, AfterWrite: seen.afterWrite}
}

func (s *observed) plan(p *plan.Planner) { planProxy(p, s) }

func (s *observed) confirm() plan.Step {
	s.readToken(s.o.GetLive)
	s.tokenIsLive = s.o.Unknown == nil
	return s.plan
}

func (s *observed) readToken(get func(string, plan.Object) bool) {
	name := names.ReverseProxyToken(s.proxy.Name)
	if s.token = (&corev1.Secret{}); !get(name, s.token) {
		s.token.ObjectMeta = metav1.ObjectMeta{Namespace: s.proxy.Namespace, Name: name}
	}
}

func (s *observed) saving(id string, plain []byte) plan.ChildChange {
	return plan.ChildChange{Key: plan.ChildKey{Kind: plan.KindOf(s.token), Name: s.token.Name}, Live: s.token, Save: SecretWithToken(s.o.Settings, s.proxy, s.token, id, plain)}
}

// beforeWrite tries the Secret first. A quota or a terminating namespace would otherwise cost a token on every retry.
func (s *observed) beforeWrite(change account.Change, _ []account.Change) plan.Effects {
	if change.After == nil {
		return plan.Effects{}
	}
	trial := s.saving("trial", []byte("trial"))
	trial.DryRun = true
	return plan.Effects{Children: []plan.ChildChange{trial}}
}

// afterWrite puts a new token in the Secret. NetBird shows its plain text only once.
func (s *observed) afterWrite(change account.Change, outcome account.Outcome, err error) plan.Effects {
	if change.After == nil || err != nil {
		return plan.Effects{}
	}
	saving := s.saving(outcome.Row.Identity(), outcome.Secret)
	s.token = saving.Save.(*corev1.Secret)
	return plan.Effects{Children: []plan.ChildChange{saving}}
}

// limitOrphanedToken revokes one whose namespace has been limited in what it may name, since a token is good for any domain.
func limitOrphanedToken(o plan.Orphan) {
	if token, found := o.Planner.View.ProxyTokens().Get(o.ID); found && o.Planner.Allowed.Limits.LimitsAddresses() {
		if refusal := cmp.Or(o.Gone, o.Planner.Allowed.Limit(errors.New("a reverse proxy's token is good for any domain, and its namespace is limited"))); refusal != nil {
			o.Planner.Report(refusal)
			o.Planner.Write(account.Delete(token))
		}
	}
}
