package cdr

import (
	"bytes"
	"errors"
	"math/rand"
	"reflect"
	"strings"
	"testing"
	"testing/quick"
)

type point struct{ X, Y float64 }

type everything struct {
	Flag     bool
	Small    int8
	Medium   int16
	Text     string
	Large    int64
	Single   float32
	Data     []byte
	Fixed    [3]uint16
	Optional *point
	Nothing  struct{}
	Points   []point
	Names    []string
}

type small struct {
	A       uint8
	B       int16
	Skipped int `cdr:"-"`
	Name    string
	C       *float64
}

func TestKnownBytes(t *testing.T) {
	want := small{A: 7, B: -2, Name: "ab", C: new(1.0)}
	little := []byte{0, 1, 0, 0, 7, 0, 0xfe, 0xff, 3, 0, 0, 0, 'a', 'b', 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xf0, 0x3f}
	big := []byte{0, 0, 0, 0, 7, 0, 0xff, 0xfe, 0, 0, 0, 3, 'a', 'b', 0, 0, 0, 0, 0, 1, 0x3f, 0xf0, 0, 0, 0, 0, 0, 0}
	if got := Append([]byte{9}, want)[1:]; !bytes.Equal(got, little) {
		t.Errorf("wrote %v, want %v", got, little)
	}
	for _, data := range [][]byte{little, big, append(little, 0, 0, 0)} {
		var got small
		if err := Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v gave %+v, %v", data, got, err)
		}
	}
}

func TestRoundTripAndEveryTruncation(t *testing.T) {
	property := func(sent everything) bool {
		data := Marshal(sent)
		var got everything
		for cut := range data {
			if !errors.Is(Unmarshal(data[:cut], &got), ErrShort) {
				return false
			}
		}
		return Unmarshal(data, &got) == nil && bytes.Equal(Marshal(&got), data) &&
			got.Small == sent.Small && got.Text == sent.Text && reflect.DeepEqual(got.Optional, sent.Optional)
	}
	if err := quick.Check(property, &quick.Config{MaxCount: 10, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestBytesAreNotCopied(t *testing.T) {
	var m struct{ Data []byte }
	data := []byte{0, 1, 0, 0, 2, 0, 0, 0, 5, 6, 0, 0}
	if err := Unmarshal(data, &m); err != nil || &m.Data[0] != &data[8] || cap(m.Data) != 2 {
		t.Errorf("got %v with capacity %d, %v", m.Data, cap(m.Data), err)
	}
}

func TestRefusals(t *testing.T) {
	for want, c := range map[string]struct {
		data []byte
		into any
	}{
		"Points: the data ends early": {[]byte{0, 1, 0, 0, 255, 255, 255, 255}, &struct{ Points []point }{}},
		"at most one":                 {[]byte{0, 1, 0, 0, 2, 0, 0, 0, 1, 1}, &struct{ One *bool }{}},
		"not plain CDR":               {[]byte{0, 7, 0, 0, 0}, &struct{}{}},
	} {
		if err := Unmarshal(c.data, c.into); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(Marshal(everything{}))
	f.Add(Marshal(everything{Text: "a", Data: []byte{1}, Optional: &point{}, Points: []point{{1, 2}}, Names: []string{"b"}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second everything
		if Unmarshal(data, &first) != nil {
			return
		}
		written := Marshal(first)
		if err := Unmarshal(written, &second); err != nil || !bytes.Equal(Marshal(second), written) {
			t.Errorf("%+v came back as %+v, %v", first, second, err)
		}
	})
}
