package paramfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxFileBytes is the size of the largest parameter file that is read.
const MaxFileBytes = 1 << 20

// ReadFile reads the argument of --params-file.
func ReadFile(path string) (Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > MaxFileBytes {
		return nil, fmt.Errorf("%s: the file is past the limit of %d MiB for parameters", path, MaxFileBytes>>20)
	}
	return parseFile(path, text)
}

func parseFile(path string, text []byte) (Table, error) {
	r := fileReader{path: path}
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := documents.Decode(&document); errors.Is(err, io.EOF) {
			return r.table, nil
		} else if err != nil && bytes.ContainsAny(text, "\t\u00a0") { // They cannot be seen, and the parser does not name them.
			return nil, fmt.Errorf("%s: %w (the file has tabs or no-break spaces, where YAML may need plain ones)", path, err)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if err := r.nodes(document.Content[0], ""); err != nil {
			return nil, err
		}
	}
}

type fileReader struct {
	path  string
	table Table
}

// nodes reads the levels that name nodes, down to each "ros__parameters".
func (r *fileReader) nodes(level *yaml.Node, pattern string) error {
	if level.Kind != yaml.MappingNode {
		return fmt.Errorf(`%s: parameters belong under a node's name, such as "/**:", and then "ros__parameters:"`, r.at(level))
	}
	return eachEntry(level, func(key, content *yaml.Node) error {
		switch {
		case key.Value != "ros__parameters" && pattern == "":
			return r.nodes(content, key.Value)
		case key.Value != "ros__parameters":
			return r.nodes(content, strings.TrimSuffix(pattern, "/")+"/"+strings.TrimPrefix(key.Value, "/"))
		case pattern == "":
			return fmt.Errorf(`%s: "ros__parameters" belongs under a node's name, such as "/**:"`, r.at(key))
		case content.Kind != yaml.MappingNode:
			return fmt.Errorf(`%s: "ros__parameters" must have parameters indented under it`, r.at(key))
		}
		section := Section{Pattern: pattern}
		if err := r.parameters(content, "", &section); err != nil {
			return err
		}
		r.table.Merge(Table{section})
		return nil
	})
}

// parameters reads a group, joining the names of nested ones with dots.
func (r *fileReader) parameters(group *yaml.Node, prefix string, section *Section) error {
	return eachEntry(group, func(key, content *yaml.Node) error {
		name := prefix + key.Value
		if content.Kind == yaml.MappingNode && len(content.Content) > 0 {
			return r.parameters(content, name+".", section)
		}
		v, err := value(content)
		if err != nil {
			return fmt.Errorf("%s: %s: %w", r.at(key), name, err)
		}
		section.Parameters = append(section.Parameters, Parameter{name, v, r.at(key)})
		return nil
	})
}

func (r *fileReader) at(node *yaml.Node) string {
	return fmt.Sprintf("%s:%d", r.path, node.Line)
}

func eachEntry(mapping *yaml.Node, visit func(key, content *yaml.Node) error) error {
	for i := 0; i < len(mapping.Content); i += 2 {
		if err := visit(mapping.Content[i], mapping.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}
