package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// Declaration describes one setting. Its type is that of Default.
type Declaration struct {
	Name      string
	Default   any
	Low, High float64 // Inclusive, for a number or each number of a list.
	Choices   []string
	Unit      string
	Fixed     bool // It can be set only at start-up.
	Help      string

	path []int // The field's index in Settings.
}

// Declarations returns every setting, in the order declared.
var Declarations = sync.OnceValue(func() []Declaration {
	return declare(reflect.TypeFor[Settings](), "", nil)
})

// Lookup returns the named setting, or an error that suggests the nearest name.
func Lookup(name string) (Declaration, error) {
	all := Declarations()
	if i := slices.IndexFunc(all, func(d Declaration) bool { return d.Name == name }); i >= 0 {
		return all[i], nil
	}
	const longestCompared = 100 // The comparison's cost grows with the name.
	typed := strings.ToLower(name[:min(len(name), longestCompared)])
	distance := func(d Declaration) int {
		// A name may also have lost its group, as "clusters" for "overlapped.clusters".
		leaf := d.Name[strings.LastIndex(d.Name, ".")+1:]
		return min(levenshtein.ComputeDistance(typed, d.Name), levenshtein.ComputeDistance(typed, leaf)+1)
	}
	nearest := slices.MinFunc(all, func(a, b Declaration) int { return distance(a) - distance(b) })
	return Declaration{}, fmt.Errorf("unknown parameter %q; the nearest is %q", name, nearest.Name)
}

// declare panics on a malformed tag, which is a programmer's mistake.
func declare(group reflect.Type, prefix string, path []int) []Declaration {
	var all []Declaration
	for field := range group.Fields() {
		name, path := prefix+field.Tag.Get("name"), slices.Concat(path, field.Index)
		if field.Type.Kind() == reflect.Struct {
			if name != prefix {
				name += "."
			}
			all = append(all, declare(field.Type, name, path)...)
			continue
		}
		d := Declaration{
			Name: name, Unit: field.Tag.Get("unit"), Help: field.Tag.Get("help"),
			Fixed: field.Tag.Get("fixed") == "true", path: path,
		}
		value := reflect.New(field.Type)
		if err := yaml.Unmarshal([]byte(field.Tag.Get("default")), value.Interface()); err != nil {
			panic(fmt.Sprintf("settings: the default of %s: %v", name, err))
		}
		d.Default = value.Elem().Interface()
		if choices, ok := field.Tag.Lookup("choices"); ok {
			d.Choices = strings.Split(choices, ",")
		}
		switch d.Default.(type) {
		case int, float64, []float64:
			if _, err := fmt.Sscanf(field.Tag.Get("range"), "%g,%g", &d.Low, &d.High); err != nil {
				panic(fmt.Sprintf("settings: the range of %s: %v", name, err))
			}
		}
		all = append(all, d)
	}
	return all
}
