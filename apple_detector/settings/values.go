package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Default returns the default settings.
func Default() Settings {
	var s Settings
	for _, d := range Declarations() {
		s.field(d).Set(reflect.ValueOf(d.Default))
	}
	return s
}

// Get returns the value of a setting.
func (s Settings) Get(d Declaration) any {
	return s.field(d).Interface()
}

// Set changes one setting, or says why not and changes nothing. Whole numbers
// (int, int64, []int64) serve for doubles. Call Check once all are set.
func (s *Settings) Set(name string, value any) error {
	d, err := Lookup(name)
	if err != nil {
		return err
	}
	value = widen(value, d.Default)
	if reflect.TypeOf(value) != reflect.TypeOf(d.Default) {
		return fmt.Errorf("%s must be %s, not %s (%v)", name, typeName(d.Default), typeName(value), value)
	}
	if err := d.allows(value); err != nil {
		return err
	}
	s.field(d).Set(reflect.ValueOf(value))
	return nil
}

// Check applies the rules that span several settings.
func (s Settings) Check() error {
	return checkGroups(reflect.ValueOf(s))
}

func checkGroups(parent reflect.Value) error {
	for _, group := range parent.Fields() {
		if group.Kind() != reflect.Struct {
			continue
		}
		if rules, ok := group.Interface().(interface{ check() error }); ok {
			if err := rules.check(); err != nil {
				return err
			}
		}
		if err := checkGroups(group); err != nil {
			return err
		}
	}
	return nil
}

func (s *Settings) field(d Declaration) reflect.Value {
	return reflect.ValueOf(s).Elem().FieldByIndex(d.path)
}

func (d Declaration) allows(value any) error {
	var numbers []float64
	switch v := value.(type) {
	case string:
		if d.Choices != nil && !slices.Contains(d.Choices, v) {
			return fmt.Errorf("%s must be one of %s, not %q", d.Name, strings.Join(d.Choices, ", "), v)
		}
	case int:
		numbers = []float64{float64(v)}
	case float64:
		numbers = []float64{v}
	case []float64:
		numbers = v
	}
	for _, n := range numbers {
		if inRange := n >= d.Low && n <= d.High; !inRange { // NaN is in no range.
			return fmt.Errorf("%s must be from %g to %g, not %g", d.Name, d.Low, d.High, n)
		}
	}
	return nil
}

// widen converts whole numbers to the type of like, where that is numeric.
func widen(value, like any) any {
	switch v := value.(type) {
	case int64:
		return widen(int(v), like)
	case int:
		if _, ok := like.(float64); ok {
			return float64(v)
		}
	case []int64:
		if _, ok := like.([]float64); ok {
			doubles := make([]float64, len(v))
			for i, n := range v {
				doubles[i] = float64(n)
			}
			return doubles
		}
	}
	return value
}

func typeName(value any) string {
	switch value.(type) {
	case nil:
		return "empty"
	case bool:
		return "a bool"
	case int:
		return "an integer"
	case float64:
		return "a double"
	case string:
		return "a string"
	case []float64:
		return "a list of doubles"
	case []string:
		return "a list of strings"
	}
	return "a list of another type"
}
