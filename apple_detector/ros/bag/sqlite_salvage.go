package bag

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"
)

// salvaged is an SQLite file that was cut short or damaged, which SQLite itself refuses.
type salvaged struct {
	pages  pages
	topics map[int64]Topic
	rows   []messageRow // By time.
}

type messageRow struct {
	row
	topic, time int64
}

// salvage knows the two tables' rows by their shapes. A message is (id,
// topic_id, timestamp, data) and a topic (id, name, type, "cdr", ...).
func salvage(p pages) storage {
	if size := dataSize(p.file, p.fileSize); size < p.fileSize {
		p.fileSize, p.cut = size, true
	}
	s := &salvaged{pages: p, topics: map[int64]Topic{}}
	for r, onLeaf := range p.rows() {
		switch c := columns(onLeaf); {
		case len(c) == 4 && c[3].isBlob():
			s.rows = append(s.rows, messageRow{r, c[1].integer(), c[2].integer()})
		case len(c) >= 4 && string(c[3].data) == "cdr":
			s.topics[r.id] = newTopic(string(c[1].data), string(c[2].data), "cdr")
		}
	}
	slices.SortFunc(s.rows, func(a, b messageRow) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.id, b.id)) })
	// A page that was being split holds rows that its neighbour has too.
	s.rows = slices.CompactFunc(s.rows, func(a, b messageRow) bool { return a.id == b.id })

	// The rows that the cut went through are no separate faults.
	var buffer []byte
	for ; len(s.rows) > 0; s.rows = s.rows[:len(s.rows)-1] {
		last := s.rows[len(s.rows)-1]
		var err error
		if buffer, err = p.read(last.row, buffer); err != nil {
			continue
		}
		if !p.cut {
			return incomplete{s, errors.New("the file is damaged, so messages may be missing; the last whole one was received at " + Seconds(last.time))}
		}
		return incomplete{s, cutShort(p.fileSize, last.time, len(s.rows))}
	}
	return incomplete{s, cutShort(p.fileSize, 0, 0)}
}

func (s *salvaged) counts() map[Topic]int {
	counts := map[Topic]int{}
	for _, r := range s.rows {
		if topic, known := s.topics[r.topic]; known {
			counts[topic]++
		}
	}
	return counts
}

func (s *salvaged) messages(topics []Topic) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		var buffer []byte
		for _, r := range s.rows {
			m := Message{Topic: s.topics[r.topic], Time: r.time}
			if !slices.Contains(topics, m.Topic) {
				continue
			}
			buffer, _ = s.pages.read(r.row, buffer)
			var err error
			if c := columns(buffer); len(c) == 4 {
				m.Data = c[3].data
			} else {
				err = m.fault(errRowLost)
			}
			if !yield(m, err) {
				return
			}
		}
	}
}

func (s *salvaged) close() {
	if file, ok := s.pages.file.(io.Closer); ok {
		_ = file.Close()
	}
}
