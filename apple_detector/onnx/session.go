package onnx

import (
	"errors"

	ort "github.com/yalue/onnxruntime_go"
)

// Tensor is a row-major array.
type Tensor[T byte | float32] struct {
	Data  []T
	Shape []int64
}

// Session is a loaded network with one input. Several goroutines may run it at once.
type Session struct {
	session *ort.DynamicAdvancedSession
}

// Shapes says how many shapes of input a network will meet.
type Shapes bool

// A plan of its memory saves a run from asking for each layer's, but is kept for every shape.
const (
	FewShapes Shapes = true
	AnyShapes Shapes = false
)

// Open loads a network. A run uses the caller's thread alone.
func Open(model []byte, shapes Shapes, input string, outputs ...string) (*Session, error) {
	if err := start(); err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer options.Destroy() //nolint:errcheck // It fails only if called twice.
	if err := errors.Join(options.SetIntraOpNumThreads(1), options.SetMemPattern(shapes == FewShapes)); err != nil {
		return nil, err
	}
	session, err := ort.NewDynamicAdvancedSessionWithONNXData(model, []string{input}, outputs, options)
	if err != nil {
		return nil, err
	}
	return &Session{session}, nil
}

// Property returns one of the model's own metadata, or "" if it has no such key.
func (s *Session) Property(key string) (string, error) {
	metadata, err := s.session.GetModelMetadata()
	if err != nil {
		return "", err
	}
	value, _, err := metadata.LookupCustomMetadataMap(key)
	return value, errors.Join(err, metadata.Destroy())
}

// Run fills the outputs, which must have the shapes that the network gives.
func Run[T byte | float32](s *Session, input Tensor[T], outputs ...Tensor[float32]) error {
	in, err := ort.NewTensor(input.Shape, input.Data)
	if err != nil {
		return err
	}
	values := []ort.Value{in}
	defer func() {
		for _, value := range values {
			_ = value.Destroy() // It frees only the wrapper, and cannot fail.
		}
	}()
	for _, output := range outputs {
		out, err := ort.NewTensor(output.Shape, output.Data)
		if err != nil {
			return err
		}
		values = append(values, out)
	}
	return s.session.Run(values[:1], values[1:])
}

// Close frees the network.
func (s *Session) Close() {
	_ = s.session.Destroy() // It fails only if called twice.
}
