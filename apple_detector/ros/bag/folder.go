package bag

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const metadataName = "metadata.yaml"

// storageName captures a file's recording and its number in a split one.
var storageName = regexp.MustCompile(`(?i)^([^.].*?)(?:_(\d+))?\.(?:db3|mcap|bag)(?:\.zstd?)?$`)

// Is reports whether a path is surely a bag: by a file's name or a folder's metadata.
func Is(path string) bool {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return len(listedFiles(path)) > 0
	}
	return filepath.Base(path) == metadataName || storageName.MatchString(filepath.Base(path))
}

// HoldsStorage reports whether a folder has bag files. A recorder that was killed leaves no metadata.
func HoldsStorage(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, isStorage)
}

func isStorage(entry os.DirEntry) bool {
	return !entry.IsDir() && storageName.MatchString(entry.Name())
}

// storageFiles returns a bag's files in the order recorded.
func storageFiles(path string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case filepath.Base(path) == metadataName:
		path = filepath.Dir(path)
	case !info.IsDir():
		return []string{path}, nil
	}
	if files := listedFiles(path); len(files) > 0 {
		return files, nil
	}
	return numberedFiles(path)
}

// listedFiles returns the files that a folder's metadata names, if it can be read.
func listedFiles(folder string) []string {
	const maxMetadataBytes = 16 << 20
	file, err := os.Open(filepath.Join(folder, metadataName))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	var metadata struct {
		Information struct {
			Paths []string `yaml:"relative_file_paths"`
		} `yaml:"rosbag2_bagfile_information"`
	}
	if yaml.NewDecoder(io.LimitReader(file, maxMetadataBytes)).Decode(&metadata) != nil {
		return nil
	}
	var files []string
	for _, listed := range metadata.Information.Paths {
		// Old metadata includes the folder's name. No path may lead out of the folder.
		files = append(files, filepath.Join(folder, filepath.Base(listed)))
	}
	return files
}

func numberedFiles(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		// A file and its compressed form lie side by side if compression was interrupted.
		if name := entry.Name(); isStorage(entry) && !slices.Contains(names, strings.TrimSuffix(name, ".zstd")) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, errors.New(folder + ": the folder holds no bag")
	}
	part := func(name string) (recording string, number int) {
		match := storageName.FindStringSubmatch(name)
		number, _ = strconv.Atoi(match[2])
		return match[1], number
	}
	slices.SortStableFunc(names, func(a, b string) int {
		_, i := part(a)
		_, j := part(b)
		return cmp.Compare(i, j)
	})
	files := make([]string, len(names))
	for i, name := range names {
		recording, number := part(name)
		if before, previous := part(names[max(0, i-1)]); i > 0 && (recording != before || number == previous) {
			return nil, fmt.Errorf("%s: %s and %s are not parts of one recording; name the files themselves", folder, names[i-1], name)
		}
		files[i] = filepath.Join(folder, name)
	}
	return files, nil
}
