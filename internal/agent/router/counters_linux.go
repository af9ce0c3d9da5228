package router

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/google/nftables"
)

// maxCounted bounds the destinations of one counter. Those of an exit node have no other bound.
const maxCounted = 8192

func counterSet(kind counter, f family) *nftables.Set {
	name := [counterKinds]string{"connections", "sent", "received"}[kind]
	return &nftables.Set{Table: hooksTable, Name: name + "-v" + f.suffix, KeyType: f.keyType, Dynamic: true, Size: maxCounted}
}

// counters reads what the kernel has counted for each destination, so that the agent does nothing for a packet or a connection.
type counters struct {
	last     [counterKinds]map[netip.Addr]uint64
	attempts uint64
}

// read visits what has been added since the last time. With prune, it frees the places of the destinations that have had nothing.
func (c *counters) read(kind counter, prune bool, visit func(address netip.Addr, added uint64)) error {
	connection, next := connect(), map[netip.Addr]uint64{}
	var failures error
	for _, f := range families {
		set := counterSet(kind, f)
		elements, err := connection.GetSetElements(set)
		if err != nil {
			return fmt.Errorf("reading the counters %s: %w", set.Name, err)
		}
		var idle []nftables.SetElement
		for _, element := range elements {
			address, _ := netip.AddrFromSlice(element.Key)
			total := element.Counter.Bytes
			if kind == connectionsCounter {
				total = element.Counter.Packets
			}
			if _, repeated := next[address]; repeated {
				// A set that grows while it is listed can show an element twice.
				continue
			}
			if next[address] = total; total > c.last[kind][address] {
				visit(address, total-c.last[kind][address])
			} else if prune && len(elements) > maxCounted/2 {
				idle = append(idle, nftables.SetElement{Key: element.Key})
				delete(next, address)
			}
		}
		for some := range slices.Chunk(idle, 1024) {
			failures = errors.Join(failures, connection.SetDeleteElements(set, some))
		}
	}
	c.last[kind] = next
	return errors.Join(failures, connection.Flush())
}

// hasNewAttempts says whether a TCP connection has been opened since the last time.
func (c *counters) hasNewAttempts() (bool, error) {
	object, err := connect().GetObject(&nftables.CounterObj{Table: hooksTable, Name: attemptsCounter})
	found, isCounter := object.(*nftables.CounterObj)
	if !isCounter {
		return false, fmt.Errorf("reading the counter of attempts: %w", err)
	}
	grown := found.Packets != c.attempts
	c.attempts = found.Packets
	return grown, nil
}
