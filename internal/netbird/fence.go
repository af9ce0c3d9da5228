package netbird

import (
	"context"
	"net"
)

// fencedConn asks again before each write. A process can be paused between the start of a request and its first byte, as while it connects.
type fencedConn struct {
	net.Conn
	fence func() error
}

func (c fencedConn) Write(data []byte) (int, error) {
	if err := c.fence(); err != nil {
		return 0, err
	}
	return c.Conn.Write(data)
}

func fencedDialer(fence func() error) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		connection, err := (&net.Dialer{}).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return fencedConn{connection, fence}, nil
	}
}
