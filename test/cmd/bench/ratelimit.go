package main

import (
	"fmt"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

const (
	queueWindow = 6 * time.Second
	// burstSlack is the part of the burst that the operator may keep back for revocations and polls.
	burstSlack = netbird.DefaultRateBurst / 10
)

var (
	cloudLimit     = netbirdserver.Options{RateRPM: 120, RateBurst: 1200}
	cloudLimitNote = fmt.Sprintf("The server allows %d requests a minute with a burst of %d, and the operator has its default limiter.",
		cloudLimit.RateRPM, cloudLimit.RateBurst)
)

// requestsIn is how many the default limiter allows in that time, once its burst is spent.
func requestsIn(length time.Duration) int {
	return int(length * netbird.DefaultRateLimit / time.Minute)
}

// isRateLimited says that the burst was spent by then, and that writes went on in the window before at no more than
// the limiter's rate. It goes by the requests alone, so it holds however the operator waits.
func isRateLimited(requests faultproxy.Requests, at time.Time) bool {
	// The window can catch a request at each of its ends.
	const edges = 2
	writes := len(between(requests, at.Add(-queueWindow), at).Writes())
	return len(between(requests, time.Time{}, at)) >= netbird.DefaultRateBurst-burstSlack && writes > 0 && writes <= requestsIn(queueWindow)+edges
}

func between(requests faultproxy.Requests, from, until time.Time) (within faultproxy.Requests) {
	for _, request := range requests {
		if !request.Time.Before(from) && request.Time.Before(until) {
			within = append(within, request)
		}
	}
	return within
}
