package drill

import (
	"errors"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
)

// Add creates a NetBird object as a person would.
func Add[T any](d *Drill, collection nb.Collection[T], object T) T {
	GinkgoHelper()
	return must(collection.Create(d.Ctx, object))
}

// Edit changes a NetBird object as a person would.
func Edit[T any](d *Drill, collection nb.Collection[T], id string, change func(*T)) {
	GinkgoHelper()
	Expect(collection.Edit(d.Ctx, id, change)).Error().NotTo(HaveOccurred())
}

// ForceDeleteGroup first does what NetBird demands: it takes the group out of keys and resources, and
// deletes the policies and router entries that use it.
func (d *Drill) ForceDeleteGroup(id string) error {
	GinkgoHelper()
	account, errs := d.Account(), []error{}
	others := func(ids nb.IDs) nb.IDs { return slices.DeleteFunc(ids, func(other string) bool { return other == id }) }
	for _, key := range account.SetupKeys {
		if slices.Contains(key.AutoGroups, id) {
			_, err := d.NetBird.SetupKeys().Edit(d.Ctx, key.ID, func(k *nb.SetupKey) { k.AutoGroups = others(k.AutoGroups) })
			errs = append(errs, err)
		}
	}
	for _, resource := range account.Resources {
		if slices.Contains(resource.Groups, id) {
			_, err := d.NetBird.Resources(resource.NetworkID).Edit(d.Ctx, resource.ID, func(r *nb.Resource) { r.Groups = others(r.Groups) })
			errs = append(errs, err)
		}
	}
	for _, router := range account.Routers {
		if slices.Contains(router.PeerGroups, id) {
			errs = append(errs, d.NetBird.Routers(router.NetworkID).Delete(d.Ctx, router.ID))
		}
	}
	for _, policy := range account.Policies {
		if rule := policy.Rules[0]; slices.Contains(rule.Sources, id) || slices.Contains(rule.Destinations, id) {
			errs = append(errs, d.NetBird.Policies().Delete(d.Ctx, policy.ID))
		}
	}
	return errors.Join(append(errs, d.NetBird.Groups().Delete(d.Ctx, id))...)
}
