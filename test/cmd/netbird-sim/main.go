// Command netbird-sim serves a simulated NetBird account until it is stopped. It writes an admin
// token to DIR/token, then its address to DIR/url, and logs each request to DIR/access.log.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/netbird-operator/netbird-operator/test/fakes/netbirdsim"
)

func main() {
	var options netbirdsim.Options
	listen := flag.String("listen", "127.0.0.1:0", "address to serve on; port 0 picks a free one")
	dir := flag.String("data", "", "directory for the files token, url and access.log (required)")
	flag.IntVar(&options.RateRPM, "rate-rpm", 0, "requests a minute for each token; 0 is no limit")
	flag.IntVar(&options.RateBurst, "rate-burst", netbirdsim.DefaultRateBurst, "burst of the rate limit")
	flag.DurationVar(&options.EphemeralLifetime, "ephemeral-lifetime", netbirdsim.DefaultEphemeralLifetime,
		"how long an ephemeral peer may be offline")
	flag.Parse()

	fmt.Fprintln(os.Stderr, "netbird-sim:", serve(*listen, *dir, options))
	os.Exit(1)
}

// serve returns only on failure. Nothing is buffered, so a signal may simply end the process.
func serve(address, dir string, options netbirdsim.Options) error {
	if dir == "" {
		return errors.New("-data is required")
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(dir, "access.log"))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}

	simulator := netbirdsim.New(options)
	if err := publish(filepath.Join(dir, "token"), simulator.Token()); err != nil {
		return err
	}
	if err := publish(filepath.Join(dir, "url"), "http://"+listener.Addr().String()); err != nil {
		return err
	}
	server := http.Server{Handler: withAccessLog(simulator, log), ReadHeaderTimeout: time.Minute}
	return server.Serve(listener)
}

// publish writes by renaming, so that whoever polls for the file never reads a part of it.
func publish(path, content string) error {
	if err := os.WriteFile(path+".partial", []byte(content), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".partial", path)
}
