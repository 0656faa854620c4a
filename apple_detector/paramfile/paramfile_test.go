package paramfile

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"orchard/apple_detector/settings"
)

func values(table Table, node string) map[string]any {
	all := map[string]any{}
	for _, p := range table.For(node) {
		all[p.Name] = p.Value
	}
	return all
}

func parsed(t *testing.T, text string) Table {
	t.Helper()
	table, err := parseFile("f.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestValuesAreTypedAsByRCL(t *testing.T) {
	for text, want := range map[string]any{
		"1": int64(1), "-0x10": int64(-16), "010": int64(8), "08": 8.0, "1.": 1.0, "1e3": 1000.0, "-.inf": math.Inf(-1),
		"y": true, "Off": false, "tRUE": "tRUE", "'1'": "1", `""`: "", "!!str 5": "5", "1_000": "1_000", "0b1": "0b1",
		"1,5": "1,5", "~": "~", "[1, 2]": []int64{1, 2}, "[a, 'y']": []string{"a", "y"}, "[]": nil,
	} {
		table, err := ParseRule("a.b:=" + text)
		if got := values(table, "/n"); err != nil || !reflect.DeepEqual(got, map[string]any{"a.b": want}) {
			t.Errorf("%s gave %#v, %v; want %#v", text, got, err, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	for pattern, want := range map[string]bool{
		"/**": true, "**": true, "/a/b": true, "a/b": true, "/*/b": true, "/**/b": true, "/a/**/b": true, "/a/*": true,
		"/*": false, "b": false, "/a": false, "/a/*/b": false, "/a/.": false, "/a/(": false,
	} {
		if Matches(pattern, "/a/b") != want {
			t.Errorf("%s matches /a/b: want %v", pattern, want)
		}
	}
}

const sample = `# Größe
/**:
  ros__parameters:
    min_score: 0.25
    min_radius: 20
    use_sim_time: true
    start_type_description_service: true
    mask: []
    qos_overrides:
      /parameter_events:
        publisher: {depth: 1000}
apple_detector:
  ros__parameters:
    pipeline: young
    locate:
      max_wait: 1.0
other:
  node:
    ros__parameters: {its_own: 1}
`

func TestTheFirstAppearanceOfAPatternDecidesWhatWins(t *testing.T) {
	table := parsed(t, sample)
	for _, rule := range []string{"pipeline:=overlapped", "min_score:=0.75", "other:min_radius:=5"} {
		overrides, err := ParseRule(rule)
		if err != nil {
			t.Fatal(err)
		}
		table.Merge(overrides)
	}
	got, err := table.Settings("/apple_detector")
	if err != nil || got.Pipeline != settings.PipelineYoung || got.MinScore != 0.75 || got.MinRadius != 20 || got.MaxWait != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFilesFromWindowsEditors(t *testing.T) {
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(crlf)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := values(parsed(t, sample), "/apple_detector")
	for _, text := range []string{crlf, "\ufeff" + crlf, string(wide)} {
		if got := values(parsed(t, text), "/apple_detector"); !reflect.DeepEqual(got, want) {
			t.Errorf("%.12q gave %v, want %v", text, got, want)
		}
	}
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	const head = "/**:\n  ros__parameters:\n"
	path := filepath.Join(t.TempDir(), "f.yaml")
	for text, want := range map[string]string{
		head + "    min_radus: 5":                      `f.yaml:3: unknown parameter "min_radus"; the nearest is "min_radius"`,
		head + "    min_score: 0,5":                    "f.yaml:3: min_score must be a double, not a string",
		head + "    min_score: .nan":                   "f.yaml:3: min_score must be from 0 to 1",
		head + "    min_score:":                        "f.yaml:3: min_score: there is no value",
		head + "    mask: [0, 0, 0.5, 1]":              "f.yaml:3: mask: a list's items must be of one type",
		head + "    min_radius: &r 5\n    threads: *r": "aliases",
		head + "    min_radius: 500":                   "must not exceed max_radius",
		head + "\tmin_score: 1":                        "f.yaml: yaml: line 3",
		head + "  min_score: 1":                        "f.yaml:2:",
		"min_score: 1":                                 "f.yaml:1: parameters belong under a node's name",
		"ros__parameters:\n  min_score: 1":             `f.yaml:1: "ros__parameters" belongs under a node's name`,
		strings.Repeat("#", MaxFileBytes+1):            "limit",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		table, err := ReadFile(path)
		if err == nil {
			_, err = table.Settings("/apple_detector")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want an error with %q", text, err, want)
		}
	}
	for _, rule := range []string{"min_score=1", "min_score:=", ":=1", "a:={b: 1}", "a:=[[1]]"} {
		if _, err := ParseRule(rule); err == nil || !strings.Contains(err.Error(), rule) {
			t.Errorf("%s gave %v", rule, err)
		}
	}
}

func FuzzFileAndRule(f *testing.F) {
	f.Add(sample)
	f.Add("apple_detector:mask:=[0.0, 0x1p-2, 1e0, .inf]")
	f.Fuzz(func(t *testing.T, text string) {
		table, _ := parseFile("f.yaml", []byte(text))
		rule, _ := ParseRule(text)
		table.Merge(rule)
		if s, err := table.Settings("/apple_detector"); err == nil && !(s.MinScore >= 0 && s.MinRadius <= s.MaxRadius) {
			t.Fatalf("accepted %+v", s.Detect)
		}
	})
}
