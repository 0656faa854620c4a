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

// Open loads a network that each run spreads over the given number of threads.
func Open(model []byte, threads int, input string, outputs ...string) (*Session, error) {
	if err := start(); err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer options.Destroy() //nolint:errcheck // It fails only if called twice.
	err = errors.Join(
		options.SetIntraOpNumThreads(threads),
		// Workers otherwise spin between frames, on cores that the robot needs.
		options.AddSessionConfigEntry("session.force_spinning_stop", "1"),
		// A plan is kept for every shape of input, and shapes vary without end.
		options.SetMemPattern(false),
	)
	if err != nil {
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
