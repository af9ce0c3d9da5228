package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const connectors = 8

// load prints bytes or connections a second.
func load(kind, address, length string) error {
	duration, err := time.ParseDuration(length)
	if err != nil {
		return err
	}
	var done atomic.Int64
	var workers errgroup.Group
	start := time.Now()
	if kind == "stream" {
		workers.Go(func() error { return stream(address, duration, &done) })
	}
	for i := 0; kind == "connect" && i < connectors; i++ {
		workers.Go(func() error { return connect(address, start.Add(duration), &done) })
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	_, err = fmt.Println(float64(done.Load()) / duration.Seconds())
	return err
}

// dial returns a connection that ends with a reset, which frees its port at once.
func dial(address string, end time.Time) (net.Conn, error) {
	connection, err := (&net.Dialer{Deadline: end}).Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	return connection, errors.Join(connection.SetDeadline(end), connection.(*net.TCPConn).SetLinger(0))
}

// stream does not count the time to connect: the last stream can have left the queues so full that a SYN is lost.
func stream(address string, duration time.Duration, done *atomic.Int64) error {
	connection, err := dial(address, time.Now().Add(10*time.Second))
	if err != nil {
		return err
	}
	defer connection.Close()
	end := time.Now().Add(duration)
	if err := connection.SetDeadline(end); err != nil {
		return err
	}
	go func() {
		for block, err := make([]byte, 64<<10), error(nil); err == nil; {
			_, err = connection.Write(block)
		}
	}()
	echoed, err := io.Copy(io.Discard, connection)
	done.Add(echoed)
	return unlessOver(err, end)
}

func connect(address string, end time.Time, done *atomic.Int64) error {
	for message := make([]byte, 1); ; done.Add(1) {
		connection, err := dial(address, end)
		if err == nil {
			if _, err = connection.Write(message); err == nil {
				_, err = connection.Read(message)
			}
			err = errors.Join(err, connection.Close())
		}
		if err != nil {
			return unlessOver(err, end)
		}
	}
}

func unlessOver(err error, end time.Time) error {
	if time.Now().Before(end) {
		return err
	}
	return nil
}
