package router

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"time"

	"github.com/ti-mo/conntrack"
	"golang.org/x/sys/unix"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

const (
	// The file is polled: the kubelet swaps a symlink, which file watches are easy to get wrong on.
	enforcePeriod = 100 * time.Millisecond
	retryPeriod   = time.Second
)

// enforcer keeps the kernel in step with the table. One goroutine runs it.
type enforcer struct {
	*agent
	domains table.Domains
	// file is the table's as it was last read, and encoded its content until that is in force and saved.
	file    fs.FileInfo
	encoded []byte
	// digest is empty if the file could not be read.
	digest string
	search search
	losses table.Losses
	filter *table.Filter

	learnt, filterDue bool
	deadline, retryAt time.Time
}

func (a *agent) enforce(ctx context.Context, domains table.Domains, answers <-chan dnsAnswer) {
	e := &enforcer{agent: a, domains: domains, filterDue: true}
	e.search.begin(time.Now())
	ticker := time.NewTicker(enforcePeriod)
	defer ticker.Stop()
	for e.step(time.Now()); ; {
		select {
		case answer := <-answers:
			// The connection is a moment behind its answer, and the log needs its resource.
			if e.domains.Learn(answer.name, answer.addresses) {
				e.learnt = true
				e.rules.Store(e.rules.Load().With(e.domains))
			}
		case <-ticker.C:
			e.step(time.Now())
		case <-ctx.Done():
			return
		}
	}
}

func (e *enforcer) step(now time.Time) {
	if err := e.readTable(now); err != nil {
		e.digest = ""
		e.Log.Error("The table cannot be read, so the last one stays", "error", err)
	}
	if !e.deadline.IsZero() && !now.Before(e.deadline) {
		e.filterDue = true
		e.search.begin(now)
	}
	e.deadline = e.rules.Load().NextDeadline(now)
	if len(e.losses) > 0 && !now.Before(e.losses[0].Until) {
		e.losses, e.filterDue = e.losses.At(now), true
	}
	if now.Before(e.retryAt) {
		return
	}
	if err := errors.Join(e.installFilter(now), e.endConnections(now)); err != nil {
		e.retryAt = now.Add(retryPeriod)
		e.inForce.Store(new(""))
		e.Log.Error("The table cannot be put in force, and will be tried again", "error", err)
		return
	}
	// Until the log listens, a connection would get no line for its start.
	if !e.rules.Load().Log || e.logging.Load() {
		e.inForce.Store(new(e.digest))
	}
	if err := e.save(); err != nil {
		e.Log.Error("The state cannot be saved, so a restart would forget it", "error", err)
	}
}

// readTable takes a file that has changed. One that is gone leaves the last table in force.
func (e *enforcer) readTable(now time.Time) error {
	file, err := os.Stat(e.TableFile)
	if err != nil || e.file != nil && os.SameFile(file, e.file) && file.ModTime().Equal(e.file.ModTime()) {
		return nil
	}
	encoded, err := os.ReadFile(e.TableFile)
	if err != nil {
		return err
	}
	e.file = file
	next, err := table.Decode(encoded)
	if err != nil {
		return err
	}
	last := e.rules.Load()
	// What has been counted so far is the last table's.
	e.monitor.count(last, now)
	e.search.tableChanged(last, next, now)
	e.domains, e.encoded, e.digest, e.filterDue = e.domains.After(next), encoded, table.Digest(encoded), true
	e.rules.Store(table.NewRules(next, e.domains))
	e.losses = e.losses.After(last, e.rules.Load(), now)
	e.monitor.keep(next.Resources)
	return nil
}

func (e *enforcer) installFilter(now time.Time) error {
	if !e.filterDue && !e.learnt {
		return nil
	}
	if filter := e.rules.Load().Filter(now, e.losses); !reflect.DeepEqual(e.filter, &filter) {
		if err := installFilter(filter, e.Device); err != nil {
			return fmt.Errorf("installing the filter: %w", err)
		}
		e.filter = &filter
	}
	e.filterDue = false
	return nil
}

func (e *enforcer) endConnections(now time.Time) error {
	if !e.search.isDue(now) {
		return nil
	}
	entries, err := conntrack.Dial(nil)
	if err != nil {
		return fmt.Errorf("ending connections: %w", err)
	}
	defer entries.Close()
	var failure error
	judge, done := e.search.round(e.rules.Load(), now)
	err = e.tunnel.eachOpen(false, func(c connection, entry *conntrack.Flow) {
		if cause := judge(c.tuple); cause != "" {
			if err := e.end(entries, c, entry, cause); err != nil && !errors.Is(err, unix.ENOENT) {
				failure = fmt.Errorf("ending a connection: %w", err)
			}
		}
	})
	if err = errors.Join(err, failure); err != nil {
		return err
	}
	if done(); e.search.dueAt.IsZero() {
		debug.FreeOSMemory()
	}
	return nil
}

// end forgets a flow that is not TCP, so that its next packet is judged anew.
func (e *enforcer) end(entries *conntrack.Conn, c connection, entry *conntrack.Flow, cause table.Cause) error {
	e.connections.ended(c, cause, time.Now())
	key, change := keyOf(entry), entries.Delete
	if c.protocol == table.TCP {
		key.Mark, change = endedMark, entries.Update
	}
	if err := change(key); err != nil {
		return err
	}
	if e.monitor.countEnded(cause); c.protocol == table.TCP {
		e.resets.add(pendingReset{connection: c})
	}
	return nil
}

func (e *enforcer) save() (err error) {
	if e.learnt || e.encoded != nil {
		e.learnt, err = false, saveDomains(e.StateDir, e.domains)
	}
	if e.encoded != nil {
		e.encoded, err = nil, errors.Join(err, replaceFile(filepath.Join(e.StateDir, table.Key), e.encoded))
		debug.FreeOSMemory()
	}
	return err
}
