package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"orchard/apple_detector/paramfile"
	"orchard/apple_detector/settings"
)

const root = "../../.."

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for path, want := range map[string]string{"params/default.yaml": defaultsFile(), "docs/parameters.md": parametersPage()} {
		if got, err := os.ReadFile(filepath.Join(root, path)); err != nil || string(got) != want {
			t.Errorf("%s is stale; run: go generate ./apple_detector/cmd/apple_detector", path)
		}
	}
}

func TestThePrintedFileHoldsEveryDefaultWithItsType(t *testing.T) {
	text, _, _ := execute(t, "parameters")
	path := filepath.Join(t.TempDir(), "default.yaml")
	put(t, path, text)
	table, err := paramfile.ReadFile(path)
	if err != nil || len(table) != 1 || table[0].Pattern != "/**" || len(table[0].Parameters) != len(settings.Declarations()) {
		t.Fatalf("got %v, %v", table, err)
	}
	for i, d := range settings.Declarations() {
		p, want := table[0].Parameters[i], reflect.ValueOf(d.Default)
		if want.CanInt() {
			want = reflect.ValueOf(want.Int())
		}
		emptyList := p.Value == nil && want.Kind() == reflect.Slice && want.Len() == 0
		if p.Name != d.Name || !emptyList && !reflect.DeepEqual(p.Value, want.Interface()) {
			t.Errorf("got %s = %#v, want %s = %#v", p.Name, p.Value, d.Name, d.Default)
		}
	}
}

func TestTheVersionIsThePackages(t *testing.T) {
	var manifest struct {
		Version string `xml:"version"`
	}
	text, err := os.ReadFile(filepath.Join(root, "package.xml"))
	if err != nil || xml.Unmarshal(text, &manifest) != nil || manifest.Version != version {
		t.Errorf("package.xml has %q (%v), and the program %q", manifest.Version, err, version)
	}
}
