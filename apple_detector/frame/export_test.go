package frame

// DecodePhoto is Photo without the disk.
func (d *Decoder) DecodePhoto(data []byte) (Image, error) {
	return d.decodeFile(data, true)
}
