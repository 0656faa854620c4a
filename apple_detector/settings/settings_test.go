package settings

import (
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func TestEveryDeclarationIsSound(t *testing.T) {
	s, name := Default(), regexp.MustCompile(`^[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*)*$`)
	if err := s.Check(); err != nil {
		t.Error(err)
	}
	for i, d := range Declarations() {
		if !name.MatchString(d.Name) || !strings.HasSuffix(d.Help, ".") {
			t.Errorf("%q needs a ROS name, and help in sentences", d.Name)
		}
		if err := s.Set(d.Name, d.Default); err != nil {
			t.Errorf("a default is refused: %v", err)
		}
		for j, other := range Declarations() {
			// YAML, as "ros2 param dump" writes it, cannot have a name as both a value and a group.
			if i != j && strings.HasPrefix(other.Name+".", d.Name+".") {
				t.Errorf("%s clashes with %s", d.Name, other.Name)
			}
		}
	}
}

func TestRefusalsNameTheSettingAndTheValue(t *testing.T) {
	for _, c := range []struct {
		name  string
		value any
		want  string
	}{
		{"min_score", 1.5, "min_score must be from 0 to 1, not 1.5"},
		{"min_score", math.NaN(), "not NaN"},
		{"min_score", "high", "min_score must be a double, not a string (high)"},
		{"min_score", nil, "not empty"},
		{"threads", 2.0, "threads must be an integer, not a double"},
		{"pipeline", "Young", `pipeline must be one of young, overlapped, not "Young"`},
		{"mask", []float64{0, 0, 1, math.Inf(1)}, "not +Inf"},
		{"Min_Scor", 1, `the nearest is "min_score"`},
		{"max_wait", 1, `the nearest is "locate.max_wait"`},
	} {
		s := Default()
		if err := s.Set(c.name, c.value); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s = %v: got %v, want %q", c.name, c.value, err, c.want)
		}
	}
}

func TestWholeNumbersServeForDoubles(t *testing.T) {
	s := Default()
	if s.Set("min_radius", int64(25)) != nil || s.Set("mask", []int64{0, 0, 1, 1}) != nil {
		t.Fatal("refused")
	}
	if s.MinRadius != 25 || !reflect.DeepEqual(s.Mask, []float64{0, 0, 1, 1}) {
		t.Errorf("got %v and %v", s.MinRadius, s.Mask)
	}
}

func TestCheckReachesEveryGroup(t *testing.T) {
	for name, value := range map[string]any{"min_radius": 2000, "mask": []float64{1}, "plan.workspace": []float64{1}} {
		s := Default()
		if err := s.Set(name, value); err != nil {
			t.Fatal(err)
		}
		if err := s.Check(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s = %v: got %v", name, value, err)
		}
	}
}

func TestSetChangesOneSettingOrNone(t *testing.T) {
	random, all, s := rand.New(rand.NewPCG(1, 2)), Declarations(), Default()
	for range 1000 {
		d, before := all[random.IntN(len(all))], s
		x := d.Low + (d.High-d.Low)*(2*random.Float64()-0.5)
		x = []float64{x, x, x, d.Low, d.High, math.NaN()}[random.IntN(6)]
		var value any
		legal := x >= d.Low && x <= d.High
		switch d.Default.(type) {
		case float64:
			value = x
		case []float64:
			value = []float64{d.Low, x}
		case int:
			value, legal = int(x), int(x) >= int(d.Low) && int(x) <= int(d.High)
		case bool:
			value, legal = random.IntN(2) == 0, true
		case string:
			value, legal = "anything", d.Choices == nil
		case []string:
			value, legal = []string{"anything"}, true
		}
		if err := s.Set(d.Name, value); (err == nil) != legal {
			t.Fatalf("%s = %v: got %v", d.Name, value, err)
		}
		for _, other := range all {
			want := before.Get(other)
			if legal && other.Name == d.Name {
				want = value
			}
			if got := s.Get(other); !reflect.DeepEqual(got, want) {
				t.Fatalf("after %s = %v, %s is %v, not %v", d.Name, value, other.Name, got, want)
			}
		}
	}
}

func TestANameWithOneLetterLostIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, d := range Declarations() {
		i := random.IntN(len(d.Name))
		if _, err := Lookup(d.Name[:i] + d.Name[i+1:]); err == nil || !strings.HasSuffix(err.Error(), `"`+d.Name+`"`) {
			t.Errorf("%s without letter %d: got %v", d.Name, i, err)
		}
	}
}
