package paramfile

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var errNoValue = errors.New(`there is no value; an empty string is written ""`)

func parseValue(text string) (any, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return nil, errNoValue
	}
	return value(document.Content[0])
}

func value(node *yaml.Node) (any, error) {
	if node.Kind != yaml.SequenceNode {
		return scalar(node)
	}
	items := make([]any, len(node.Content))
	for i, item := range node.Content {
		var err error
		if items[i], err = scalar(item); err != nil {
			return nil, err
		}
	}
	if len(items) == 0 {
		return nil, nil
	}
	switch items[0].(type) {
	case bool:
		return listOf[bool](items)
	case int64:
		return listOf[int64](items)
	case float64:
		return listOf[float64](items)
	}
	return listOf[string](items)
}

func listOf[T any](items []any) (any, error) {
	list := make([]T, len(items))
	for i, item := range items {
		var ok bool
		if list[i], ok = item.(T); !ok {
			return nil, errors.New("a list's items must be of one type; write 1.0 for 1 among doubles")
		}
	}
	return list, nil
}

// rcl types a scalar by YAML 1.1's words and by C's strtoll and strtod.
var (
	trueWords  = strings.Fields("y Y yes Yes YES true True TRUE on On ON")
	falseWords = strings.Fields("n N no No NO false False FALSE off Off OFF")
	integer    = regexp.MustCompile(`^[-+]?(\d+|0[xX][[:xdigit:]]+)$`)
	nonFinite  = regexp.MustCompile(`^(\.(nan|NaN|NAN)|[-+]?\.(inf|Inf|INF))$`)
)

func scalar(node *yaml.Node) (any, error) {
	text := node.Value
	switch {
	case node.Kind == yaml.AliasNode:
		return nil, errors.New("ROS does not support YAML aliases")
	case node.Kind != yaml.ScalarNode:
		return nil, errors.New("a value must be a bool, a number, a string or a list of one of those")
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return text, nil
	case text == "":
		return nil, errNoValue
	case node.Style&yaml.TaggedStyle != 0 && node.Tag == "!!str":
		return text, nil
	case slices.Contains(trueWords, text):
		return true, nil
	case slices.Contains(falseWords, text):
		return false, nil
	case nonFinite.MatchString(text):
		return strconv.ParseFloat(strings.Replace(text, ".", "", 1), 64)
	case strings.Contains(text, "_"): // Go allows it in numbers, and C does not.
		return text, nil
	}
	if n, err := strconv.ParseInt(text, 0, 64); err == nil && integer.MatchString(text) {
		return n, nil
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return x, nil
	}
	return text, nil
}
