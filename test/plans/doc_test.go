// Package plans_test runs the operator's loop on a cluster and an account in memory, for every kind.
package plans_test
