package cdr

import (
	"encoding/binary"
	"math"
	"reflect"
)

// Marshal returns the little-endian form of a message, given as a struct or a
// pointer to one.
func Marshal(message any) []byte {
	return Append(nil, message)
}

// Append is Marshal onto the end of a buffer.
func Append(buffer []byte, message any) []byte {
	v := reflect.Indirect(reflect.ValueOf(message))
	e := encoder{out: append(buffer, 0, 1, 0, 0), origin: len(buffer) + headerSize}
	e.value(v, layoutOf(v.Type()))
	return e.out
}

type encoder struct {
	out    []byte
	origin int
}

func (e *encoder) value(v reflect.Value, l *layout) {
	switch l.kind {
	case reflect.Bool:
		e.flag(v.Bool(), 1)
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		e.number(uint64(v.Int()), l.minSize)
	case reflect.Float32:
		e.number(uint64(math.Float32bits(float32(v.Float()))), l.minSize)
	case reflect.Float64:
		e.number(math.Float64bits(v.Float()), l.minSize)
	case reflect.String:
		e.number(uint64(v.Len()+1), lengthSize)
		e.out = append(append(e.out, v.String()...), 0)
	case reflect.Pointer:
		e.flag(!v.IsNil(), lengthSize)
		if !v.IsNil() {
			e.value(v.Elem(), l.element)
		}
	case reflect.Slice:
		e.number(uint64(v.Len()), lengthSize)
		if l.element.kind == reflect.Uint8 {
			e.out = append(e.out, v.Bytes()...)
			return
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			e.value(v.Index(i), l.element)
		}
	case reflect.Struct:
		if l.fields == nil {
			e.out = append(e.out, 0)
		}
		for _, f := range l.fields {
			e.value(v.Field(f.index), f.layout)
		}
	default:
		e.number(v.Uint(), l.minSize)
	}
}

func (e *encoder) flag(set bool, size int) {
	if set {
		e.number(1, size)
	} else {
		e.number(0, size)
	}
}

// number writes the low size bytes of n, aligned.
func (e *encoder) number(n uint64, size int) {
	for range padding(len(e.out)-e.origin, size) {
		e.out = append(e.out, 0)
	}
	end := len(e.out) + size
	e.out = binary.LittleEndian.AppendUint64(e.out, n)[:end]
}
