package agents

import (
	"bytes"
	"context"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/agenttable"
	"github.com/netbird-operator/netbird-operator/internal/plan/clusterrange"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const (
	// settleFor lets the writes of one edit, and the listings of one poll, become one table.
	settleFor = 150 * time.Millisecond
	// A first sync adds to the table twice a second for a long time. Only so many of those tables are written.
	addingPeriod, addingBurst = 5 * time.Second, 5
	retryPeriod               = time.Second
	// listingPeriod is how often a listing is looked for that may change no row.
	listingPeriod = 5 * time.Second
)

// publisher keeps one router's Secret.
type publisher struct {
	*router
	watcher *wake.Watcher
	adding  *rate.Limiter
	// written is the Secret as it was last saved, for as long as the cache is behind that.
	written *corev1.Secret

	ranges       []clusterrange.Range
	rangesReadAt time.Time
	rangesErr    error
}

func (r *router) publishTables(ctx context.Context) {
	p := &publisher{router: r, watcher: r.hub.NewWatcher(r.changed.wake), adding: rate.NewLimiter(rate.Every(addingPeriod), addingBurst)}
	defer p.watcher.Close()
	for failures := 0; ctx.Err() == nil; {
		again, err := p.publish(ctx)
		p.watcher.EndRun()
		if failures++; err == nil {
			failures = 0
		} else if again = problem.Backoff(failures, settleFor, r.Engine.Settings.SyncInterval); failures == failuresToWarn && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "The agents cannot be given their table")
		}
		if failures >= failuresToWarn {
			p.note(func() { r.failure = err.Error() })
		}
		r.changed.await(ctx, again)
		newSignal().await(ctx, settleFor)
		r.changed.await(ctx, 0)
	}
}

func (p *publisher) note(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := [...]string{p.digest, p.failure, p.guess}
	if change(); before != [...]string{p.digest, p.failure, p.guess} {
		p.published.wake(wake.Routine)
	}
}

// publish returns how soon to look again if nothing changes.
func (p *publisher) publish(ctx context.Context) (again time.Duration, _ error) {
	o, failure := p.Engine.Observer(ctx, p.watcher)
	again = o.Settings.ResyncInterval()
	object, pods, hasAgent := p.observe(o)
	live := p.secret(o)
	switch {
	case failure() != nil || !plan.Exists(object) || plan.IsDeleting(object) && !plan.Exists(live):
		// A namespace that cannot be read has been logged.
		return o.Settings.SyncInterval, nil
	case !hasAgent && plan.Exists(live) && plan.IsChildOf(live, object):
		return again, p.Engine.Cluster.Write(ctx, plan.ChildChange{Key: plan.ChildKey{Kind: "Secret"}, Live: live})
	case !hasAgent:
		return again, nil
	}
	last := tableIn(live)
	next, listedAt := p.build(ctx, o, object, p.sightings(last, o.Now))
	if err := failure(); err != nil || next == nil {
		// The agents keep the last table, and the router says what NetBird does not answer.
		return again, err
	}
	var guess string
	if agenttable.HasExit(next) {
		again = o.Settings.SyncInterval
		p.readRanges(o)
		next.Cluster, guess = agenttable.ClusterOf(o.Cluster, p.ranges, p.rangesErr, pods)
	}
	if next.Follow(last, listedAt, o.Now); next.AwaitsListing() {
		again = min(listingPeriod, o.Settings.SyncInterval)
	}
	encoded, tooLarge := agenttable.Encode(next, corev1.MaxSecretSize)
	if encoded == nil {
		return again, tooLarge
	}
	if !bytes.Equal(live.Data[table.Key], encoded) || !metav1.IsControlledBy(live, object) {
		if plan.Exists(live) && p.canWait(last, next) {
			return retryPeriod, nil
		}
		if err := p.save(ctx, object, live, encoded); err != nil {
			return again, err
		}
	}
	p.note(func() {
		if p.digest, p.failure, p.guess = table.Digest(encoded), "", guess; tooLarge != nil {
			p.failure = tooLarge.Error()
		}
	})
	return again, nil
}

// tableIn returns an empty table for one that cannot be read, which the next then replaces.
func tableIn(secret *corev1.Secret) *table.Table {
	if last, err := table.Decode(secret.Data[table.Key]); err == nil {
		return last
	}
	return &table.Table{}
}

// canWait spares writes while many resources come at once.
func (p *publisher) canWait(last, next *table.Table) bool {
	return last.OnlyAdds(next) && last.AwaitsListing() == next.AwaitsListing() && !p.adding.Allow()
}

func (p *publisher) secret(o *plan.Observer) *corev1.Secret {
	cached := &corev1.Secret{}
	o.Cluster.Get(types.NamespacedName{Namespace: p.key.Namespace, Name: names.RouterTable(p.key.Name)}, cached)
	if p.written != nil {
		if order, err := resourceversion.CompareResourceVersion(cached.ResourceVersion, p.written.ResourceVersion); err == nil && order < 0 {
			return p.written
		}
	}
	p.written = nil
	return cached
}

// sightings begins with those of the table that an earlier leader wrote.
func (p *publisher) sightings(last *table.Table, now time.Time) agenttable.Sightings {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.proxies == nil {
		p.proxies = agenttable.SightingsIn(last, now)
	}
	return p.proxies
}

// build lists what it lacks, but makes do with the rows as last seen where it has any: a revocation does not wait for a listing.
func (p *publisher) build(ctx context.Context, o *plan.Observer, object *v1alpha1.NetworkRouter, proxies agenttable.Sightings) (built *table.Table, listedAt time.Time) {
	var awaited time.Time
	session := p.Engine.Account.Open(p.watcher)
	for {
		session.Read(func(view *account.Snapshot) {
			o.Account = view
			if built, listedAt = agenttable.Build(o.Input, object); built != nil && agenttable.HasExit(built) {
				awaited = agenttable.AddProxies(built, view, proxies)
			}
		})
		if built != nil || !session.Load(ctx, o.Account) {
			break
		}
	}
	if !awaited.IsZero() && session.AwaitListing(account.Peers, awaited) {
		p.changed.wake(wake.Routine)
	}
	if built != nil && built.Log && len(built.Peers) > 0 && session.ReadAt(account.Users).IsZero() {
		session.ReadEarly(account.Users, time.Time{})
	}
	return built, listedAt
}

// readRanges keeps the last ones if it fails.
func (p *publisher) readRanges(o *plan.Observer) {
	if o.Now.Sub(p.rangesReadAt) < o.Settings.SyncInterval {
		return
	}
	if ranges, err := clusterrange.Read(o.Reader); err == nil || len(p.ranges) == 0 || p.rangesErr != nil {
		p.ranges, p.rangesErr = ranges, err
	}
	p.rangesReadAt = o.Now
}

// save fails if someone else's Secret has the name.
func (p *publisher) save(ctx context.Context, object *v1alpha1.NetworkRouter, live *corev1.Secret, encoded []byte) error {
	if err := plan.CheckChild(live, object); err != nil {
		return err
	}
	next := p.Engine.Settings.ChildSecret(live, object)
	next.Namespace, next.Name, next.Data = p.key.Namespace, names.RouterTable(p.key.Name), map[string][]byte{table.Key: encoded}
	err := p.Engine.Cluster.Write(ctx, plan.ChildChange{Live: live, Save: next})
	if p.written = nil; err == nil {
		p.written = next
	}
	return err
}
