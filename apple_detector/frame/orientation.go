package frame

import (
	"bytes"
	"encoding/binary"
)

// exifOrientation returns the Orientation tag of an EXIF block. As in picture
// viewers, a block that lacks it or is damaged means 1, upright.
func exifOrientation(exif []byte) int {
	const headerSize, entrySize, orientationTag = 8, 12, 0x112
	if len(exif) < headerSize {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if bytes.HasPrefix(exif, []byte("II")) {
		order = binary.LittleEndian
	}
	directory := exif[min(int(order.Uint32(exif[4:])), len(exif)-2):]
	entries := directory[2:]
	for range min(int(order.Uint16(directory)), len(entries)/entrySize) {
		if order.Uint16(entries) == orientationTag {
			return int(order.Uint16(entries[8:]))
		}
		entries = entries[entrySize:]
	}
	return 1
}

// webpEXIF returns a WebP's EXIF block, if it has one.
func webpEXIF(file []byte) []byte {
	const fileHeader, chunkHeader = 12, 8
	for at := fileHeader; at+chunkHeader <= len(file); {
		if string(file[at:at+4]) == "EXIF" {
			return bytes.TrimPrefix(file[at+chunkHeader:], []byte("Exif\x00\x00"))
		}
		size := int(binary.LittleEndian.Uint32(file[at+4:]))
		at += chunkHeader + size + size%2
	}
	return nil
}

// orient returns the picture as a viewer shows it, in buffer unless it is upright already.
func orient(stored Image, orientation int, buffer *[]byte) Image {
	if orientation < 2 || orientation > 8 {
		return stored
	}
	// The first pixel shown, and the steps in bytes to the right of it and down.
	start, right, down := 0, 3, stored.Stride
	width, height := stored.Width, stored.Height
	if orientation >= 5 {
		right, down, width, height = down, right, height, width
	}
	corner := (orientation - 1) % 4 // Where the stored origin is shown, clockwise from top left.
	if corner == 1 || corner == 2 {
		start, right = start+(width-1)*right, -right
	}
	if corner >= 2 {
		start, down = start+(height-1)*down, -down
	}
	shown := ImageIn(buffer, width, height)
	for y := range height {
		row, from := shown.Row(y), start+y*down
		for x := 0; x < len(row); x, from = x+3, from+right {
			*(*[3]byte)(row[x:]) = [3]byte(stored.Pix[from:])
		}
	}
	return shown
}
