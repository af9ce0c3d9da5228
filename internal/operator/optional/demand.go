package optional

import (
	"sync"
	"time"
)

// Demand keeps a kind from being listed and watched until something needs it. The zero value is not usable.
type Demand struct {
	once    sync.Once
	made    chan struct{}
	firstAt time.Time
}

func NewDemand() *Demand { return &Demand{made: make(chan struct{})} }

// Make returns when it was first called.
func (d *Demand) Make() time.Time {
	d.once.Do(func() {
		d.firstAt = time.Now()
		close(d.made)
	})
	return d.firstAt
}

// isMade is true for nil, which is the demand of a kind that is always watched.
func (d *Demand) isMade() bool {
	if d == nil {
		return true
	}
	select {
	case <-d.made:
		return true
	default:
		return false
	}
}
