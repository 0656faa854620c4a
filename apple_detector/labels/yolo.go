package labels

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"orchard/apple_detector/frame"
)

// yoloFolders returns where the photos and labels of a folder would be: in its
// images and labels; in itself and its twin under labels; or both in itself.
func yoloFolders(folder string) (photos, labels string) {
	photos, labels = folder, folder
	if inside := filepath.Join(folder, "images"); exists(inside) {
		photos, labels = inside, inside
	}
	whole, _ := filepath.Abs(photos)
	parent, name := filepath.Split(whole)
	twins := []string{filepath.Join(folder, "labels")}
	if name == "images" {
		twins = append(twins, filepath.Join(photos, "..", "labels"))
	} else if filepath.Base(parent) == "images" {
		twins = append(twins, filepath.Join(photos, "..", "..", "labels", name))
	}
	if i := slices.IndexFunc(twins, exists); i >= 0 {
		labels = twins[i]
	}
	return photos, labels
}

// readYOLO pairs a folder's photos with the label files of the same name.
func readYOLO(folder string, texts []string) (Set, error) {
	paths, err := frame.ListPhotos(folder)
	if err != nil {
		return Set{}, err
	}
	textOf := map[string]string{}
	for _, text := range texts {
		textOf[stem(text)] = text
	}
	var (
		set        Set
		unlabelled []string
		unused     = maps.Clone(textOf)
	)
	for _, path := range paths {
		photo := Photo{Path: path, width: 1, height: 1}
		text, labelled := textOf[stem(path)]
		switch {
		case !labelled:
			unlabelled = append(unlabelled, path)
		case unused[stem(path)] == "":
			return Set{}, fmt.Errorf("%s could label either of two photos; one is %s", text, path)
		default:
			delete(unused, stem(path))
			content, err := readText(text)
			if err != nil {
				return Set{}, err
			}
			if photo.labels, err = parseYOLO(string(content)); err != nil {
				return Set{}, fmt.Errorf("%s: %w", text, err)
			}
		}
		set.Photos = append(set.Photos, photo)
	}
	if len(unlabelled) == len(paths) {
		return Set{}, fmt.Errorf("no photo in %s has a label file of its name; one such file is %s", folder, texts[0])
	}
	if len(unlabelled) > 0 {
		set.Warnings = append(set.Warnings, fmt.Sprintf("%d photo(s) have no label file, and count as free of fruit; the first is %s",
			len(unlabelled), unlabelled[0]))
	}
	if len(unused) > 0 {
		set.Warnings = append(set.Warnings, fmt.Sprintf("%d .txt file(s) have no photo, and are left out; the first is %s",
			len(unused), slices.Min(slices.Collect(maps.Values(unused)))))
	}
	return set, nil
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// parseYOLO returns a file's labels, as fractions of the picture.
func parseYOLO(text string) ([]Label, error) {
	var all []Label
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		number++
		line, _, _ = strings.Cut(line, "#")
		if fields := strings.Fields(line); len(fields) > 0 {
			label, err := parseYOLOLine(fields)
			if err != nil {
				return nil, fmt.Errorf("line %d (%.60q): %w", number, strings.TrimSpace(line), err)
			}
			all = append(all, label)
		}
	}
	return all, nil
}

// parseYOLOLine reads a class and then a box's centre and size, or a polygon's corners.
func parseYOLOLine(fields []string) (Label, error) {
	if len(fields) < 5 || len(fields)%2 == 0 {
		return Label{}, errors.New("want a class and then x, y, width and height, or a polygon's x y pairs, with spaces between")
	}
	numbers := make([]float64, len(fields))
	for i, field := range fields {
		// Labelling tools write decimal commas on some systems. No value here has thousands.
		n, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
		const slack = 0.05 // Tools let a box run a little past the edge.
		switch {
		case err != nil:
			return Label{}, fmt.Errorf("%.20q is not a number", field)
		case i == 0 && !(n >= 0 && n < 1e9 && n == math.Trunc(n)):
			return Label{}, errors.New("the class must be a whole number, 0 or more")
		case i > 0 && !(n >= -slack && n <= 1+slack):
			return Label{}, fmt.Errorf("%g is not from 0 to 1; YOLO gives fractions of the picture, not pixels", n)
		}
		numbers[i] = n
	}
	x, y, width, height := numbers[1], numbers[2], numbers[3], numbers[4]
	box := Box{x - width/2, y - height/2, x + width/2, y + height/2}
	if len(numbers) > 5 {
		box = Box{x, y, x, y}
		for corner := range slices.Chunk(numbers[1:], 2) {
			box = Box{min(box.Left, corner[0]), min(box.Top, corner[1]), max(box.Right, corner[0]), max(box.Bottom, corner[1])}
		}
	} else if width < 0 || height < 0 {
		return Label{}, errors.New("the width and height must not be negative")
	}
	return Label{Box: box, Class: strconv.Itoa(int(numbers[0]))}, nil
}
