package forwarder

import (
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const logInterval = 10 * time.Second

// throttledLog keeps a client that retries from flooding the log.
type throttledLog struct {
	log       *slog.Logger
	byMessage sync.Map
}

func newThrottledLog(log *slog.Logger) *throttledLog { return &throttledLog{log: log} }

func (t *throttledLog) warn(message string, cause error) {
	limit, _ := t.byMessage.LoadOrStore(message, &rate.Sometimes{Interval: logInterval})
	limit.(*rate.Sometimes).Do(func() { t.log.Warn(message, "cause", cause) })
}
