package bag

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
)

// mcapFile is an MCAP file, known by one walk over its records' heads. That
// needs no index, which a recorder that was killed never wrote.
type mcapFile struct {
	file     io.ReaderAt
	blocks   []block // By time.
	schemas  map[uint64]string
	channels map[uint64]channel
	tally    map[uint64]int // Messages by channel.
	lastTime int64          // Known only if the blocks were read.
	unpacker decompressor
}

type channel struct {
	schema               uint64
	topic, serialization string
}

// block is a chunk, or a run of records outside chunks: what is read at once.
type block struct {
	firstTime    int64
	offset, size int64
	compression  string
	unpackedSize uint64
	crc          uint32 // 0 if there is none.
	loose        bool   // It is no chunk.
	cut          bool   // The file ends within it.
}

func openMCAP(file *os.File) (storage, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return surveyMCAP(file, info.Size()), nil
}

func surveyMCAP(file io.ReaderAt, size int64) storage {
	m := &mcapFile{file: file, schemas: map[uint64]string{}, channels: map[uint64]channel{}}
	size = dataSize(file, size)
	whole, err := m.walk(size)
	if !whole || !m.summarised() {
		m.readDefinitions()
	}
	slices.SortStableFunc(m.blocks, func(a, b block) int { return cmp.Compare(a.firstTime, b.firstTime) })
	if whole {
		return m
	}
	return incomplete{m, cmp.Or(err, cutShort(size, m.lastTime, len(m.tally)))}
}

// walk notes the blocks and definitions, and reports whether it came to the footer.
func (m *mcapFile) walk(size int64) (whole bool, err error) {
	const headBytes = 128 // Enough for a chunk's or a message's own fields.
	buffer := make([]byte, headBytes)
	for offset := int64(len(mcapMagic)); offset+recordHeadBytes <= size; {
		head := fields{rest: buffer[:min(headBytes, size-offset)]}
		if _, err := m.file.ReadAt(head.rest, offset); err != nil {
			return false, err
		}
		opcode, length := head.uint(1), head.uint(8)
		start := offset + recordHeadBytes
		cut := length > uint64(size-start)
		end := start + int64(min(length, uint64(size-start)))
		head.rest = head.rest[:min(int64(len(head.rest)), end-start)]
		switch {
		case opcode == opFooter:
			return true, nil
		case opcode == 0 || cut && length > MaxRecordBytes:
			return false, fmt.Errorf("the file is damaged at byte %d, and nothing after that can be read", offset)
		case opcode == opChunk:
			m.addChunk(head, start, end, cut)
		case cut:
		case opcode == opMessage:
			_, time := head.message()
			m.addLoose(time, offset, end)
		case (opcode == opSchema || opcode == opChannel || opcode == opStatistics) && length <= MaxRecordBytes:
			body := make([]byte, length)
			if _, err := m.file.ReadAt(body, start); err != nil {
				return false, err
			}
			m.define(opcode, fields{rest: body})
		}
		offset = end
	}
	return false, nil
}

func (m *mcapFile) addChunk(head fields, start, end int64, cut bool) {
	known := len(head.rest)
	b := block{firstTime: int64(head.uint(8)), cut: cut}
	_, b.unpackedSize, b.crc, b.compression = head.uint(8), head.uint(8), uint32(head.uint(4)), head.string()
	size := head.uint(8)
	if head.short {
		if cut {
			return
		}
		b.compression = "unreadable" // Reading the block says so.
	}
	b.offset = start + int64(known-len(head.rest))
	b.size = int64(min(size, uint64(end-b.offset)))
	m.blocks = append(m.blocks, b)
}

// addLoose gathers messages into runs, so that memory does not grow with their number.
func (m *mcapFile) addLoose(time, offset, end int64) {
	const runBytes = 1 << 20
	if n := len(m.blocks); n == 0 || !m.blocks[n-1].loose || end-m.blocks[n-1].offset > runBytes {
		m.blocks = append(m.blocks, block{firstTime: time, offset: offset, loose: true})
	}
	run := &m.blocks[len(m.blocks)-1]
	run.firstTime, run.size = min(run.firstTime, time), end-run.offset
}

func (m *mcapFile) define(opcode uint64, body fields) {
	switch opcode {
	case opSchema:
		if id, name := body.uint(2), body.string(); !body.short {
			m.schemas[id] = name
		}
	case opChannel:
		if id, c := body.uint(2), (channel{body.uint(2), body.string(), body.string()}); !body.short {
			m.channels[id] = c
		}
	case opStatistics:
		const totalsBytes = 42
		body.bytes(totalsBytes)
		m.tally = map[uint64]int{}
		for counts := (fields{rest: body.bytes(body.uint(4))}); len(counts.rest) > 0; {
			id := counts.uint(2)
			m.tally[id] = int(counts.uint(8))
		}
	}
}

// summarised reports whether the records outside the chunks told of every topic.
func (m *mcapFile) summarised() bool {
	for id := range m.tally {
		c, known := m.channels[id]
		if _, described := m.schemas[c.schema]; !known || !described && c.schema != 0 {
			return false
		}
	}
	return len(m.tally) > 0
}

// readDefinitions reads every block for what a summary would have told.
func (m *mcapFile) readDefinitions() {
	m.tally = map[uint64]int{}
	var buffer []byte
	for _, b := range m.blocks {
		buffer, _ = m.load(b, buffer) // Reading the messages reports a fault in its turn.
		for opcode, body := range (&fields{rest: buffer}).records() {
			switch opcode {
			case opSchema, opChannel:
				m.define(opcode, body)
			case opMessage:
				id, time := body.message()
				m.tally[id]++
				m.lastTime = max(m.lastTime, time)
			}
		}
	}
}

func (m *mcapFile) topic(id uint64) Topic {
	c := m.channels[id]
	return newTopic(c.topic, m.schemas[c.schema], c.serialization)
}

func (m *mcapFile) counts() map[Topic]int {
	counts := map[Topic]int{}
	for id := range m.channels {
		counts[m.topic(id)] += m.tally[id]
	}
	return counts
}

func (m *mcapFile) close() {
	if file, ok := m.file.(io.Closer); ok {
		_ = file.Close()
	}
}
