package geom

// Distinct drops, in place, each item that repeats earlier ones. It asks repeats
// only about an item whose disk meets some that were kept, and passes those.
func Distinct[T any](items []T, diskOf func(T) Circle, repeats func(item T, kept []T) bool) []T {
	disks, earlier := make([]Circle, len(items)), make([][]int, len(items))
	for i, item := range items {
		disks[i] = diskOf(item)
	}
	for i, j := range Overlapping(disks) {
		earlier[j] = append(earlier[j], i)
	}
	var near []T
	isKept := make([]bool, len(items))
	for i, item := range items {
		near = near[:0]
		for _, j := range earlier[i] {
			if isKept[j] {
				near = append(near, items[j])
			}
		}
		isKept[i] = len(near) == 0 || !repeats(item, near)
	}
	kept := items[:0]
	for i, item := range items {
		if isKept[i] {
			kept = append(kept, item)
		}
	}
	return kept
}
