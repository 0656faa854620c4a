package bag

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// A compressed file may grow to the larger of these two sizes.
const (
	maxUnpackedBytes = 4 << 30
	maxUnpackedRatio = 1000
)

// zstdMagic cannot begin CDR, so compression shows even in a file without metadata.
var zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

// decompressor keeps its decoders and buffer from one use to the next.
type decompressor struct {
	zstd   *zstd.Decoder
	lz4    *lz4.Reader
	buffer []byte
}

func (d *decompressor) reader(method string, packed io.Reader) (io.Reader, error) {
	switch method {
	case "zstd":
		if d.zstd == nil {
			const maxWindow = 128 << 20 // As the zstd command's.
			var err error
			// With one thread it starts no goroutine, so it needs no closing.
			d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
			if err != nil {
				return nil, err
			}
		}
		return d.zstd, d.zstd.Reset(packed)
	case "lz4":
		if d.lz4 == nil {
			d.lz4 = lz4.NewReader(nil)
		}
		d.lz4.Reset(packed)
		return d.lz4, nil
	}
	return nil, fmt.Errorf("compression %.20q is not supported; zstd and lz4 are", method)
}

// unpack overwrites buffer with up to limit+1 bytes. After an error, they are those that could be had.
func (d *decompressor) unpack(method string, packed io.Reader, limit int64, buffer []byte) ([]byte, error) {
	r, err := d.reader(method, packed)
	if err != nil {
		return buffer[:0], err
	}
	// The buffer grows with what is really there, not with what a header claims.
	unpacked := bytes.NewBuffer(buffer[:0])
	_, err = unpacked.ReadFrom(io.LimitReader(r, limit+1))
	return unpacked.Bytes(), err
}

// message undoes rosbag2's compression of single messages.
func (d *decompressor) message(m Message) ([]byte, error) {
	if !bytes.HasPrefix(m.Data, zstdMagic) {
		return m.Data, nil
	}
	var header zstd.Header
	if header.Decode(m.Data) == nil && header.FrameContentSize > MaxRecordBytes {
		return nil, m.fault(errTooLong)
	}
	var err error
	if d.buffer, err = d.unpack("zstd", bytes.NewReader(m.Data), MaxRecordBytes, d.buffer); err != nil {
		return nil, m.fault(fmt.Errorf("zstd: %w", err))
	}
	if len(d.buffer) > MaxRecordBytes {
		return nil, m.fault(errTooLong)
	}
	return d.buffer, nil
}

// unpackFile undoes rosbag2's compression of a whole file, since both storages
// need to seek. If part of it could be had, there is a path as well as an error.
func unpackFile(file *os.File, scratch *scratchFolder) (string, error) {
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	content, err := new(decompressor).reader("zstd", file)
	if err != nil {
		return "", err
	}
	limit := max(maxUnpackedBytes, maxUnpackedRatio*info.Size())
	path, size, err := scratch.save("unpacked", io.LimitReader(content, limit+1))
	if size > limit {
		return "", fmt.Errorf("it decompresses to more than the limit of %d GiB or %d times its size", maxUnpackedBytes>>30, maxUnpackedRatio)
	}
	if err != nil {
		return path, fmt.Errorf("decompression into %s stopped after %d bytes: %w", os.TempDir(), size, err)
	}
	return path, nil
}
