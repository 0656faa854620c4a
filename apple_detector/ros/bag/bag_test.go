package bag

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// These tests build files that no ordinary writer would. test/test_bags.py
// reads those of independent writers.

var testTopics = []Topic{{"/a", "p/msg/A"}, {"/b", "p/msg/B"}}

// recording returns seeded messages, whose times are out of order by up to jitter.
func recording(seed uint64, count, maxBytes, jitter int) []Message {
	random := rand.New(rand.NewPCG(seed, 0))
	messages := make([]Message, count)
	for i := range messages {
		data := make([]byte, 1+random.IntN(maxBytes))
		for j := range data {
			data[j] = byte(1 + random.IntN(4))
		}
		messages[i] = Message{testTopics[random.IntN(2)], int64(i + random.IntN(jitter+1)), data}
	}
	return messages
}

func byTime(messages []Message) []Message {
	return slices.SortedStableFunc(slices.Values(messages), func(a, b Message) int { return cmp.Compare(a.Time, b.Time) })
}

func record(opcode byte, values ...any) []byte {
	var body []byte
	for _, value := range values {
		if text, ok := value.(string); ok {
			body = append(binary.LittleEndian.AppendUint32(body, uint32(len(text))), text...)
		} else {
			body, _ = binary.Append(body, binary.LittleEndian, value)
		}
	}
	return append(binary.LittleEndian.AppendUint64([]byte{opcode}, uint64(len(body))), body...)
}

