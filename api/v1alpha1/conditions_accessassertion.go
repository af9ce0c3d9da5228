package v1alpha1

// Reasons of an AccessAssertion.
const (
	// ReasonHolds means that each expectation is true of NetBird's policies as they were last listed.
	ReasonHolds = "Holds"
	// ReasonAssertionBroken means that a group is let in against the assertion, or is kept out against it.
	ReasonAssertionBroken = "AssertionBroken"
	// ReasonNotJudged means that it is not known whether the assertion holds: NetBird cannot be read, or the target is not routed.
	ReasonNotJudged = "NotJudged"
)
