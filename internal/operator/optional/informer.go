package optional

import (
	"context"
	"errors"
	"reflect"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const (
	firstRecheck = time.Second
	maxRecheck   = 15 * time.Second
)

type InformerFunc = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

// Informers is the NewInformer of a cache that has the optional kinds among others.
func Informers(cluster dynamic.Interface, ingresses *Demand, next InformerFunc) InformerFunc {
	return func(from toolscache.ListerWatcher, blank runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		switch kind := reflect.TypeOf(blank).Elem().Name(); {
		case resourceOf(kind) != "":
			from = &source{from: toolscache.ToListerWatcherWithContext(from), kind: kind, crds: cluster}
		case gatewayResources[kind] != "":
			from = &source{from: toolscache.ToListerWatcherWithContext(from), kind: kind, needsRights: true}
		case kind == "Ingress":
			from = &source{from: toolscache.ToListerWatcherWithContext(from), kind: kind, demand: ingresses}
		case kind == "Role", kind == "RoleBinding", kind == "NetworkPolicy":
			// Only a ClusterProxy and a router with egresses have such children.
			from = &source{from: toolscache.ToListerWatcherWithContext(from), kind: kind}
		}
		return next(from, blank, resync, indexers)
	}
}

// IsFilled says whether an informer has the API server's objects, rather than none for lack of a CRD or a right.
// A store gets a list's objects and its version in one step, and the list that stands in has no version.
func IsFilled(informer toolscache.SharedIndexInformer) bool {
	return informer != nil && informer.GetStore().LastStoreSyncResourceVersion() != ""
}

// source lists nothing while its kind cannot be read. Its reflector makes one call at a time.
type source struct {
	from toolscache.ListerWatcherWithContext
	kind string
	// crds is nil for a built-in kind.
	crds dynamic.Interface
	// needsRights makes a refusal an error. Routes that only seemed to be gone would be unpublished.
	needsRights bool
	// demand is nil for a kind that is always wanted.
	demand *Demand

	filled bool
	// cause is the last that was logged.
	cause string
}

func isObstacle(err error) bool {
	return errors.Is(err, errNoCRD) || errors.Is(err, errOtherCRD) || apierrors.IsNotFound(err) || apierrors.IsForbidden(err)
}

// probe tries a watch, because an earlier release's role allows a list alone.
func (s *source) probe(ctx context.Context) error {
	if s.crds != nil {
		if err := checkCRD(ctx, s.crds, s.kind); err != nil {
			return err
		}
	}
	trial, err := s.from.WatchWithContext(ctx, metav1.ListOptions{ResourceVersion: "0"})
	if err == nil {
		trial.Stop()
	}
	return err
}

func (s *source) ListWithContext(ctx context.Context, options metav1.ListOptions) (list runtime.Object, err error) {
	if !s.demand.isMade() {
		return &metav1.List{}, nil
	}
	if !s.filled {
		err = s.probe(ctx)
	}
	if err == nil {
		list, err = s.from.ListWithContext(ctx, options)
	}
	switch {
	case err == nil:
		if s.cause != "" {
			log.FromContext(ctx).Info("A kind is now served", "kind", s.kind)
		}
		s.filled, s.cause = true, ""
		return list, nil
	case !isObstacle(err), (s.filled || s.needsRights) && apierrors.IsForbidden(err):
		// The objects that were last seen stay: a lost right must not look like their deletion.
		return nil, err
	default:
		s.filled = false
		s.report(ctx, err)
		return &metav1.List{}, nil
	}
}

// WatchWithContext waits for a kind that was not listed, and then has the reflector list it.
func (s *source) WatchWithContext(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	if s.filled {
		return s.from.WatchWithContext(ctx, options)
	}
	if s.demand != nil && s.cause == "" {
		select {
		case <-s.demand.made:
			return nil, apierrors.NewResourceExpired(s.kind + " is now wanted")
		case <-ctx.Done():
			return watch.NewEmptyWatch(), nil
		}
	}
	for failures := 1; ; failures++ {
		select {
		case <-time.After(problem.Backoff(failures, firstRecheck, maxRecheck)):
		case <-ctx.Done():
			return watch.NewEmptyWatch(), nil
		}
		if err := s.probe(ctx); err == nil {
			return nil, apierrors.NewResourceExpired(s.kind + " can now be listed")
		} else if isObstacle(err) {
			s.report(ctx, err)
		}
	}
}

func (s *source) report(ctx context.Context, obstacle error) {
	if cause := obstacle.Error(); cause != s.cause {
		s.cause = cause
		log.FromContext(ctx).Info("The operator does not serve a kind until it has its CRD and the rights to it", "kind", s.kind, "cause", cause)
	}
}

// IsWatchListSemanticsUnSupported makes the reflector begin with a list.
func (*source) IsWatchListSemanticsUnSupported() bool { return true }

func (s *source) List(options metav1.ListOptions) (runtime.Object, error) {
	return s.ListWithContext(context.Background(), options)
}

func (s *source) Watch(options metav1.ListOptions) (watch.Interface, error) {
	return s.WatchWithContext(context.Background(), options)
}
