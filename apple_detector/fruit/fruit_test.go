package fruit

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"orchard/apple_detector/geom"
)

// captures returns the first group of each match in a file.
func captures(t *testing.T, path, pattern string) (all []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
		all = append(all, match[1])
	}
	return all
}

func TestJSONHasTheMessagesFieldsInOrder(t *testing.T) {
	want := captures(t, "../../msg/Fruit.msg", `(?m)^[^#\s]+ ([a-z_]+)$`)
	got := append([]string{"x", "y", "radius"}, captures(t, "fruit.go", `json:"(\w\w+)`)...)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWordsAreTheMessagesConstants(t *testing.T) {
	got, want := captures(t, "status.go", `= "(\w+)"`), captures(t, "../../msg/Fruit.msg", `="(\w+)"`)
	if len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnUnknownPositionIsAbsentFromJSON(t *testing.T) {
	var f Fruit
	if text, err := json.Marshal(f); err != nil || regexp.MustCompile(`"(position|diameter|covariance|grasp)"`).Match(text) {
		t.Errorf("got %s, %v", text, err)
	}
	f.Place(geom.Sphere{Centre: geom.Vec{X: 1, Y: 2, Z: 3}}, geom.Mat4{})
	if text, err := json.Marshal(f); err != nil || !strings.Contains(string(text), `"position":{"x":1,"y":2,"z":3}`) {
		t.Errorf("got %s, %v", text, err)
	}
}
