package cluster

import (
	"context"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// AwaitCRDs returns once every CRD has its names and is established. Unlike kubectl wait, it does
// not fail on one that has no conditions yet.
func (c *Cluster) AwaitCRDs(ctx context.Context) error {
	isPending := func(crd apiextensionsv1.CustomResourceDefinition) bool {
		return !apihelpers.IsCRDConditionTrue(&crd, apiextensionsv1.NamesAccepted) || !apihelpers.IsCRDConditionTrue(&crd, apiextensionsv1.Established)
	}
	return waitFor(ctx, "every CRD to have its names and be established", func(ctx context.Context) (bool, error) {
		var crds apiextensionsv1.CustomResourceDefinitionList
		err := c.Client.List(ctx, &crds)
		return !slices.ContainsFunc(crds.Items, isPending), err
	})
}
