// Package paramfile reads ROS 2 parameter files and -p rules without ROS, and
// gives them the meaning that rcl and rclcpp give them.
package paramfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Parameter is one override. Its value is a bool, int64, float64 or string, a
// slice of one of those, or nil for an empty list.
type Parameter struct {
	Name   string
	Value  any
	Origin string // The file and line, or the rule.
}

// Section holds the overrides for the nodes that a pattern matches.
type Section struct {
	Pattern    string
	Parameters []Parameter
}

// Table holds sections in the order that their patterns first appeared.
type Table []Section

// Merge adds the overrides of a later file or rule.
func (t *Table) Merge(later Table) {
	for _, section := range later {
		i := slices.IndexFunc(*t, func(s Section) bool { return s.Pattern == section.Pattern })
		if i < 0 {
			i, *t = len(*t), append(*t, Section{Pattern: section.Pattern})
		}
		(*t)[i].Parameters = append((*t)[i].Parameters, section.Parameters...)
	}
}

// For returns the override that wins for each of a node's parameters: the last
// in the table, however specific the patterns are.
func (t Table) For(node string) []Parameter {
	var winners []Parameter
	index := map[string]int{}
	for _, section := range t {
		if !Matches(section.Pattern, node) {
			continue
		}
		for _, p := range section.Parameters {
			if i, seen := index[p.Name]; seen {
				winners[i] = p
			} else {
				index[p.Name], winners = len(winners), append(winners, p)
			}
		}
	}
	return winners
}

var wildcards = strings.NewReplacer(`/\*\*`, `(/\w+)*`, `/\*`, `/\w+`)

// Matches reports whether a pattern covers a node's full name. In a pattern,
// "/*" is one part of the name and "/**" is any number of parts.
func Matches(pattern, node string) bool {
	absolute := func(name string) string { return "/" + strings.TrimPrefix(name, "/") }
	matched, err := regexp.MatchString("^"+wildcards.Replace(regexp.QuoteMeta(absolute(pattern)))+"$", absolute(node))
	return err == nil && matched
}

var ruleForm = regexp.MustCompile(`(?s)^(?:(\w+):)?([\w./]+):=(.*)$`)

// ParseRule reads the argument of -p: "name:=value" or "node:name:=value".
func ParseRule(rule string) (Table, error) {
	origin := "-p " + rule
	parts := ruleForm.FindStringSubmatch(rule)
	if parts == nil {
		return nil, fmt.Errorf("%s: write it as name:=value", origin)
	}
	pattern, name := parts[1], parts[2]
	if pattern == "" {
		pattern = "/**"
	}
	value, err := parseValue(parts[3])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", origin, err)
	}
	return Table{{pattern, []Parameter{{name, value, origin}}}}, nil
}
