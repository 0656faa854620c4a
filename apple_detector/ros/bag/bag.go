// Package bag reads rosbag2 recordings, in SQLite and MCAP, without ROS. It
// never writes to them.
package bag

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// MaxRecordBytes bounds a message and an MCAP chunk, before and after decompression.
const MaxRecordBytes = 512 << 20

// ErrMessage marks the fault of a single message, as against its file's.
var ErrMessage = errors.New("bad message")

var errTooLong = fmt.Errorf("it is past the limit of %d MiB", MaxRecordBytes>>20)

// Topic is a recorded topic. One name may have been recorded with several types.
type Topic struct {
	Name, Type string
}

// newTopic marks the type of a topic that is not in ROS 2's serialization, so that no reader chooses it.
func newTopic(name, typeName, serialization string) Topic {
	if serialization != "cdr" {
		return Topic{name, fmt.Sprintf("%s in %s", typeName, serialization)}
	}
	if strings.Count(typeName, "/") == 1 { // Writers other than rosbag2 use the short form.
		typeName = strings.Replace(typeName, "/", "/msg/", 1)
	}
	return Topic{name, typeName}
}

// Message is one recorded message.
type Message struct {
	Topic Topic
	Time  int64  // When it was received, in nanoseconds.
	Data  []byte // CDR; valid until the next message.
}

// storage is one open file of a bag.
type storage interface {
	counts() map[Topic]int
	// messages yields in order of time, and goes on after an error if it can.
	messages(topics []Topic) iter.Seq2[Message, error]
	close()
}

// Bag is a recording of one or more files, of which it keeps one open.
type Bag struct {
	path   string
	files  []string
	counts map[Topic]int
	fault  error // What the survey found to be missing, if anything.

	openPath string
	open     storage
	unpacker decompressor
}

// Open surveys a bag's folder, or one of its files. The caller closes the bag.
func Open(path string) (*Bag, error) {
	files, err := storageFiles(path)
	if err != nil {
		return nil, err
	}
	b := &Bag{path: path, files: files, counts: map[Topic]int{}}
	var faults []error
	for _, file := range slices.Backward(files) { // The first is left open.
		s, err := b.storage(file)
		if err != nil {
			faults = append(faults, err) // Messages reports it in its turn.
			continue
		}
		if cut, ok := s.(incomplete); ok {
			b.fault = fmt.Errorf("%s: %w", file, cut.why)
		}
		for topic, n := range s.counts() {
			if n > 0 {
				b.counts[topic] += n
			}
		}
	}
	if len(faults) == len(files) {
		return nil, errors.Join(faults...)
	}
	b.fault = errors.Join(append(faults, b.fault)...)
	return b, nil
}

// Counts returns how many messages each topic has, leaving out those with none.
func (b *Bag) Counts() map[Topic]int {
	return b.counts
}

// Messages yields the topics' messages in the order that "ros2 bag play" sends
// them. An error tells of something lost; whatever can still be read follows it.
func (b *Bag) Messages(topics ...Topic) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		for _, file := range b.files {
			s, err := b.storage(file)
			if err != nil {
				if !yield(Message{}, err) {
					return
				}
				continue
			}
			for m, err := range s.messages(topics) {
				if err == nil {
					m.Data, err = b.unpacker.message(m)
				}
				if err != nil {
					err = fmt.Errorf("%s: %w", file, err)
				}
				if !yield(m, err) {
					return
				}
			}
		}
	}
}

func (b *Bag) storage(path string) (storage, error) {
	if path != b.openPath {
		b.Close()
		s, err := openStorage(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		b.open, b.openPath = s, path
	}
	return b.open, nil
}

// Close frees the open file.
func (b *Bag) Close() {
	if b.open != nil {
		b.open.close()
		b.open, b.openPath = nil, ""
	}
}

// fault describes a message that cannot be read.
func (m Message) fault(err error) error {
	return fmt.Errorf("%w on %s, received at %s: %w", ErrMessage, m.Topic.Name, Seconds(m.Time), err)
}

// Seconds writes a time in nanoseconds as ROS does.
func Seconds(time int64) string {
	return fmt.Sprintf("%d.%09d", time/1e9, time%1e9)
}

// cutShort says where a file ended. The time is that of its last whole message, if it has any.
func cutShort(size, lastTime int64, messages int) error {
	if messages == 0 {
		return fmt.Errorf("the recording was cut short at byte %d, before its first whole message", size)
	}
	return fmt.Errorf("the recording was cut short at byte %d; its last whole message was received at %s", size, Seconds(lastTime))
}
