package apiproxy

import (
	"errors"
	"syscall"
)

func bindToDevice(socket syscall.RawConn, device string) error {
	var bindErr error
	err := socket.Control(func(fd uintptr) { bindErr = syscall.BindToDevice(int(fd), device) })
	return errors.Join(err, bindErr)
}
