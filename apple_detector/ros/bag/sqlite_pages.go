package bag

import (
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"math/bits"
	"os"
	"slices"
)

// pages reads an SQLite file's rows straight from its leaf pages, as
// https://sqlite.org/fileformat2.html describes them.
type pages struct {
	file         io.ReaderAt
	fileSize     int64
	size, usable int  // Of a page, with and without its reserved end.
	cut          bool // Pages are missing at the end.
}

var errRowLost = errors.New("part of it is missing")

func newPages(file *os.File) (pages, error) {
	info, err := file.Stat()
	if err != nil {
		return pages{}, err
	}
	return readPageSize(file, info.Size())
}

func readPageSize(file io.ReaderAt, fileSize int64) (pages, error) {
	header := make([]byte, 32)
	if _, err := file.ReadAt(header, 0); err != nil {
		return pages{}, cutShort(fileSize, 0, 0)
	}
	p := pages{file: file, fileSize: fileSize, size: int(binary.BigEndian.Uint16(header[16:]))}
	if p.size == 1 {
		p.size = 1 << 16
	}
	if p.usable = p.size - int(header[20]); p.usable < 480 || bits.OnesCount(uint(p.size)) != 1 {
		return pages{}, errors.New("the SQLite header is damaged")
	}
	p.cut = p.fileSize < int64(binary.BigEndian.Uint32(header[28:]))*int64(p.size)
	return p, nil
}

// row is where a table's row lies.
type row struct {
	id     int64
	start  int64 // In the file, of the part that is on the leaf.
	length int
}

// rows yields each row of every table, with the part of it that is on its leaf.
// It needs none of the pages that lead to the leaves: being written last, they
// are the first to be lost.
func (p pages) rows() iter.Seq2[row, []byte] {
	const tableLeaf, headBytes = 0x0d, 8
	return func(yield func(row, []byte) bool) {
		page := make([]byte, p.size)
		// The first page holds only the schema.
		for offset := int64(p.size); offset+int64(p.size) <= p.fileSize; offset += int64(p.size) {
			if _, err := p.file.ReadAt(page, offset); err != nil || page[0] != tableLeaf {
				continue
			}
			for i := range min(int(binary.BigEndian.Uint16(page[3:])), (p.usable-headBytes)/2) {
				cell := page[min(int(binary.BigEndian.Uint16(page[headBytes+2*i:])), p.size):]
				length, cell := varint(cell)
				id, cell := varint(cell)
				if length < 0 || length > min(MaxRecordBytes, p.fileSize) || p.onLeaf(int(length)) > len(cell) {
					continue
				}
				if !yield(row{id, offset + int64(p.size-len(cell)), int(length)}, cell[:p.onLeaf(int(length))]) {
					return
				}
			}
		}
	}
}

// onLeaf returns how much of a row is on its leaf; the rest is in a chain of overflow pages.
func (p pages) onLeaf(length int) int {
	most, least := p.usable-35, (p.usable-12)*32/255-23
	if length <= most {
		return length
	}
	if n := least + (length-least)%(p.usable-4); n <= most {
		return n
	}
	return least
}

// read overwrites buffer with a whole row.
func (p pages) read(r row, buffer []byte) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], r.length)[:r.length]
	readAt := func(into []byte, offset int64) bool {
		_, err := p.file.ReadAt(into, offset)
		return err == nil && offset+int64(len(into)) <= p.fileSize
	}
	done := p.onLeaf(r.length)
	ok := readAt(buffer[:done], r.start)
	var next [4]byte
	for link := r.start + int64(done); ok && done < r.length; {
		ok = readAt(next[:], link)
		link = (int64(binary.BigEndian.Uint32(next[:])) - 1) * int64(p.size)
		n := min(r.length-done, p.usable-len(next))
		ok = ok && link > 0 && readAt(buffer[done:done+n], link+int64(len(next)))
		done += n
	}
	if !ok {
		return buffer[:0], errRowLost
	}
	return buffer, nil
}

// column is a value of a row. Its data is short if the bytes at hand end within it.
type column struct {
	kind int64 // SQLite's serial type.
	data []byte
}

func columns(record []byte) []column {
	headerSize, rest := varint(record)
	taken := len(record) - len(rest)
	if headerSize < int64(taken) || headerSize > int64(len(record)) {
		return nil
	}
	var all []column
	for kinds, values := record[taken:headerSize], record[headerSize:]; len(kinds) > 0; {
		var c column
		c.kind, kinds = varint(kinds)
		size := max(0, (c.kind-12)/2)
		if c.kind >= 0 && c.kind <= 7 {
			size = []int64{0, 1, 2, 3, 4, 6, 8, 8}[c.kind]
		}
		size = min(size, int64(len(values)))
		c.data, values = values[:size], values[size:]
		all = append(all, c)
	}
	return all
}

func (c column) isBlob() bool { return c.kind >= 12 && c.kind%2 == 0 }

// integer returns a value that is not negative.
func (c column) integer() int64 {
	const constantOne = 9
	var n int64
	if c.kind == constantOne {
		return 1
	}
	for _, b := range c.data {
		n = n<<8 | int64(b)
	}
	return n
}

// varint takes SQLite's big-endian number of 1 to 9 bytes. It is -1 if the data ends within it.
func varint(data []byte) (n int64, rest []byte) {
	for i, b := range data {
		if i == 8 {
			return n<<8 | int64(b), data[9:]
		}
		if n = n<<7 | int64(b&0x7f); b < 0x80 {
			return n, data[i+1:]
		}
	}
	return -1, nil
}
