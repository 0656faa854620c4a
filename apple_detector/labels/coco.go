package labels

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

type cocoFile struct {
	Images []struct {
		ID            token
		FileName      string `json:"file_name"`
		Width, Height float64
	}
	Annotations []struct {
		ImageID    token `json:"image_id"`
		CategoryID token `json:"category_id"`
		BBox       []*float64
		IsCrowd    token
	}
	Categories []struct {
		ID   token
		Name string
	}
}

// token is an id or a flag, which tools write as numbers, strings or booleans.
type token string

func (t *token) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = token(strings.TrimSuffix(string(data), ".0"))
	return nil
}

func readCOCO(path string) (Set, error) {
	text, err := readText(path)
	if err != nil {
		return Set{}, err
	}
	photos, err := parseCOCO(text)
	if err != nil {
		return Set{}, fmt.Errorf("%s: %w", path, err)
	}
	named := map[string]string{}
	for i, photo := range photos {
		found, err := findPhoto(path, photo.Path)
		if err != nil {
			return Set{}, err
		}
		if other, taken := named[found]; taken {
			return Set{}, fmt.Errorf("%s: the images %q and %q are both %s", path, other, photo.Path, found)
		}
		named[found], photos[i].Path = photo.Path, found
	}
	return Set{Photos: photos}, nil
}

// findPhoto looks where labelling tools put photos: first by the whole name,
// and then by its last part, as the rest may be another machine's folders.
func findPhoto(cocoPath, name string) (string, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	if filepath.IsAbs(name) && exists(name) {
		return name, nil
	}
	here, split := filepath.Dir(cocoPath), strings.TrimPrefix(stem(cocoPath), "instances_")
	for _, name := range []string{name, filepath.Base(name)} {
		for _, folder := range []string{".", "images", "../images/" + split, "../" + split, "../images"} {
			if path := filepath.Join(here, folder, name); exists(path) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("%s: the photo %q is neither beside it nor in images or ../images", cocoPath, name)
}

// parseCOCO returns the photos under the names that the file gives them.
func parseCOCO(text []byte) ([]Photo, error) {
	var file cocoFile
	if err := json.Unmarshal(text, &file); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
		}
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, fmt.Errorf("it is not COCO: %s cannot be a JSON %s", cmp.Or(wrong.Field, "the whole file"), wrong.Value)
		}
		return nil, err
	}
	if len(file.Images) == 0 || file.Annotations == nil {
		return nil, errors.New(`it is not COCO: it must list "images" and "annotations"`)
	}
	photos, indexOf, nameOf := make([]Photo, len(file.Images)), map[token]int{}, map[token]string{}
	for i, image := range file.Images {
		if _, taken := indexOf[image.ID]; taken || image.ID == "" || image.FileName == "" {
			return nil, fmt.Errorf("image %d needs a file_name and an id of its own", i+1)
		}
		photos[i], indexOf[image.ID] = Photo{Path: image.FileName, width: image.Width, height: image.Height}, i
	}
	for _, category := range file.Categories {
		nameOf[category.ID] = category.Name
	}
	for i, a := range file.Annotations {
		photo, known := indexOf[a.ImageID]
		if !known {
			return nil, fmt.Errorf("annotation %d has the image_id %.40q, which no image has", i+1, a.ImageID)
		}
		box, err := cocoBox(a.BBox)
		if err != nil {
			return nil, fmt.Errorf("annotation %d: %w", i+1, err)
		}
		photos[photo].labels = append(photos[photo].labels,
			Label{box, cmp.Or(nameOf[a.CategoryID], string(a.CategoryID)), a.IsCrowd == "1" || a.IsCrowd == "true"})
	}
	return photos, nil
}

func cocoBox(bbox []*float64) (Box, error) {
	if len(bbox) != 4 || bbox[0] == nil || bbox[1] == nil || bbox[2] == nil || bbox[3] == nil {
		return Box{}, errors.New("its bbox must be four numbers: left, top, width and height")
	}
	left, top, width, height := *bbox[0], *bbox[1], *bbox[2], *bbox[3]
	switch {
	case width < 0 || height < 0 || max(width, height, left, top, -left, -top) > 1e6:
		return Box{}, fmt.Errorf("its bbox %v is no box in a photo", []float64{left, top, width, height})
	case width*height > 0 && max(left, top, width, height) < 1:
		return Box{}, errors.New("its bbox is in fractions; COCO gives pixels")
	}
	return Box{left, top, left + width, top + height}, nil
}
