// Package thin reduces strokes to lines one pixel wide, by Guo and Hall,
// "Parallel thinning with two-subiteration algorithms", CACM 32(3), 1989.
package thin

import (
	"math/bits"
	"slices"

	"orchard/apple_detector/vision/mask"
)

// deletable says, for each subiteration and each value of mask.Neighbours, whether the pixel goes.
var deletable = func() (table [2][256]bool) {
	for code := range 256 {
		x := func(i int) bool { return code>>((i-1)%8)&1 == 1 }
		crossings := 0
		for i := 1; i <= 4; i++ {
			if !x(2*i-1) && (x(2*i) || x(2*i+1)) {
				crossings++
			}
		}
		pairs := func(c uint8) int { return bits.OnesCount8((c | c>>1) & 0x55) }
		n := min(pairs(uint8(code)), pairs(bits.RotateLeft8(uint8(code), -1)))
		simple := crossings == 1 && 2 <= n && n <= 3
		table[0][code] = simple && (!x(1) || !x(2) && !x(3) && x(8))
		table[1][code] = simple && (!x(5) || !x(6) && !x(7) && x(4))
	}
	return table
}()

// Thinner keeps its buffers between calls. The zero value is ready.
type Thinner struct{ set, doomed []int }

// Thin thins the mask in place, after clearing its outermost pixels.
func (t *Thinner) Thin(m mask.Mask) {
	m.ClearBorder()
	t.set = m.AppendSet(t.set[:0])
	for pass, idle := 0, 0; idle < 2; pass++ {
		t.doomed = t.doomed[:0]
		t.set = slices.DeleteFunc(t.set, func(i int) bool {
			goes := deletable[pass%2][m.Neighbours(i)]
			if goes {
				t.doomed = append(t.doomed, i)
			}
			return goes
		})
		for _, i := range t.doomed {
			m.Pix[i] = 0
		}
		if idle++; len(t.doomed) > 0 {
			idle = 0
		}
	}
}
