package track

import (
	"strings"
	"testing"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/locate/locatetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// reserved returns a rig that has seen the fruit 1 and 2, and reserved the first.
func reserved(t *testing.T) (*rig, Object) {
	r := newRig(true)
	r.film(3, apple(0, 0, 1), apple(0.3, 0, 1))
	object, err := r.Reserve(1)
	must(t, err)
	return r, object
}

func TestAReservedFruitStaysPutWhileItsMeasurementsGoOut(t *testing.T) {
	r, object := reserved(t)
	for x := 0.0; x > -0.3; x -= 0.01 {
		if f := r.film(1, apple(x, 0, 1))[0]; f.ID != 1 || f.State != fruit.Reserved || f.Position.X != x {
			t.Fatalf("at %g: id %d is %s at %v", x, f.ID, f.State, f.Position)
		}
	}
	r.frame.View = locatetest.View(r.frame.View.Calibration, 1.5, nil)
	r.film(1000)
	r.Clear()
	if scene := r.Scene(); len(scene) != 1 || scene[0] != object {
		t.Fatalf("got %v, want only %v", scene, object)
	}
	must(t, r.Release(1))
	r.film(1)
	r.wantScene(t)
}

func TestAClaimedFruitSeenElsewhereGetsNoTwin(t *testing.T) {
	r, _ := reserved(t)
	r.Hold([]uint64{1})
	must(t, r.Report(1, fruit.Picked))
	r.film(60)
	if f := r.film(30, apple(-0.1, 0.05, 0.35))[0]; f.State != fruit.Tentative {
		t.Errorf("what may be the held fruit is %s", f.State)
	}
	r.wantScene(t, 1, 2)
}

func TestAFruitSeenBesideTheClaimedOneIsNoTwin(t *testing.T) {
	r, _ := reserved(t)
	r.film(3, apple(0, 0, 1), apple(-0.08, 0, 1))
	r.wantScene(t, 1, 2, 3)
}

func TestOutcomes(t *testing.T) {
	r, _ := reserved(t)
	must(t, r.Report(1, fruit.Picked))
	must(t, r.Report(2, fruit.Failed))
	fruits := r.film(10, apple(0, 0, 1), apple(0.3, 0, 1))
	if fruits[0].State != fruit.Picked || fruits[1].State != fruit.Failed {
		t.Errorf("got %s and %s", fruits[0].State, fruits[1].State)
	}
	r.wantScene(t, 2)
	_, err := r.Reserve(2) // A second try is the picker's choice.
	must(t, err)
}

func TestAFruitThatIsLetGoLeavesTheScene(t *testing.T) {
	r := newRig(true)
	r.film(3, apple(0, 0, 1))
	r.Hold([]uint64{1})
	r.Clear()
	r.wantScene(t, 1)
	r.Hold(nil)
	r.wantScene(t)
}

func TestIDsOfAnEarlierRunAreAvoided(t *testing.T) {
	r, _ := reserved(t)
	r.Avoid(40)
	wantIDs(t, r.film(1, apple(0, 0, 1), apple(0.3, 0, 1)), 1, 41)
}

func TestAFrozenSceneChangesOnlyByCommand(t *testing.T) {
	r := newRig(true)
	r.film(3, apple(0, 0, 1), apple(0.3, 0, 1))
	r.Freeze(true)
	wantIDs(t, r.film(1000, apple(0.02, 0, 1), apple(-0.3, 0, 1)), 1, 3)
	r.wantScene(t, 1, 2)
	if object, err := r.Reserve(1); err != nil || object.Centre.X != 0 {
		t.Errorf("reserved %v, %v", object, err)
	}
	must(t, r.Report(1, fruit.Picked))
	r.wantScene(t, 2)
	r.Freeze(false)
	r.film(1)
	r.wantScene(t, 3)
}

func TestRefusalsSayWhy(t *testing.T) {
	r, _ := reserved(t)
	r.film(1, apple(0, 0, 1), apple(-0.3, 0, 1))
	reserve := func(id uint64) error { _, err := r.Reserve(id); return err }
	for want, err := range map[string]error{
		"already reserved":    reserve(1),
		"not in the scene":    reserve(3),
		"no fruit has the id": reserve(0),
		"not reserved":        r.Release(2),
		"the outcome must be": r.Report(1, ""),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
