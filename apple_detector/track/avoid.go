package track

// Avoid gives up the ids as far as highest, which an earlier run has used. Fruit
// that has one is forgotten, unless claimed, and so gets a new one when next seen.
func (t *Tracker) Avoid(highest uint64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastID = max(t.lastID, highest)
	t.forget(func(k *track) bool { return k.id <= highest })
}
