package cdr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
)

// ErrShort means that the data ends before the message does.
var ErrShort = errors.New("the data ends early")

// Unmarshal fills the struct that message points to from data of either byte
// order. Its []byte fields share data's memory; empty sequences become nil.
// Bytes after the message are ignored, since middlewares pad, so a struct of a
// message's first fields reads just those.
func Unmarshal(data []byte, message any) error {
	v := reflect.ValueOf(message).Elem()
	if len(data) < headerSize {
		return fmt.Errorf("reading %s: %w", v.Type().Name(), ErrShort)
	}
	d := decoder{data: data[headerSize:]}
	switch form := binary.BigEndian.Uint16(data); form {
	case 0:
		d.order = binary.BigEndian
	case 1:
		d.order = binary.LittleEndian
	default:
		return fmt.Errorf("reading %s: encapsulation %#04x is not plain CDR", v.Type().Name(), form)
	}
	if err := d.value(v, layoutOf(v.Type())); err != nil {
		return fmt.Errorf("reading %s: %w", v.Type().Name(), err)
	}
	return nil
}

type decoder struct {
	data   []byte
	offset int
	order  binary.ByteOrder
}

func (d *decoder) value(v reflect.Value, l *layout) error {
	switch l.kind {
	case reflect.String:
		text, err := d.bytes()
		v.SetString(string(bytes.TrimSuffix(text, []byte{0})))
		return err
	case reflect.Pointer:
		return d.optional(v, l.element)
	case reflect.Slice:
		return d.sequence(v, l.element)
	case reflect.Array:
		return d.elements(v, l.element)
	case reflect.Struct:
		return d.fields(v, l.fields)
	}
	n, err := d.number(l.minSize)
	switch {
	case l.kind == reflect.Bool:
		v.SetBool(n != 0)
	case l.kind == reflect.Float32:
		v.SetFloat(float64(math.Float32frombits(uint32(n))))
	case l.kind == reflect.Float64:
		v.SetFloat(math.Float64frombits(n))
	case v.CanInt():
		v.SetInt(int64(n)) // Narrowing restores the sign.
	default:
		v.SetUint(n)
	}
	return err
}

func (d *decoder) fields(v reflect.Value, fields []field) error {
	if fields == nil {
		_, err := d.number(1)
		return err
	}
	for _, f := range fields {
		if err := d.value(v.Field(f.index), f.layout); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return nil
}

func (d *decoder) optional(v reflect.Value, element *layout) error {
	v.SetZero()
	count, err := d.count(element.minSize)
	if count == 0 {
		return err
	}
	if count > 1 {
		return fmt.Errorf("%d elements where at most one is allowed", count)
	}
	v.Set(reflect.New(v.Type().Elem()))
	return d.value(v.Elem(), element)
}

func (d *decoder) sequence(v reflect.Value, element *layout) error {
	if element.kind == reflect.Uint8 {
		shared, err := d.bytes()
		v.SetBytes(shared)
		return err
	}
	v.SetZero()
	count, err := d.count(element.minSize)
	if count == 0 {
		return err
	}
	v.Set(reflect.MakeSlice(v.Type(), count, count))
	return d.elements(v, element)
}

func (d *decoder) elements(v reflect.Value, element *layout) error {
	for i := range v.Len() {
		if err := d.value(v.Index(i), element); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) bytes() ([]byte, error) {
	count, err := d.count(1)
	if count == 0 {
		return nil, err
	}
	d.offset += count
	return d.data[d.offset-count : d.offset : d.offset], nil
}

// count reads a sequence's length, and refuses one that the remaining data
// cannot hold, so that memory taken stays in proportion to the input.
func (d *decoder) count(elementSize int) (int, error) {
	count, err := d.number(lengthSize)
	if left := len(d.data) - d.offset; count > uint64(left/elementSize) {
		return 0, fmt.Errorf("%w: %d bytes are left for %d elements", ErrShort, left, count)
	}
	return int(count), err
}

func (d *decoder) number(size int) (uint64, error) {
	start := d.offset + padding(d.offset, size)
	if start+size > len(d.data) {
		return 0, ErrShort
	}
	d.offset = start + size
	switch b := d.data[start:]; size {
	case 1:
		return uint64(b[0]), nil
	case 2:
		return uint64(d.order.Uint16(b)), nil
	case 4:
		return uint64(d.order.Uint32(b)), nil
	default:
		return d.order.Uint64(b), nil
	}
}
