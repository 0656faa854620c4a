package mask

// AppendSet appends the indices of the set pixels, in order.
func (m Mask) AppendSet(indices []int) []int {
	for i := find(m.Pix, 0, On); i < len(m.Pix); i = find(m.Pix, i, On) {
		for ; i < len(m.Pix) && m.Pix[i] == On; i++ {
			indices = append(indices, i)
		}
	}
	return indices
}

// ClearBorder clears the outermost pixels, so that every set pixel has eight neighbours.
func (m Mask) ClearBorder() {
	for y := range m.Height {
		if row := m.Row(y); y == 0 || y == m.Height-1 {
			clear(row)
		} else {
			row[0], row[m.Width-1] = 0, 0
		}
	}
}

// Steps returns how far in Pix a pixel's eight neighbours are, anticlockwise from the right.
func (m Mask) Steps() [8]int {
	w := m.Width
	return [8]int{1, 1 - w, -w, -1 - w, -1, w - 1, w, w + 1}
}

// Neighbours returns a bit for each set neighbour of pixel i, in the order of
// Steps. The pixel must not be on the border.
func (m Mask) Neighbours(i int) uint8 {
	above, row, below := m.Pix[i-m.Width-1:][:3], m.Pix[i-1:][:3], m.Pix[i+m.Width-1:][:3]
	return row[2]&1 | above[2]&2 | above[1]&4 | above[0]&8 | row[0]&16 | below[0]&32 | below[1]&64 | below[2]&128
}
