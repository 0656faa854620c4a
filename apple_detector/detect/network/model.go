package network

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"orchard/apple_detector/onnx"
)

// format changes whenever the networks' inputs or outputs do; training/export.py writes it.
const format = "1"

// largestModel is far above any network that could run in real time.
const largestModel = 64 << 20

//go:embed model/*.onnx
var embedded embed.FS

// open loads one of the two networks of the model in a folder, or of the embedded one.
func open(folder, role string, shapes onnx.Shapes, outputs ...string) (*onnx.Session, error) {
	model, err := read(folder, role+".onnx")
	if err != nil {
		return nil, err
	}
	session, err := onnx.Open(model, shapes, "rows", outputs...)
	if err != nil {
		return nil, fmt.Errorf("loading %s.onnx: %w", role, err)
	}
	stated, err := session.Property("apple_detector")
	switch {
	case err != nil:
	case stated == "":
		err = fmt.Errorf("%s.onnx was not made by training/train.py", role)
	case stated != role+" "+format:
		err = fmt.Errorf("%s.onnx says that it is %q, and this version needs %q", role, stated, role+" "+format)
	default:
		return session, nil
	}
	session.Close()
	return nil, err
}

func read(folder, name string) ([]byte, error) {
	if folder == "" {
		return fs.ReadFile(embedded, "model/"+name)
	}
	path := filepath.Join(folder, name)
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("it is not a folder that holds %s, as training/train.py writes it", name)
	} else if info.Size() > largestModel {
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", name, largestModel>>20)
	}
	return os.ReadFile(path)
}
