package frame

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gocv.io/x/gocv"
)

// MaxPhotoBytes is the size of the largest photo file that is read.
const MaxPhotoBytes = 1 << 30

// photoExtensions includes types that cannot be decoded, so that a folder's
// photos get an error each instead of being passed over as stray files.
var photoExtensions = []string{
	".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".bmp", ".webp",
	".heic", ".heif", ".avif",
}

// ListPhotos returns the paths of a folder's photos, sorted by name. It leaves
// out subfolders, hidden files and files of other types; finding none is an error.
func ListPhotos(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && name[0] != '.' && slices.Contains(photoExtensions, strings.ToLower(filepath.Ext(name))) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	if paths == nil {
		return nil, fmt.Errorf("%s: the folder holds no photos (subfolders are not searched)", folder)
	}
	return paths, nil
}

// ReadPhoto returns a photo, upright as a viewer shows it. An error names the file.
func ReadPhoto(path string) (Image, error) {
	return new(Decoder).Photo(path)
}

// Photo is ReadPhoto into the decoder's buffers.
func (d *Decoder) Photo(path string) (Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return Image{}, err
	}
	defer func() { _ = file.Close() }()
	tooLarge := fmt.Errorf("%s: the file is past the limit of %d MiB for a photo", path, MaxPhotoBytes>>20)
	if info, err := file.Stat(); err == nil && info.Size() > MaxPhotoBytes {
		return Image{}, tooLarge
	}
	content := bytes.NewBuffer(d.file[:0])
	if _, err := content.ReadFrom(io.LimitReader(file, MaxPhotoBytes+1)); err != nil {
		return Image{}, err
	}
	if d.file = content.Bytes(); len(d.file) > MaxPhotoBytes { // A pipe has no size beforehand.
		return Image{}, tooLarge
	}
	picture, err := d.decodeFile(d.file, true)
	if err != nil {
		return Image{}, fmt.Errorf("%s: %w", path, err)
	}
	return picture, nil
}

// WritePhoto saves a picture as the JPEG or PNG that the path's extension asks for.
func WritePhoto(path string, picture Image) error {
	mat, err := picture.Mat()
	if err != nil {
		return err
	}
	defer func() { _ = mat.Close() }()
	return WriteMat(path, mat)
}

// WriteMat is WritePhoto for an 8-bit picture of OpenCV's, grey or BGR.
func WriteMat(path string, picture gocv.Mat) error {
	extension := strings.ToLower(filepath.Ext(path))
	if !slices.Contains([]string{".jpg", ".jpeg", ".png"}, extension) {
		return fmt.Errorf("%s: a picture's name must end in .jpg or .png", path)
	}
	if err := CheckSize(picture.Cols(), picture.Rows()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	encoded, err := gocv.IMEncode(gocv.FileExt(extension), picture)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, encoded, 0o666)
}
