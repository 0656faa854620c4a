// Package cdr reads and writes ROS 2 messages, in the plain CDR that topics and
// bags carry, to and from plain Go structs.
//
// A struct's exported fields stand for the message's, in order; names play no
// part, and an embedded struct adds its fields in place. A field tagged
// `cdr:"-"` is left out.
//
//	ROS                  Go
//	bool, numbers        the same sized type; not int or uint
//	string               string
//	T[N]                 [N]T
//	T[], T[<=N]          []T
//	T[<=1]               *T
//	an empty message     struct{}
package cdr

import (
	"fmt"
	"reflect"
	"sync"
)

const (
	headerSize = 4 // Alignment is counted from its end.
	lengthSize = 4 // Of the count before a string or sequence.
)

// layout is what the codec needs to know of a Go type.
type layout struct {
	kind    reflect.Kind
	minSize int     // The fewest bytes that a value takes; a number's size.
	element *layout // Of an array, slice or pointer.
	fields  []field // Of a struct.
}

type field struct {
	name  string
	index int
	*layout
}

var layouts sync.Map // reflect.Type to *layout

// layoutOf panics on a type with no ROS form, which is a programmer's mistake.
func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{kind: t.Kind()}
	switch l.kind {
	case reflect.Bool, reflect.Float32, reflect.Float64,
		reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		l.minSize = int(t.Size())
	case reflect.String:
		l.minSize = lengthSize
	case reflect.Slice, reflect.Pointer:
		l.element, l.minSize = layoutOf(t.Elem()), lengthSize
	case reflect.Array:
		l.element = layoutOf(t.Elem())
		l.minSize = t.Len() * l.element.minSize
	case reflect.Struct:
		for f := range t.Fields() {
			if f.IsExported() && f.Tag.Get("cdr") != "-" {
				member := field{f.Name, f.Index[0], layoutOf(f.Type)}
				l.fields = append(l.fields, member)
				l.minSize += member.minSize
			}
		}
		l.minSize = max(l.minSize, 1) // An empty message carries one dummy byte.
	default:
		panic(fmt.Sprintf("cdr: %v has no ROS form", t))
	}
	layouts.Store(t, l)
	return l
}

// padding returns how many bytes precede a number of that size at that offset from the header's end.
func padding(offset, size int) int {
	return -offset & (size - 1)
}
