package apiproxy

import (
	"context"
	"log/slog"
	"net"
	"sync/atomic"
	"syscall"
	"time"
)

const devicePollPeriod = 250 * time.Millisecond

// Tunnel listens on one network device. Checking the source would not do: a pod can take a laptop's address.
type Tunnel struct {
	// Address is a port with no host, for both families.
	Device, Address string
	Log             *slog.Logger

	// index is that of the device that is listened on, or 0.
	index atomic.Int64
}

func (t *Tunnel) IsListening() bool {
	index := t.index.Load()
	return index != 0 && index == t.deviceIndex()
}

// deviceIndex is 0 while there is no such device.
func (t *Tunnel) deviceIndex() int64 {
	device, err := net.InterfaceByName(t.Device)
	if err != nil || device.Flags&net.FlagUp == 0 {
		return 0
	}
	return int64(device.Index)
}

// Run calls serve with each listener, until ctx ends. A client that restarts makes a new device of
// the same name, and a socket that is bound to the old one stays open and hears nothing.
func (t *Tunnel) Run(ctx context.Context, serve func(net.Listener) error) {
	var lastFailure string
	for ; ctx.Err() == nil; pause(ctx) {
		index := t.deviceIndex()
		if index == 0 {
			continue
		}
		config := net.ListenConfig{Control: func(_, _ string, socket syscall.RawConn) error { return bindToDevice(socket, t.Device) }}
		listener, err := config.Listen(ctx, "tcp", t.Address)
		if err == nil {
			lastFailure = ""
			t.serveWhileCurrent(ctx, index, listener, serve)
		} else if err.Error() != lastFailure {
			lastFailure = err.Error()
			t.Log.Error("Cannot listen on the tunnel", "device", t.Device, "error", err)
		}
	}
}

func (t *Tunnel) serveWhileCurrent(ctx context.Context, index int64, listener net.Listener, serve func(net.Listener) error) {
	t.Log.Info("Listening on the tunnel", "device", t.Device, "index", index)
	t.index.Store(index)
	serving, stop := context.WithCancelCause(ctx)
	go func() { stop(serve(listener)) }()
	for serving.Err() == nil && t.IsListening() {
		pause(serving)
	}
	t.index.Store(0)
	t.Log.Info("No longer listening on the tunnel", "device", t.Device, "cause", context.Cause(serving))
	_ = listener.Close()
}

func pause(ctx context.Context) {
	select {
	case <-time.After(devicePollPeriod):
	case <-ctx.Done():
	}
}
