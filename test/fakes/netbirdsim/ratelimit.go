package netbirdsim

import "time"

// rateLimiter keeps a token bucket for each API token.
type rateLimiter struct {
	perMinute float64
	burst     float64
	buckets   map[string]bucket
}

type bucket struct {
	level    float64
	filledAt time.Time
}

func newRateLimiter(perMinute, burst int) *rateLimiter {
	return &rateLimiter{perMinute: float64(perMinute), burst: float64(burst), buckets: map[string]bucket{}}
}

func (l *rateLimiter) allow(key string, now time.Time) bool {
	if l.perMinute <= 0 {
		return true
	}
	level := l.burst
	if last, used := l.buckets[key]; used {
		level = min(l.burst, last.level+now.Sub(last.filledAt).Minutes()*l.perMinute)
	}
	if level < 1 {
		return false
	}
	l.buckets[key] = bucket{level: level - 1, filledAt: now}
	return true
}
