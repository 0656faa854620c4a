// Package labels reads folders of photos whose fruit is boxed in YOLO or COCO form.
package labels

import (
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"orchard/apple_detector/frame"
)

// MaxFileBytes is the size of the largest label file that is read.
const MaxFileBytes = 1 << 30

// Label is one boxed thing.
type Label struct {
	Box
	Class string // YOLO's number or COCO's name.
	Crowd bool   // The box holds many fruit that were not told apart.
}

// Photo is a photo and its labels.
type Photo struct {
	Path string

	labels        []Label
	width, height float64 // Of the picture that was labelled: 0 if unstated, and 1 for fractions.
}

// Count returns the number of labels.
func (p Photo) Count() int { return len(p.labels) }

// Read returns the picture, in the decoder's buffers, and its labels in its pixels.
func (p Photo) Read(decoder *frame.Decoder) (frame.Image, []Label, error) {
	picture, err := decoder.Photo(p.Path)
	if err != nil {
		return frame.Image{}, nil, err
	}
	scaled, err := p.inPixels(picture.Width, picture.Height)
	return picture, scaled, err
}

func (p Photo) inPixels(width, height int) ([]Label, error) {
	x, y := 1.0, 1.0
	if p.width > 0 && p.height > 0 {
		x, y = float64(width)/p.width, float64(height)/p.height
	}
	if p.width > 1 && math.Abs(x/y-1) > 0.02 {
		return nil, fmt.Errorf("%s is %d x %d, but was labelled at %g x %g; was it turned or cropped since?",
			p.Path, width, height, p.width, p.height)
	}
	scaled := slices.Clone(p.labels)
	for i := range scaled {
		scaled[i].Box = scaled[i].Scaled(x, y)
		if scaled[i].Left > float64(width) || scaled[i].Top > float64(height) {
			return nil, fmt.Errorf("%s is %d x %d, but has a label outside that", p.Path, width, height)
		}
	}
	return scaled, nil
}

// Set is a labelled collection.
type Set struct {
	Photos   []Photo
	Warnings []string // What was assumed or left out.
}

// Open reads a COCO file, a YOLO folder, or a folder with one COCO file. It keeps
// the labels of the given classes, which may be omitted if only one is used.
func Open(path string, classes []string) (Set, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Set{}, err
	}
	read := readCOCO
	if info.IsDir() {
		read = readFolder
	}
	set, err := read(path)
	if err != nil {
		return Set{}, err
	}
	if err := set.keep(classes); err != nil {
		return Set{}, fmt.Errorf("%s: %w", path, err)
	}
	return set, nil
}

func readFolder(folder string) (Set, error) {
	photos, labels := yoloFolders(folder)
	if texts := filesOfType(labels, ".txt"); len(texts) > 0 {
		return readYOLO(photos, texts)
	}
	found := append(filesOfType(folder, ".json"), filesOfType(filepath.Join(folder, "annotations"), ".json")...)
	switch len(found) {
	case 0:
		return Set{}, fmt.Errorf("%s holds no YOLO .txt labels, and %s no COCO .json file; "+
			"if the photos are split into subfolders, name one, such as images/val", labels, folder)
	case 1:
		return readCOCO(found[0])
	}
	return Set{}, fmt.Errorf("%s holds %d .json files; name the COCO file to read", folder, len(found))
}

// keep drops the labels of other classes.
func (s Set) keep(classes []string) error {
	seen := map[string]bool{}
	for _, photo := range s.Photos {
		for _, label := range photo.labels {
			seen[label.Class] = true
		}
	}
	used := slices.Sorted(maps.Keys(seen))
	if len(classes) == 0 {
		if len(used) > 1 {
			return fmt.Errorf("the labels have the classes %q; say which are fruit with --class", used)
		}
		return nil
	}
	for _, class := range classes {
		if !seen[class] {
			return fmt.Errorf("no label has the class %q; they have %q", class, used)
		}
	}
	for i := range s.Photos {
		s.Photos[i].labels = slices.DeleteFunc(s.Photos[i].labels, func(l Label) bool { return !slices.Contains(classes, l.Class) })
	}
	return nil
}

// filesOfType lists a folder's visible files, if it has any, less the notes that labelling tools leave.
func filesOfType(folder, extension string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		isNote := name == "classes.txt" || strings.HasPrefix(name, "readme")
		if !entry.IsDir() && name[0] != '.' && filepath.Ext(name) == extension && !isNote {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// readText returns a file as UTF-8.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d bytes", path, MaxFileBytes)
	}
	return io.ReadAll(transform.NewReader(io.LimitReader(file, MaxFileBytes), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
