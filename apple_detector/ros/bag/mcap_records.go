package bag

import (
	"encoding/binary"
	"iter"
)

// MCAP is read as https://mcap.dev/spec describes it. A record is an opcode, a
// 64-bit length and a body; fields that are not known here are passed over.

var mcapMagic = []byte("\x89MCAP0\r\n")

const (
	opFooter     = 0x02
	opSchema     = 0x03
	opChannel    = 0x04
	opMessage    = 0x05
	opChunk      = 0x06
	opStatistics = 0x0b

	recordHeadBytes = 9
)

// fields takes little-endian values from a record's body. Past its end they
// are zero, and short is set.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) bytes(n uint64) []byte {
	if n > uint64(len(f.rest)) {
		f.rest, f.short = nil, true
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *fields) uint(size uint64) uint64 {
	var padded [8]byte
	copy(padded[:], f.bytes(size))
	return binary.LittleEndian.Uint64(padded[:])
}

func (f *fields) string() string {
	return string(f.bytes(f.uint(4)))
}

// message takes a Message record's fields, leaving its data.
func (f *fields) message() (channel uint64, logTime int64) {
	channel, _, logTime, _ = f.uint(2), f.uint(4), int64(f.uint(8)), f.uint(8)
	return channel, logTime
}

// records yields each whole record's opcode and body. It sets short if bytes are left over.
func (f *fields) records() iter.Seq2[uint64, fields] {
	return func(yield func(uint64, fields) bool) {
		for len(f.rest) > 0 {
			opcode := f.uint(1)
			body := f.bytes(f.uint(8))
			if f.short = f.short || opcode == 0; f.short || !yield(opcode, fields{rest: body}) {
				return
			}
		}
	}
}
