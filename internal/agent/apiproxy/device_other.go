//go:build !linux

package apiproxy

import (
	"errors"
	"syscall"
)

func bindToDevice(syscall.RawConn, string) error {
	return errors.New("only Linux can keep a socket to one device")
}
