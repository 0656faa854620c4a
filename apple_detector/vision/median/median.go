// Package median finds medians in linear time, where sorting would be most of the work.
package median

// Of returns the upper median, or 0 of none, by Hoare's selection. It reorders the values.
func Of(v []float64) float64 {
	if len(v) == 0 {
		return 0
	}
	middle := len(v) / 2
	for low, high := 0, len(v)-1; low < high; {
		pivot, i, j := v[middle], low, high
		for i <= j {
			for v[i] < pivot {
				i++
			}
			for v[j] > pivot {
				j--
			}
			if i <= j {
				v[i], v[j], i, j = v[j], v[i], i+1, j-1
			}
		}
		if j < middle {
			low = i
		}
		if middle < i {
			high = j
		}
	}
	return v[middle]
}