func compress(method string, data []byte) []byte {
	var (
		packed bytes.Buffer
		w      io.WriteCloser
	)
	switch method {
	case "zstd":
		w, _ = zstd.NewWriter(&packed, zstd.WithWindowSize(1<<16), zstd.WithEncoderLevel(zstd.SpeedFastest))
	case "lz4":
		lz := lz4.NewWriter(&packed)
		_ = lz.Apply(lz4.BlockSizeOption(lz4.Block64Kb))
		w = lz
	default:
		return data
	}
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

// mcapBytes writes chunks of five messages, or none if compression is "loose".
func mcapBytes(messages []Message, compression string) []byte {
	file := slices.Concat(mcapMagic, record(1, "ros2", ""), record(0x80, "a private record"))
	var records []byte
	for i, t := range testTopics {
		records = slices.Concat(records, record(opSchema, uint16(i+1), t.Type, "ros2msg", ""),
			record(opChannel, uint16(i), uint16(i+1), t.Name, "cdr", "", "a later field"))
	}
	for chunk := range slices.Chunk(messages, 5) {
		for _, m := range chunk {
			records = append(records, record(opMessage, uint16(slices.Index(testTopics, m.Topic)), uint32(0), m.Time, m.Time, m.Data)...)
		}
		if sorted := byTime(chunk); compression != "loose" {
			packed := compress(compression, records)
			records = record(opChunk, sorted[0].Time, sorted[len(sorted)-1].Time, uint64(len(records)),
				crc32.ChecksumIEEE(records), compression, uint64(len(packed)), packed)
		}
		file, records = append(file, records...), nil
	}
	return slices.Concat(file, record(opFooter, [20]byte{}), mcapMagic)
}

func sqliteBytes(t testing.TB, messages []Message) []byte {
	path := filepath.Join(t.TempDir(), "a.db3")
	db, err := openDatabase(path, "_sync=OFF")
	if err != nil {
		t.Fatal(err)
	}
	script := `PRAGMA page_size = 512; BEGIN;
		CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);
		CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);
		INSERT INTO topics VALUES (1, '/a', 'p/msg/A', 'cdr'), (2, '/b', 'p/msg/B', 'cdr');`
	for _, m := range messages {
		script += fmt.Sprintf("INSERT INTO messages VALUES (NULL, %d, %d, x'%x');", 1+slices.Index(testTopics, m.Topic), m.Time, m.Data)
	}
	if _, err := db.Exec(script + "COMMIT"); err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// folderOf writes files, given as names and contents in turn.
func folderOf(t *testing.T, files ...string) string {
	folder := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(folder, file[0]), []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func readAll(path string) (messages []Message, faults string) {
	b, err := Open(path)
	if err != nil {
		return nil, err.Error()
	}
	defer b.Close()
	for m, err := range b.Messages(testTopics...) {
		if err != nil {
			faults += err.Error() + "\n"
		} else {
			messages = append(messages, Message{m.Topic, m.Time, slices.Clone(m.Data)})
		}
	}
	return messages, faults
}

func readBytes(t *testing.T, content []byte) ([]Message, string) {
	return readAll(folderOf(t, "a.mcap", string(content)))
}

func TestMessagesComeInOrderOfTimeFromEveryStorage(t *testing.T) {
	for seed := range uint64(10) {
		messages := recording(seed, 40, 1500, 4*int(seed))
		files := map[string][]byte{"sqlite": sqliteBytes(t, messages)}
		for _, compression := range []string{"loose", "", "zstd", "lz4"} {
			files["mcap "+compression] = mcapBytes(messages, compression)
		}
		for name, content := range files {
			for _, whole := range []string{"", "zstd"} {
				if got, faults := readBytes(t, compress(whole, content)); faults != "" || !reflect.DeepEqual(got, byTime(messages)) {
					t.Errorf("%s %s, seed %d: got %d messages and %q", name, whole, seed, len(got), faults)
				}
			}
		}
	}
}

func TestACutMCAPGivesEveryWholeMessage(t *testing.T) {
	messages := recording(1, 12, 200, 0)
	for _, compression := range []string{"loose", ""} {
		content := mcapBytes(messages, compression)
		for size := len(mcapMagic); size < len(content)-40; size += 13 {
			var want []Message
			for _, m := range messages {
				if bytes.Contains(content[:size], slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(m.Time)), m.Data)) {
					want = append(want, m)
				}
			}
			for _, zeros := range []int{0, 10000} {
				got, faults := readBytes(t, slices.Concat(content[:size], make([]byte, zeros)))
				if !reflect.DeepEqual(got, want) || !strings.Contains(faults, "cut short") || strings.Count(faults, "\n") != 1 {
					t.Fatalf("%q cut at %d, with %d zeros: got %d messages, want %d; %q", compression, size, zeros, len(got), len(want), faults)
				}
			}
		}
	}
}

func TestACutSQLiteGivesEveryWholeMessage(t *testing.T) {
	// Enough for the table's root to be split, which puts the way to the first rows late in the file.
	messages := recording(1, 300, 1500, 0)
	content := sqliteBytes(t, messages)
	for _, kept := range []int{10, 40, 150, 290} {
		size := len(sqliteBytes(t, messages[:kept]))
		for _, zeros := range []int{0, len(content) - size} {
			got, faults := readBytes(t, slices.Concat(content[:size], make([]byte, zeros)))
			if len(got) < kept || !reflect.DeepEqual(got, messages[:len(got)]) || !strings.Contains(faults, "cut short") {
				t.Errorf("cut after %d messages, with %d zeros: got %d and %q", kept, zeros, len(got), faults)
			}
		}
	}
}

func TestADamagedChunkLosesNoOther(t *testing.T) {
	messages := recording(1, 15, 200, 0)
	content := mcapBytes(messages, "")
	content[bytes.Index(content, messages[7].Data)] ^= 0xff
	got, faults := readBytes(t, content)
	if !reflect.DeepEqual(got, slices.Concat(messages[:5], messages[10:])) || !strings.Contains(faults, "checksum") {
		t.Errorf("got %d messages and %q", len(got), faults)
	}
}

func TestSplitRecordings(t *testing.T) {
	messages := recording(1, 15, 50, 0)
	part := func(i int) string { return string(mcapBytes(messages[5*i:][:5], "")) }
	parts := []string{"r_10.mcap", part(2), "r_9.mcap", part(1), "r_9.mcap.zstd", "half written", "r_0.mcap", part(0), "._r_0.mcap", ""}
	listing := "rosbag2_bagfile_information:\r\n  relative_file_paths: [r/r_0.mcap, r_1.mcap, r_10.mcap]\r\n"
	for _, c := range []struct {
		more  []string
		want  []Message
		fault string
	}{
		{nil, messages, ""},
		{[]string{"metadata.yaml", ""}, messages, ""},
		{[]string{"metadata.yaml", listing}, slices.Concat(messages[:5], messages[10:]), "r_1.mcap: no such file"},
		{[]string{"s_1.mcap", part(0)}, nil, "not parts of one recording"},
	} {
		got, faults := readAll(folderOf(t, slices.Concat(parts, c.more)...))
		if !reflect.DeepEqual(got, c.want) || !strings.Contains(faults, c.fault) || (faults == "") != (c.fault == "") {
			t.Errorf("with %q: got %d messages and %q", c.more, len(got), faults)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	chunk := func(size uint64, method string, packed []byte) string {
		return string(slices.Concat(mcapMagic, record(opChunk, [16]byte{}, size, uint32(0), method, uint64(len(packed)), packed)))
	}
	hugeFrame := binary.LittleEndian.AppendUint64(append(slices.Clone(zstdMagic), 0xe0), 1<<40)
	for content, want := range map[string]string{
		"":                        "empty",
		"#ROSBAG V2.0\n":          "ROS 1",
		"plain text":              "neither MCAP nor SQLite",
		chunk(1<<40, "zstd", nil): "limit",
		chunk(1, "brotli", nil):   `"brotli" is not supported`,
		chunk(10, "zstd", compress("zstd", make([]byte, 1<<20))):        "size is not as its header says",
		string(mcapBytes([]Message{{testTopics[0], 0, hugeFrame}}, "")): "limit",
	} {
		if _, faults := readBytes(t, []byte(content)); !strings.Contains(faults, want) || !strings.Contains(faults, "a.mcap") {
			t.Errorf("got %q, want the file's name and %q", faults, want)
		}
	}
}

func drain(t *testing.T, s storage) {
	var (
		topics []Topic
		d      decompressor
	)
	for topic := range s.counts() {
		topics = append(topics, topic)
	}
	for m, err := range s.messages(topics) {
		if data, _ := d.message(m); err == nil && (!slices.Contains(topics, m.Topic) || len(data) > MaxRecordBytes) {
			t.Fatalf("got %d bytes on %v", len(data), m.Topic)
		}
	}
}

func FuzzMCAP(f *testing.F) {
	messages := append(recording(1, 6, 8, 3), Message{testTopics[0], 9, compress("zstd", []byte("data"))})
	for _, compression := range []string{"loose", "", "zstd", "lz4"} {
		content := mcapBytes(messages, compression)
		f.Add(content)
		f.Add(slices.Concat(content[:len(content)-37], record(opStatistics, [42]byte{}, uint32(10), uint16(0), uint64(7)), record(opFooter)))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		drain(t, surveyMCAP(bytes.NewReader(content), int64(len(content))))
	})
}

func FuzzSQLitePages(f *testing.F) {
	f.Add(sqliteBytes(f, recording(1, 3, 900, 0)))
	f.Fuzz(func(t *testing.T, content []byte) {
		if p, err := readPageSize(bytes.NewReader(content), int64(len(content))); err == nil {
			drain(t, salvage(p))
		}
	})
}

func TestChunksThatShareATimeReuseMemory(t *testing.T) {
	const size, perFrame = 20_000, 10 // Two chunks a frame.
	messages := make([]Message, 50*perFrame)
	for i := range messages {
		messages[i] = Message{testTopics[0], int64(i / perFrame), bytes.Repeat([]byte{1}, size)}
	}
	file := mcapBytes(messages, "")
	s := surveyMCAP(bytes.NewReader(file), int64(len(file)))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	read := 0
	for m := range s.messages(testTopics) {
		read += len(m.Data)
	}
	runtime.ReadMemStats(&after)
	if taken := int(after.TotalAlloc - before.TotalAlloc); read != size*len(messages) || taken > read/10 {
		t.Errorf("reading %d bytes allocated %d", read, taken)
	}
}
