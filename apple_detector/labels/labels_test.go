package labels

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"orchard/apple_detector/frame"
)

// Both describe twoBoxes in a photo of 200 x 100.
const (
	yolo = "0 0.25 0.5 0.1 0.2\n0 0.75 0.25 0.2 0.3\n"
	coco = `{"images": [{"id": 7, "file_name": "a.png", "width": 200, "height": 100}],
"categories": [{"id": 0, "name": "fruit"}, {"id": 1, "name": "apple"}],
"annotations": [{"image_id": 7, "category_id": 1, "bbox": [40, 40, 20, 20], "iscrowd": 0},
{"image_id": 7, "category_id": 1, "bbox": [130, 10, 40, 30]}]}`
)

var twoBoxes = []Box{{40, 40, 60, 60}, {130, 10, 170, 40}}

type files map[string]string

// write makes the files, with a photo for each .png or .jpg, and returns their folder.
func write(t *testing.T, all files) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range all {
		path := filepath.Join(folder, name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err == nil && (strings.HasSuffix(name, ".png") || strings.HasSuffix(name, ".jpg")) {
			err = frame.WritePhoto(path, frame.NewImage(200, 100))
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func readFirst(path string, classes ...string) ([]Label, error) {
	set, err := Open(path, classes)
	if err != nil {
		return nil, err
	}
	_, all, err := set.Photos[0].Read(new(frame.Decoder))
	return all, err
}

func wantTwoBoxes(t *testing.T, name, path string, classes ...string) {
	t.Helper()
	got, err := readFirst(path, classes...)
	if err != nil || len(got) != 2 || got[0].IoU(twoBoxes[0]) < 0.9999 || got[1].IoU(twoBoxes[1]) < 0.9999 || got[0].Crowd {
		t.Errorf("%s: got %+v, error %v", name, got, err)
	}
}

func inYOLO(text string) files { return files{"a.png": "", "a.txt": text} }

func inCOCO(changes ...string) files {
	return files{"a.png": "", "set.json": strings.NewReplacer(changes...).Replace(coco)}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for name, all := range map[string]files{
		"YOLO":             inYOLO(yolo),
		"Notepad":          inYOLO("\ufeff" + strings.TrimSpace(strings.ReplaceAll(yolo, "\n", "\r\n"))),
		"PowerShell":       inYOLO(utf16(yolo)),
		"carriage returns": inYOLO(strings.ReplaceAll(yolo, "\n", "\r")),
		"tabs and blanks":  inYOLO("\n# row 3\n" + strings.ReplaceAll(yolo, " ", " \t") + " \n"),
		"decimal commas":   inYOLO(strings.ReplaceAll(yolo, ".", ",")),
		"numpy":            inYOLO("0.0e+00 2.5e-01 5e-01 1e-01 2e-01\n0.0 .75 .25 .2 .3"),
		"polygon":          inYOLO("0 0.2 0.5 0.25 0.4 0.3 0.5 0.25 0.6\n0 0.75 0.25 0.2 0.3"),
		"labelImg":         {"a.png": "", "a.TXT": yolo, "classes.txt": "apple", "._a.txt": "\x00"},
		"COCO":             inCOCO(),
		"COCO in UTF-16":   inCOCO(coco, utf16(coco)),
		"COCO with a BOM":  inCOCO(coco, "\ufeff"+coco),
		"Windows paths":    inCOCO("a.png", `C:\\Users\\me\\a.png`),
		"mixed ids":        inCOCO(`"id": 7`, `"id": "7"`, `"image_id": 7`, `"image_id": 7.0`, `"iscrowd": 0`, `"iscrowd": false`),
		"no size":          inCOCO(`, "width": 200, "height": 100`, ""),
		"resized since":    inCOCO("200", "400", "100", "200", "40, 40, 20, 20", "80, 80, 40, 40", "130, 10, 40, 30", "260, 20, 80, 60"),
		"Roboflow's notes": {"a.png": "", "_annotations.coco.json": coco, "README.roboflow.txt": "Exported."},
	} {
		wantTwoBoxes(t, name, write(t, all))
	}
}

func TestLayouts(t *testing.T) {
	folder := write(t, files{
		"one/images/a.png": "", "one/labels/a.txt": yolo,
		"two/images/val/a.png": "", "two/labels/val/a.txt": yolo,
		"three/images/a.png": "", "three/annotations/instances_default.json": coco,
		"four/val2017/a.png": "", "four/annotations/instances_val2017.json": coco,
	})
	for _, path := range []string{"one", "one/images", "two/images/val", "three", "four/annotations/instances_val2017.json"} {
		wantTwoBoxes(t, path, filepath.Join(folder, path))
	}
}

func TestChoosingClasses(t *testing.T) {
	wantTwoBoxes(t, "YOLO", write(t, inYOLO("3 0.5 0.5 0.1 0.1\n"+yolo)), "0")
	wantTwoBoxes(t, "COCO", write(t, inCOCO(`"annotations": [`, `"annotations": [{"image_id": 7, "category_id": 0, "bbox": [1, 1, 9, 9]},`)), "apple")
	if _, err := readFirst(write(t, inCOCO()), "pear"); err == nil || !strings.Contains(err.Error(), `"apple"`) {
		t.Errorf("an unknown class gave %v", err)
	}
}

func TestUnpairedFilesAreWarnedOf(t *testing.T) {
	set, err := Open(write(t, files{"a.png": "", "a.txt": yolo, "b.png": "", "c.txt": yolo}), nil)
	if err != nil || len(set.Photos) != 2 || set.Photos[1].Count() != 0 || len(set.Warnings) != 2 ||
		!strings.Contains(set.Warnings[0], "b.png") || !strings.Contains(set.Warnings[1], "c.txt") {
		t.Errorf("got %+v, error %v", set, err)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for want, all := range map[string]files{
		"a.txt: line 3":        inYOLO(yolo + "0 0.5 0.5 0.1"),
		"not pixels":           inYOLO("0 50 50 20 20"),
		"NaN is not from":      inYOLO("0 nan 0.5 0.1 0.1"),
		"spaces between":       inYOLO("0,0.5,0.5,0.1,0.1"),
		`"apple" is not a`:     inYOLO("apple 0.5 0.5 0.1 0.1"),
		"--class":              inYOLO(yolo + "1 0.5 0.5 0.1 0.1"),
		"either of two photos": {"a.png": "", "a.jpg": "", "a.txt": yolo},
		"has a label file":     {"a.png": "", "b.txt": yolo},
		"no YOLO":              {"a.png": ""},
		"name the COCO file":   {"a.json": coco, "b.json": coco},
		"line 4 is not JSON":   inCOCO("30]}", "30],}"),
		"must list":            inCOCO("annotations", "shapes"),
		"cannot be a JSON":     inCOCO("130", `"130"`),
		"four numbers":         inCOCO("130", "null"),
		"in fractions":         inCOCO("40, 40, 20, 20", "0.2, 0.4, 0.1, 0.2"),
		"which no image has":   inCOCO(`"id": 7`, `"id": 8`),
		`"b.png" is neither`:   inCOCO("a.png", "b.png"),
		"turned or cropped":    inCOCO("200", "100", "100", "200"),
		"label outside":        inCOCO("130", "330"),
	} {
		if _, err := readFirst(write(t, all)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func checkBoxes(t *testing.T, all []Label) {
	t.Helper()
	for _, l := range all {
		if width, height := l.Size(); !(width >= 0 && height >= 0) || math.IsInf(l.Area(), 0) {
			t.Fatalf("accepted %+v", l)
		}
	}
}

func FuzzYOLO(f *testing.F) {
	f.Add(yolo)
	f.Add("# polygon\r\n1 0,2 0.5 0.25 0.4 3e-1 0.5")
	f.Fuzz(func(t *testing.T, text string) {
		all, _ := parseYOLO(text)
		checkBoxes(t, all)
	})
}

func FuzzCOCO(f *testing.F) {
	f.Add([]byte(coco))
	f.Fuzz(func(t *testing.T, text []byte) {
		photos, _ := parseCOCO(text)
		for _, photo := range photos {
			all, _ := photo.inPixels(200, 100)
			checkBoxes(t, all)
		}
	})
}
