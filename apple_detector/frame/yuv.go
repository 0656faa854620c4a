package frame

import "fmt"

// Messages do not state YUV's range. As in OpenCV and cv_bridge, it is taken to
// be limited-range BT.601.

func (d *Decoder) yuv422(r Raw, l layout) (Image, error) {
	if r.Width%2 != 0 {
		return Image{}, fmt.Errorf("%s needs an even width, not %d", r.Encoding, r.Width)
	}
	return d.packed(r, l)
}

func (d *Decoder) yuv420(r Raw, l layout) (Image, error) {
	if len(r.Data) == r.Step*r.Height && r.Height%3 == 0 { // This driver counts the chroma's rows too.
		r.Height = r.Height / 3 * 2
	}
	if r.Width%2 != 0 || r.Height%2 != 0 {
		return Image{}, fmt.Errorf("%s needs an even width and height, not %d x %d", r.Encoding, r.Width, r.Height)
	}
	rows := r.Height / 2 * 3
	if err := r.checkPlanes(rows); err != nil {
		return Image{}, err
	}
	picture := ImageIn(&d.picture, r.Width, r.Height)
	return picture, cvtColor(r.Data, rows, 1, r.Step, l.code, picture)
}

// nv24 has no conversion in OpenCV.
func (d *Decoder) nv24(r Raw, _ layout) (Image, error) {
	if err := r.checkPlanes(3 * r.Height); err != nil {
		return Image{}, err
	}
	const one = 1 << 16
	level := func(fixed int) byte { return byte(max(0, min(255, (fixed+one/2)>>16))) }
	picture := ImageIn(&d.picture, r.Width, r.Height)
	for y := range r.Height {
		row, chroma := picture.Row(y), r.Data[(r.Height+2*y)*r.Step:]
		for x, luma := range r.Data[y*r.Step:][:r.Width] {
			grey := max(0, int(luma)-16) * (1164 * one / 1000)
			u, v := int(chroma[2*x])-128, int(chroma[2*x+1])-128
			row[3*x] = level(grey + u*(2018*one/1000))
			row[3*x+1] = level(grey - u*(391*one/1000) - v*(813*one/1000))
			row[3*x+2] = level(grey + v*(1596*one/1000))
		}
	}
	return picture, nil
}

// checkPlanes makes sure that the data is so many steps long. More than a
// memory page over that may be padding between the planes, which would put
// the colours beside their fruit.
func (r Raw) checkPlanes(steps int) error {
	const page = 4096
	if spare := len(r.Data) - steps*r.Step; spare >= page {
		return fmt.Errorf("%d x %d %s has %d bytes too many, so where its chroma starts is unknown",
			r.Width, r.Height, r.Encoding, spare)
	}
	return r.checkLength(steps * r.Step)
}
