// Package onnx runs networks on ONNX Runtime, on memory that the caller owns.
package onnx

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

const library = "libonnxruntime.so"

// start loads the library when a network first needs it, so that the colour
// pipelines run without it.
var start = sync.OnceValue(func() error {
	// Newer builds report to their maker unless this is set before they load.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(findLibrary())
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return errors.Join(
			fmt.Errorf("ONNX Runtime did not start: install onnxruntime_vendor, or run make, which puts %s beside the program", library), err)
	}
	return ort.DisableTelemetry()
})

// findLibrary prefers the copy installed with the program to the system's.
func findLibrary() string {
	program, _ := os.Executable()
	for _, folder := range []string{".", "../lib"} {
		path := filepath.Join(filepath.Dir(program), folder, library)
		if _, err := os.Stat(path); err == nil && program != "" {
			return path
		}
	}
	return library
}
