package apiproxy

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
)

const (
	askPeriod  = time.Second
	askTimeout = 10 * time.Second
)

// Follow keeps the callers as a Secret says, until ctx ends. Without a Secret that can be read, nobody is known.
func (c *Callers) Follow(ctx context.Context, secrets corev1client.SecretInterface, name string, log *slog.Logger) {
	// RBAC allows a list or a watch of one name only with this selector.
	selector := fields.OneTermEqualSelector(metav1.ObjectNameField, name).String()
	update := func(object any) {
		directory, err := identity.Decode(object.(*corev1.Secret).Data)
		if err != nil {
			log.Error("The identities cannot be read, so everybody is refused", "secret", name, "error", err)
		}
		c.Update(directory)
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &corev1.Secret{},
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				options.FieldSelector = selector
				return secrets.List(ctx, options)
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				options.FieldSelector = selector
				return secrets.Watch(ctx, options)
			},
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc: update, UpdateFunc: func(_, object any) { update(object) }, DeleteFunc: func(any) { c.Update(identity.Directory{}) },
		},
	})
	informer.RunWithContext(ctx)
}

// Ask tells the operator of unknown addresses, until ctx ends. One write stands for all that came since the last.
func (c *Callers) Ask(ctx context.Context, secrets corev1client.SecretInterface, name string, log *slog.Logger) {
	for {
		select {
		case <-c.asks:
		case <-ctx.Done():
			return
		}
		patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, identity.RequestAnnotation, time.Now().UTC().Format(time.RFC3339Nano))
		bounded, cancel := context.WithTimeout(ctx, askTimeout)
		_, err := secrets.Patch(bounded, name, types.MergePatchType, patch, metav1.PatchOptions{})
		cancel()
		if err != nil && ctx.Err() == nil {
			log.Error("The operator cannot be told of an unknown address, so a new peer waits for its next poll", "secret", name, "error", err)
		}
		select {
		case <-time.After(askPeriod):
		case <-ctx.Done():
		}
	}
}
