package bag

import (
	"bufio"
	"cmp"
	"container/heap"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"slices"
)

// maxHeldBytes bounds the blocks that are in memory together because their times overlap.
const maxHeldBytes = 2 * MaxRecordBytes

// load overwrites buffer with a block's records. Of a block that was cut, it
// gives what is there; of a damaged one, nothing.
func (m *mcapFile) load(b block, buffer []byte) ([]byte, error) {
	if b.size > MaxRecordBytes || b.unpackedSize > MaxRecordBytes {
		return buffer[:0], errTooLong
	}
	stored := io.NewSectionReader(m.file, b.offset, b.size)
	var err error
	if b.compression == "" {
		buffer = slices.Grow(buffer[:0], int(b.size))[:b.size]
		if _, err := io.ReadFull(stored, buffer); err != nil {
			return buffer[:0], err
		}
	} else {
		buffer, err = m.unpacker.unpack(b.compression, bufio.NewReader(stored), int64(b.unpackedSize), buffer)
	}
	switch {
	case b.cut || b.loose:
		return buffer, nil
	case err != nil:
		return buffer[:0], err
	case uint64(len(buffer)) != b.unpackedSize:
		return buffer[:0], errors.New("its size is not as its header says")
	case b.crc != 0 && b.crc != crc32.ChecksumIEEE(buffer):
		return buffer[:0], errors.New("its checksum is wrong")
	}
	return buffer, nil
}

// messages merges the blocks by time, reading each only when its first message is due.
func (m *mcapFile) messages(topics []Topic) iter.Seq2[Message, error] {
	wanted := map[uint64]Topic{}
	for id := range m.channels {
		if topic := m.topic(id); slices.Contains(topics, topic) {
			wanted[id] = topic
		}
	}
	return func(yield func(Message, error) bool) {
		var (
			open   openBlocks
			spares spareBlocks
			held   int
			unread = m.blocks
		)
		for len(unread)+len(open) > 0 {
			if len(unread) == 0 || len(open) > 0 && open[0].head().Time < unread[0].firstTime {
				due := open[0]
				if !yield(due.head(), nil) {
					return
				}
				if due.next++; due.next < len(due.messages) {
					heap.Fix(&open, 0)
				} else {
					held -= cap(due.records)
					spares.put(heap.Pop(&open).(*openBlock))
				}
				continue
			}
			if held > maxHeldBytes {
				yield(Message{}, fmt.Errorf("putting its messages in order needs more than the limit of %d MiB", maxHeldBytes>>20))
				return
			}
			next := spares.get()
			if err := m.read(unread[0], wanted, next); err != nil {
				if !yield(Message{}, fmt.Errorf("the records at byte %d cannot all be read: %w", unread[0].offset, err)) {
					return
				}
			}
			if unread = unread[1:]; len(next.messages) > 0 {
				held += cap(next.records)
				heap.Push(&open, next)
			} else {
				spares.put(next)
			}
		}
	}
}

// read puts a block's wanted messages, in order, into an openBlock, whose memory it reuses.
func (m *mcapFile) read(b block, wanted map[uint64]Topic, into *openBlock) error {
	records, err := m.load(b, into.records)
	*into = openBlock{offset: b.offset, records: records, messages: into.messages[:0]}
	all := fields{rest: records}
	for opcode, body := range all.records() {
		if opcode != opMessage {
			continue
		}
		id, time := body.message()
		if _, known := m.channels[id]; !known || body.short {
			err = errors.New("a message belongs to no topic")
		} else if topic, ok := wanted[id]; ok {
			into.messages = append(into.messages, Message{topic, time, body.rest})
		}
	}
	slices.SortStableFunc(into.messages, func(a, b Message) int { return cmp.Compare(a.Time, b.Time) })
	if all.short && !b.cut {
		return errors.New("a record is damaged")
	}
	return err
}

// openBlock is a block in memory, with messages still to be sent.
type openBlock struct {
	offset   int64
	records  []byte
	messages []Message
	next     int
}

func (b *openBlock) head() Message { return b.messages[b.next] }

// spareBlocks lend their memory to later blocks. The chunks of one frame's colour and depth are often open together.
type spareBlocks []*openBlock

func (s *spareBlocks) put(b *openBlock) {
	const most = 4
	if len(*s) < most {
		*s = append(*s, b)
	}
}

func (s *spareBlocks) get() *openBlock {
	if len(*s) == 0 {
		return new(openBlock)
	}
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}

// openBlocks is a heap. Of messages with one time, the first written goes first.
type openBlocks []*openBlock

func (h openBlocks) Len() int      { return len(h) }
func (h openBlocks) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *openBlocks) Push(b any)   { *h = append(*h, b.(*openBlock)) }

func (h openBlocks) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[i].head().Time, h[j].head().Time), cmp.Compare(h[i].offset, h[j].offset)) < 0
}

func (h *openBlocks) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
