package bag

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
)

// openStorage opens a file as what its first bytes say it is.
func openStorage(path string) (storage, error) {
	file, magic, err := openWithMagic(path)
	if err != nil {
		return nil, err
	}
	var scratch scratchFolder
	defer scratch.remove() // What is open lives on, and a kill from then on leaves nothing behind.

	var unpackErr error
	if bytes.HasPrefix(magic, zstdMagic) {
		path, unpackErr = unpackFile(file, &scratch)
		_ = file.Close()
		if path == "" {
			return nil, unpackErr
		}
		if file, magic, err = openWithMagic(path); err != nil {
			return nil, err
		}
	}

	var s storage
	switch {
	case bytes.HasPrefix(magic, mcapMagic):
		s, err = openMCAP(file)
	case bytes.HasPrefix(magic, sqliteMagic):
		s, err = openSQLite(file, &scratch)
	case bytes.HasPrefix(magic, []byte("#ROSBAG")):
		err = errors.New("this is a ROS 1 bag; rosbags-convert turns it into a ROS 2 one")
	case len(magic) == 0:
		err = errors.New("the file is empty")
	default:
		err = errors.New("the file is neither MCAP nor SQLite")
	}
	if err != nil {
		_ = file.Close()
		return nil, errors.Join(unpackErr, err)
	}
	if unpackErr != nil {
		s = incomplete{s, unpackErr}
	}
	return s, nil
}

func openWithMagic(path string) (*os.File, []byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, errors.Unwrap(err) // The caller names the file.
	}
	magic := make([]byte, len(sqliteMagic))
	n, err := file.ReadAt(magic, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		_ = file.Close()
		return nil, nil, err
	}
	return file, magic[:n], nil
}

// incomplete is storage that says, after its messages, why some may be missing.
type incomplete struct {
	storage
	why error
}

func (s incomplete) messages(topics []Topic) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		for m, err := range s.storage.messages(topics) {
			if !yield(m, err) {
				return
			}
		}
		yield(Message{}, s.why)
	}
}

// dataSize returns a file's size without the blocks of zeros that a power loss can leave at its end.
func dataSize(file io.ReaderAt, size int64) int64 {
	const diskBlock = 4096
	block := make([]byte, diskBlock)
	end := size
	for end > 0 {
		part := block[:min(end, diskBlock)]
		if _, err := file.ReadAt(part, end-int64(len(part))); err != nil {
			break
		}
		zeros := len(part) - len(bytes.TrimRight(part, "\x00"))
		if end -= int64(zeros); zeros < len(part) {
			break
		}
	}
	if size-end < diskBlock {
		return size
	}
	return end
}

// scratchFolder is a temporary folder, made when it is first needed.
type scratchFolder struct{ path string }

// save writes a file there, and returns its path even if it is incomplete.
func (s *scratchFolder) save(name string, content io.Reader) (path string, size int64, err error) {
	if s.path == "" {
		if s.path, err = os.MkdirTemp("", "apple_detector-"); err != nil {
			return "", 0, err
		}
	}
	file, err := os.Create(filepath.Join(s.path, name))
	if err != nil {
		return "", 0, err
	}
	size, err = io.Copy(file, content)
	return file.Name(), size, errors.Join(err, file.Close())
}

func (s *scratchFolder) remove() {
	_ = os.RemoveAll(s.path)
}
