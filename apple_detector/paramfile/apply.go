package paramfile

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"orchard/apple_detector/settings"
)

// Another node's file may have a fault on every line.
const maxFaults = 20

// Settings returns the defaults with the node's overrides applied, or the
// reasons why not. Parameters that ROS itself gives each node are passed over.
func (t Table) Settings(node string) (settings.Settings, error) {
	s := settings.Default()
	var faults []error
	for _, p := range t.For(node) {
		if belongsToROS(p.Name) {
			continue
		}
		if d, err := settings.Lookup(p.Name); err == nil && p.Value == nil && reflect.TypeOf(d.Default).Kind() == reflect.Slice {
			p.Value = reflect.Zero(reflect.TypeOf(d.Default)).Interface()
		}
		if err := s.Set(p.Name, p.Value); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", p.Origin, err))
		}
		if len(faults) == maxFaults {
			break
		}
	}
	if faults != nil {
		return s, errors.Join(faults...)
	}
	return s, s.Check()
}

func belongsToROS(name string) bool {
	return name == "use_sim_time" || name == "start_type_description_service" || strings.HasPrefix(name, "qos_overrides.")
}
