package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// readOthers returns the cluster's versions of the input's other objects that may bear on access, and those objects.
func readOthers(ctx context.Context, cluster client.Reader, c comparison) (live, declared []manifests.Object, unreadable []input.NotJudged, _ error) {
	concerns := c.concerns()
	for _, object := range c.after.Others {
		if object.Followed || concerns[idOf(object)].why == "" && (!isBinding(object) || len(c.identitiesOf(c.after)) == 0) {
			continue
		}
		stored := &unstructured.Unstructured{}
		stored.SetAPIVersion(object.APIVersion)
		stored.SetKind(object.Kind)
		err := errNotInCluster
		if object.APIVersion != "" && object.Name != "" {
			err = cluster.Get(ctx, client.ObjectKey{Namespace: cmp.Or(object.Namespace, c.after.Namespace), Name: object.Name}, stored)
		}
		switch {
		case err == nil:
			version := object
			version.JSON, err = stored.MarshalJSON()
			live, declared = append(live, version), append(declared, object)
		case apierrors.IsNotFound(err), meta.IsNoMatchError(err):
			declared, err = append(declared, object), nil
		case apierrors.IsForbidden(err), errors.Is(err, errNotInCluster):
			if why := concerns[idOf(object)].why; why != "" || len(bindingsOf(side{Input: input.Input{Others: []manifests.Object{object}}}, c.identitiesOf(c.after))) > 0 {
				unreadable = append(unreadable, input.NotJudged{File: object.File, Line: object.Line(""), Object: object.String(), Reason: "no version of it that you may read is in the cluster to compare with"})
			}
			err = nil
		}
		if err != nil {
			return nil, nil, nil, fmt.Errorf("reading %s: %w", object, err)
		}
	}
	return live, declared, unreadable, nil
}

var errNotInCluster = errors.New("it is no object")
