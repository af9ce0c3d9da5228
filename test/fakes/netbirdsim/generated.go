package netbirdsim

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"sync/atomic"
)

var (
	idEncoding = base32.NewEncoding("0123456789abcdefghijklmnopqrstuv").WithPadding(base32.NoPadding)
	idPrefix   = [7]byte(randomBytes(7))
	idCounter  atomic.Uint32
)

// newID has the shape of NetBird's ids and, like them, sorts after every earlier one.
func newID() string {
	id := append([]byte{0x6b}, idPrefix[:]...)
	return idEncoding.EncodeToString(binary.BigEndian.AppendUint32(id, idCounter.Add(1)))
}

func newUUID() string {
	b := randomBytes(16)
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func newWireGuardKey() string { return base64.StdEncoding.EncodeToString(randomBytes(32)) }

func randomBytes(count int) []byte {
	b := make([]byte, count)
	_, _ = rand.Read(b) // documented never to fail
	return b
}
