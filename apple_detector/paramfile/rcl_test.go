//go:build ros

package paramfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"orchard/apple_detector/paramfile"
	"orchard/apple_detector/ros/rcl"
)

// meaning writes what a table gives each of several nodes.
func meaning(table paramfile.Table) string {
	var lines []string
	for _, node := range []string{"/apple_detector", "/arm/apple_detector", "/other"} {
		for _, p := range table.For(node) {
			lines = append(lines, fmt.Sprintf("%s %s = %T %#v", node, p.Name, p.Value, p.Value))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// TestAgreesWithRCL gives this reader and the real one the same arguments. An
// argument with a line break is a file's content; any other is a -p rule.
func TestAgreesWithRCL(t *testing.T) {
	t.Setenv("ROS_DOMAIN_ID", "87")
	t.Setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "OFF")
	const all, ours = "/**:\n  ros__parameters:\n", "apple_detector:\n  ros__parameters:\n"
	const ordinary = "# Größe\n" + all + "    a: 1\n    b: {c: [0.5, 1.0]}\n"
	var rules []string
	values := all
	for i, text := range strings.Split(`1|-1|+1|0x1F|-0x10|010|08|0b1|0o7|1_000|99999999999999999999|1.|.5|1e3|1E-3|1e999|0x1p-2|1,5|1.5.2|`+
		`.nan|.NaN|.inf|-.inf|+.INF|nan|inf|-Infinity|y|N|yes|Off|tRUE|True|'1'|"true"|""|!!str 5|~|null|a b|/a/b|2001-01-01|1:30|`+
		`[]|[1, 2]|[1.0, 2e0]|[y, n]|[a, '1']|1 # one`, "|") {
		rules = append(rules, fmt.Sprintf("v%d:=%s", i, text))
		values += fmt.Sprintf("    v%d: %s\n", i, text)
	}
	crlf := strings.ReplaceAll(ordinary, "\n", "\r\n")
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(crlf)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, arguments := range map[string][]string{
		"values in rules":        rules,
		"values in a file":       {values},
		"the later wins":         {"a:=0", ordinary, "b.c:=x", all + "    a: 2\n    a: 3\n"},
		"a later double":         {ordinary, "a:=2.5", "m:=[1, 2]", "m:=[0.5]"}, // Given them all at once, rcl keeps the integers.
		"a node's name beats -p": {ordinary + ours + "    a: 2\n", "a:=3"},
		"unless it came first":   {ours + "    a: 2\n" + ordinary, "apple_detector:a:=4", "other:d:=4"},
		"two spellings":          {ours + "    a: 1\n/" + ours + "    a: 2\n", "apple_detector:a:=3"},
		"namespaces":             {"arm:\n  apple_detector:\n    ros__parameters: {a: 1}\n/*:\n  ros__parameters: {b: 2}\n/**/apple_detector:\n  ros__parameters: {c: 3}\n"},
		"a dump":                 {"/" + ours + "    a:\n    - 1.0\n    - 2.0\n    qos_overrides:\n      /parameter_events:\n        publisher:\n          depth: 1000\n    b: ''\n"},
		"groups":                 {all + "    a:\n      b.c: 1\n      d:\n        e: 2\n      f: 3\n    g: 4\n"},
		"a QoS rule":             {"qos_overrides./image.subscription.depth:=1"},
		"two documents":          {"---\n" + ordinary + "---\n" + ours + "    d: 1\n...\n"},
		"CRLF":                   {crlf},
		"a byte order mark":      {"\ufeff" + crlf},
		"a mark before a key":    {"\ufeff" + all + "    a: 1\n"},
		"UTF-16":                 {string(wide)},
		"Latin-1":                {"# Gr\xf6\xdfe\n" + ordinary},
		"tabs":                   {all + "\ta: 1\n"},
		"comments only":          {"# nothing\n"},
		"no node":                {"ros__parameters:\n  a: 1\n"},
		"no ros__parameters":     {"apple_detector:\n  a: 1\n"},
		"no parameters":          {all},
		"an empty group":         {all + "    a: {}\n    b: 1\n"},
		"no value":               {all + "    a:\n"},
		"a mixed list":           {"a:=[1, 2.5]"},
		"a list of lists":        {all + "    a: [[1], [2]]\n"},
		"an alias":               {all + "    a: &x 1\n    b: *x\n"},
		"a rule with no value":   {"a:="},
		"a rule with no colon":   {"a=1"},
		"a rule with spaces":     {"a := 1"},
	} {
		t.Run(name, func(t *testing.T) {
			var (
				table    paramfile.Table
				refusal  error
				commands = []string{"test", "--ros-args"}
			)
			for _, argument := range arguments {
				flag, read := "-p", paramfile.ParseRule
				if strings.Contains(argument, "\n") {
					path := filepath.Join(t.TempDir(), "f.yaml")
					if err := os.WriteFile(path, []byte(argument), 0o600); err != nil {
						t.Fatal(err)
					}
					flag, read, argument = "--params-file", paramfile.ReadFile, path
				}
				overrides, err := read(argument)
				if err != nil {
					refusal = err
				}
				table.Merge(overrides)
				commands = append(commands, flag, argument)
			}
			node, err := rcl.Open("apple_detector", commands)
			if err == nil {
				defer func() { _ = node.Close() }()
			}
			if (err == nil) != (refusal == nil) {
				t.Fatalf("rcl says %v, and we say %v", err, refusal)
			}
			if err == nil && meaning(table) != meaning(node.Overrides()) {
				t.Errorf("rcl reads\n%s\nand we read\n%s", meaning(node.Overrides()), meaning(table))
			}
		})
	}
}
