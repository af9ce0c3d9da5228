package plan

import (
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Reader makes the reads that can fail. An error means that the answer is unknown.
type Reader interface {
	GetCached(key types.NamespacedName, into Object) (found bool, err error)
	ListCached(blank Object, namespace string) ([]Object, error)
	// GetLive and ListLive ask the API server. A PartialObjectMetadata with a kind lists only metadata.
	GetLive(key types.NamespacedName, into Object) (found bool, err error)
	ListLive(blank Object, namespace string, options metav1.ListOptions, visit func(Object)) error
	// Serves is false for a kind that reads as empty in a namespace because it has not been listed. Ask before reading, since it may fill at any time.
	Serves(blank Object, namespace string) bool
	// Watch has the object planned again when something changes that is neither in Kubernetes nor in NetBird.
	Watch(wake.Topic)
}

// Observer reads what a kind needs once in a pass. What it cannot read is left blank: the plan then reports that,
// does not write that object, and only revokes.
type Observer struct {
	// Input has no account.
	Input
	Reader Reader
	Object Object
	// Unknown is why some reads had no answer.
	Unknown error
}

// Get reads an object of the same namespace from the cache.
func (o *Observer) Get(name string, into Object) (found bool) {
	return o.read(o.Reader.GetCached, name, into)
}

// GetLive reads an object of the same namespace from the API server.
func (o *Observer) GetLive(name string, into Object) (found bool) {
	return o.read(o.Reader.GetLive, name, into)
}

// GetChild reads the object with a child's name.
func (o *Observer) GetChild(name string, into Object) {
	// The cache lacks a Deployment that is still to be taken over. And a child that was only just
	// applied would outlive a finalizer that trusted the cache.
	if _, cachedInFull := into.(v1alpha1.Object); !o.Get(name, into) && (!cachedInFull || IsDeleting(o.Object)) {
		o.GetLive(name, into)
	}
}

func (o *Observer) read(get func(types.NamespacedName, Object) (bool, error), name string, into Object) bool {
	key := ChildKey{Kind: KindOf(into), Name: name}
	if o.ChildErrors[key] != nil {
		return false
	}
	found, err := get(types.NamespacedName{Namespace: o.Object.GetNamespace(), Name: name}, into)
	if err != nil {
		o.ChildErrors[key] = err
		o.Fail(err)
	}
	return found
}

func (o *Observer) Fail(err error) { o.Unknown = errors.Join(o.Unknown, err) }

// WithName gives a blank object a name.
func WithName[T Object](blank T, name string) T {
	blank.SetName(name)
	return blank
}
