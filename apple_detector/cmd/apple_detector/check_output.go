package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// checkOutput says, before a long job, why its result could not be saved. The
// extension keeps a slip of the arguments from overwriting a photo or its labels.
func checkOutput(path, extension string) error {
	if !strings.EqualFold(filepath.Ext(path), extension) {
		return fmt.Errorf("%s: the name must end in %s", path, extension)
	}
	_, missing := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil || !errors.Is(missing, os.ErrNotExist) {
		return err
	}
	return os.Remove(path)
}
