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
	code, pixels := data[sizeBytes:], width*height
	if cap(d.counts) < 2*pixels && !expandRVL(code, pixels, nil) { // A damaged size must take no memory.
		return frame.Raw{}, errRVL
	}
	d.counts = slices.Grow(d.counts[:0], 2*pixels)[:2*pixels]
	if !expandRVL(code, pixels, d.counts) {
		return frame.Raw{}, errRVL
	}
	return frame.Raw{Encoding: "mono16", Width: width, Height: height, Step: 2 * width, Data: d.counts}, nil
}

// expandRVL reports whether the code holds so many pixels, and writes them unless counts is nil.
func expandRVL(data []byte, pixels int, counts []byte) bool {
	code := nibbles{data: data}
	var previous uint16
	for done := 0; done < pixels; {
		zeros, others := code.number(), code.number()
		end := done + zeros + others
		if code.failed || end > pixels {
			return false
		}
		if counts != nil {
			clear(counts[2*done:][:2*zeros])
		}
		for done += zeros; done < end && !code.failed; done++ {
			zigzag := code.number()
			if previous += uint16(zigzag>>1 ^ -(zigzag & 1)); counts != nil {
				binary.LittleEndian.PutUint16(counts[2*done:], previous)
			}
		}
	}
	return !code.failed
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
