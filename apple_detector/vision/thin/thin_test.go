package thin

import (
	"strings"
	"testing"

	"orchard/apple_detector/vision/mask"
)

// What skimage.morphology.thin keeps (#) and removes (o) of a random mask.
const reference = `
........................................
.oooooo.....ooo##....#oo####oooooo...oo.
.ooo##o.....o##o......##o...##ooooo.o#o.
.oo#oo.....o#o........o#o....o#ooooo#oo.
.oo#oo....o#oo.........#o....oo###o#ooo.
.ooo#oo..oo#oo.....#....#o..ooo#oo#oooo.
...oo#oooo#oo......#o....#ooo##oooo#ooo.
....oo#oo#oo......o#o.....###ooooooo#oo.
....o#o##ooo......ooo.....oooooo...o#oo.
....#..o#ooo.......o.......oo.......#oo.
...o#oo#o#oo.......................o#oo.
...o#o#oo#oo.......................o#oo.
....o#oo.o#o........ooo...........oo#oo.
....o#oo..#.........#####.........ooooo.
....o#o...#o.........ooo..........ooooo.
..oo#ooo..#o............................
..##oooo..#o............................
........................................`

func TestAgreesWithScikitImage(t *testing.T) {
	rows := strings.Fields(reference)
	want := strings.Join(rows, "")
	m := mask.Mask{Pix: []byte(strings.NewReplacer("#", "\xff", "o", "\xff", ".", "\x00").Replace(want)), Width: len(rows[0]), Height: len(rows)}
	new(Thinner).Thin(m)
	for i, v := range m.Pix {
		if (v != 0) != (want[i] == '#') {
			t.Errorf("pixel (%d, %d) is %d, want %c", i%m.Width, i/m.Width, v, want[i])
		}
	}
}
