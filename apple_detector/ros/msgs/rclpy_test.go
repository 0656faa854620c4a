//go:build ros

package msgs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"orchard/apple_detector/ros/cdr"
)

type goTypes map[string]reflect.Type

func (types goTypes) addMessages(messages ...Message) {
	for _, m := range messages {
		types[m.TypeName()] = reflect.TypeOf(m)
	}
}

func addService[Request, Response any](types goTypes, s Service[Request, Response]) {
	types[string(s)+"_Request"], types[string(s)+"_Response"] = reflect.TypeFor[Request](), reflect.TypeFor[Response]()
}

func checkedTypes() goTypes {
	types := goTypes{}
	types.addMessages(FruitArray{}, Image{}, CompressedImage{}, CameraInfo{}, Clock{}, DiagnosticArray{}, ParameterEvent{}, TransitionEvent{})
	types.addMessages(TFMessage{}, PoseArray{}, MarkerArray{}, Detection2DArray{}, Detection3DArray{})
	addService(types, ApplyPlanningScene)
	addService(types, GetPlanningScene)
	addService(types, GraspPlanning)
	addService(types, Reserve)
	addService(types, Release)
	addService(types, Report)
	addService(types, Freeze)
	addService(types, Clear)
	addService(types, GetParameters)
	addService(types, GetParameterTypes)
	addService(types, DescribeParameters)
	addService(types, ListParameters)
	addService(types, SetParameters)
	addService(types, SetParametersAtomically)
	addService(types, ChangeState)
	addService(types, GetState)
	addService(types, GetAvailableStates)
	addService(types, GetAvailableTransitions)
	return types
}

// TestTypesMatchRclpy fills each struct with distinct values, which rclpy must
// read under the same names and then write back.
func TestTypesMatchRclpy(t *testing.T) {
	types := checkedTypes()
	services, _ := filepath.Glob("../../../srv/*.srv")
	for _, file := range services {
		if name := "apple_detector/srv/" + strings.TrimSuffix(filepath.Base(file), ".srv"); types[name+"_Request"] == nil {
			t.Errorf("%s is not checked", name)
		}
	}

	sent, fields := map[string][]byte{}, map[string][]string{}
	for name, goType := range types {
		v, f := reflect.New(goType), filler{}
		f.fill(v.Elem(), "")
		sent[name], fields[name] = cdr.Marshal(v.Interface()), f.fields
	}
	input, err := json.Marshal(sent)
	if err != nil {
		t.Fatal(err)
	}
	python := exec.CommandContext(t.Context(), "python3", "testdata/read_back.py")
	python.Stdin, python.Stderr = bytes.NewReader(input), t.Output()
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	var read map[string]struct {
		Fields []string
		Data   []byte
	}
	if err := json.Unmarshal(output, &read); err != nil {
		t.Fatal(err)
	}

	for name, goType := range types {
		if got, want := strings.Join(read[name].Fields, " "), strings.Join(fields[name], " "); got != want {
			t.Errorf("%s: rclpy read\n%s\nbut Go wrote\n%s", name, got, want)
		}
		back := reflect.New(goType).Interface()
		if err := cdr.Unmarshal(read[name].Data, back); err != nil || !bytes.Equal(cdr.Marshal(back), sent[name]) {
			t.Errorf("%s came back from rclpy as %+v, %v", name, back, err)
		}
	}
}

// filler gives every field a value, and lists them as "path=value".
type filler struct {
	fields []string
}

func (f *filler) fill(v reflect.Value, path string) {
	n := 1 + len(f.fields)%120 // It fits every type of number.
	switch v.Kind() {
	case reflect.Struct:
		for field, member := range v.Fields() {
			if field.Anonymous {
				f.fill(member, path)
			} else if field.IsExported() && field.Tag.Get("cdr") != "-" {
				f.fill(member, path+"."+strings.ToLower(field.Name))
			}
		}
		return
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem(), path+"[0]")
		return
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i), fmt.Sprintf("%s[%d]", path, i))
		}
		return
	case reflect.String:
		v.SetString(fmt.Sprint(n))
	case reflect.Bool:
		n %= 2
		v.SetBool(n == 1)
	default:
		v.Set(reflect.ValueOf(n).Convert(v.Type()))
	}
	f.fields = append(f.fields, fmt.Sprintf("%s=%d", path, n))
}
