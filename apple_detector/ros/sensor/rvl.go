package sensor

import (
	"encoding/binary"
	"errors"
	"slices"

	"orchard/apple_detector/frame"
)

var errRVL = errors.New("the RVL data is damaged or cut short")

// rvl decodes the run-length, variable-length code of compressedDepth. After the
// width and height it repeats: a count of zeros, a count of other pixels, and
// for each of those its zigzag-coded difference from the one before.
func (d *Decoder) rvl(data []byte) (frame.Raw, error) {
	const sizeBytes = 8
	if len(data) < sizeBytes {
		return frame.Raw{}, errRVL
	}
	width, height := int(binary.LittleEndian.Uint32(data)), int(binary.LittleEndian.Uint32(data[4:]))
	if err := frame.CheckSize(width, height); err != nil {
		return frame.Raw{}, err
	}
	d.counts = slices.Grow(d.counts[:0], 2*width*height)[:2*width*height]
	code := nibbles{data: data[sizeBytes:]}
	var previous uint16
	for rest := d.counts; len(rest) > 0; {
		zeros, others := code.number(), code.number()
		if code.failed || 2*(zeros+others) > len(rest) {
			return frame.Raw{}, errRVL
		}
		clear(rest[:2*zeros])
		for rest = rest[2*zeros:]; others > 0 && !code.failed; others, rest = others-1, rest[2:] {
			zigzag := code.number()
			previous += uint16(zigzag>>1 ^ -(zigzag & 1))
			binary.LittleEndian.PutUint16(rest, previous)
		}
	}
	if code.failed {
		return frame.Raw{}, errRVL
	}
	return frame.Raw{Encoding: "mono16", Width: width, Height: height, Step: 2 * width, Data: d.counts}, nil
}

// nibbles reads 32-bit words, high nibble first.
type nibbles struct {
	data   []byte
	word   uint32
	left   int // Nibbles in word.
	failed bool
}

// number reads three bits from each nibble, low ones first, until a nibble's top bit is clear.
func (n *nibbles) number() int {
	var value int
	for shift := 0; shift < 32; shift += 3 {
		if n.left == 0 {
			if len(n.data) < 4 {
				break
			}
			n.word, n.left, n.data = binary.LittleEndian.Uint32(n.data), 8, n.data[4:]
		}
		nibble := int(n.word >> 28)
		n.word, n.left = n.word<<4, n.left-1
		if value |= nibble & 7 << shift; nibble&8 == 0 {
			return value
		}
	}
	n.failed = true
	return 0
}
