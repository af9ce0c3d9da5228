package main

import (
	"context"
	"fmt"
	"log"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

const targetPeers = 10_000

func runPeers(ctx context.Context, o options) (table, error) {
	log.Print("peers: starting a cluster")
	return comparePeaks(ctx, o, fmt.Sprintf("%d foreign peers", o.peers), o.peers >= targetPeers, targetPeers, func(e *environment) error { return e.enrolLaptops(ctx, o.peers) })
}

// comparePeaks compares two processes that do the same work, before and after something is added.
func comparePeaks(ctx context.Context, o options, added string, judged bool, targetCount int, add func(*environment) error) (table, error) {
	var without, with mebibytes
	err := withEnvironment(ctx, o, netbirdserver.Options{}, func(e *environment) (err error) {
		e.operator.Options.SyncInterval = o.shortInterval
		if err := e.operator.Start(ctx); err != nil {
			return err
		}
		if err := e.applyAndAwait(ctx, smallSize); err != nil {
			return err
		}
		if without, err = e.peakOverPolls(ctx); err != nil {
			return err
		}
		log.Printf("adding %s", added)
		if err := add(e); err != nil {
			return err
		}
		with, err = e.peakOverPolls(ctx)
		return err
	})
	return table{
		header: []string{fmt.Sprintf("%s, at %s", added, smallSize), "Measured", "Target"},
		rows: [][]string{
			{"Peak memory without them", without.String(), ""},
			{"Peak memory with them", with.String(), ""},
			{"Added", cell(verdictOf(with-without <= 30).when(judged), "%s", with-without), fmt.Sprintf("30 MiB for %d", targetCount)},
		},
		notes: []string{fmt.Sprintf("Each peak is that of a new process, over its start and %d polls %s apart.", restPolls, o.shortInterval)},
	}, err
}

func (e *environment) peakOverPolls(ctx context.Context) (mebibytes, error) {
	if err := e.restart(ctx, smallSize.services); err != nil {
		return 0, err
	}
	if err := e.awaitPolls(ctx, restPolls); err != nil {
		return 0, err
	}
	return peakMemory(e.operator.PID())
}

// enrolLaptops puts the peers in a group besides All, since the listing of groups names every member.
func (e *environment) enrolLaptops(ctx context.Context, count int) error {
	group, err := e.netbird.Groups().Create(ctx, netbirdserver.Group{Name: "laptops"})
	if err != nil {
		return err
	}
	key, err := e.netbird.SetupKeys().Create(ctx, netbirdserver.SetupKey{
		Name: "laptops", Type: netbirdserver.KeyReusable, AutoGroups: netbirdserver.IDs{group.ID},
	})
	if err != nil {
		return err
	}
	return inParallel(ctx, count, func(i int) error {
		_, err := e.netbird.Enroll(ctx, key.Key, fmt.Sprintf("laptop-%d", i))
		return err
	})
}
