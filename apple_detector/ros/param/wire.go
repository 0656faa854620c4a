package param

import (
	"reflect"
	"strings"

	"orchard/apple_detector/ros/msgs"
	"orchard/apple_detector/settings"
)

func describe(d settings.Declaration) msgs.ParameterDescriptor {
	descriptor := msgs.ParameterDescriptor{Name: d.Name, Type: toWire(d.Default).Type, Description: d.Help, ReadOnly: d.Fixed}
	if d.Unit != "" {
		descriptor.Description += " Unit: " + d.Unit + "."
	}
	if d.Choices != nil {
		descriptor.AdditionalConstraints = "One of " + strings.Join(d.Choices, ", ")
	}
	switch d.Default.(type) {
	case int:
		descriptor.IntegerRange = &msgs.IntegerRange{FromValue: int64(d.Low), ToValue: int64(d.High), Step: 1}
	case float64, []float64:
		descriptor.FloatingPointRange = &msgs.FloatingPointRange{FromValue: d.Low, ToValue: d.High}
	}
	return descriptor
}

func toWire(value any) msgs.ParameterValue {
	switch v := value.(type) {
	case bool:
		return msgs.ParameterValue{Type: msgs.ParameterBool, BoolValue: v}
	case int:
		return toWire(int64(v))
	case int64:
		return msgs.ParameterValue{Type: msgs.ParameterInteger, IntegerValue: v}
	case float64:
		return msgs.ParameterValue{Type: msgs.ParameterDouble, DoubleValue: v}
	case string:
		return msgs.ParameterValue{Type: msgs.ParameterString, StringValue: v}
	case []float64:
		return msgs.ParameterValue{Type: msgs.ParameterDoubleArray, DoubleArrayValue: v}
	case []string:
		return msgs.ParameterValue{Type: msgs.ParameterStringArray, StringArrayValue: v}
	}
	return msgs.ParameterValue{}
}

// fromWire returns the value, or nil if it has none. An empty list takes the
// parameter's own type, since command-line tools cannot tell which is meant.
func fromWire(v msgs.ParameterValue, own reflect.Type) any {
	value := map[uint8]any{
		msgs.ParameterBool:         v.BoolValue,
		msgs.ParameterInteger:      v.IntegerValue,
		msgs.ParameterDouble:       v.DoubleValue,
		msgs.ParameterString:       v.StringValue,
		msgs.ParameterByteArray:    v.ByteArrayValue,
		msgs.ParameterBoolArray:    v.BoolArrayValue,
		msgs.ParameterIntegerArray: v.IntegerArrayValue,
		msgs.ParameterDoubleArray:  v.DoubleArrayValue,
		msgs.ParameterStringArray:  v.StringArrayValue,
	}[v.Type]
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice && list.Len() == 0 && own.Kind() == reflect.Slice {
		return reflect.Zero(own).Interface()
	}
	return value
}
