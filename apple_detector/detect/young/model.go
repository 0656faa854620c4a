package young

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"

	"orchard/apple_detector/vision/hog"
	"orchard/apple_detector/vision/svm"
)

//go:embed young.svm
var embeddedModel []byte

// Model is what apple_detector train makes.
type Model struct {
	Shape, Colour svm.Machine
	// The score from the shape alone, and from both.
	ShapeOnly, Both Calibration
}

// Calibration turns decision values into a score, which is 0.5 where F1 was best.
type Calibration struct{ Shape, Colour, Offset float32 }

// Score returns a value from 0 to 1.
func (c Calibration) Score(shape, colour float64) float64 {
	return 1 / (1 + math.Exp(-float64(c.Shape)*shape-float64(c.Colour)*colour-float64(c.Offset)))
}

// A model file is little-endian: modelMagic, a modelHeader, each machine's
// weights and vectors as float32, and the CRC-32 of all that.
const (
	modelMagic   = "apple_detector young svm\n"
	modelVersion = 1
	// MaxVectors is the most vectors that a machine in a model file may have.
	MaxVectors    = 1024
	maxModelBytes = 8 << 20
)

type modelHeader struct {
	Version         uint32
	Vectors         [2]uint32
	Gamma, Bias     [2]float32
	ShapeOnly, Both Calibration
}

// LoadModel reads a model file, or the embedded model if path is empty.
func LoadModel(path string) (*Model, error) {
	if path == "" {
		return decodeModel(embeddedModel)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("young.model: %s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("young.model: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxModelBytes))
	if err != nil {
		return nil, fmt.Errorf("young.model: %w", err)
	}
	model, err := decodeModel(data)
	if err != nil {
		return nil, fmt.Errorf("young.model: %s: %w", path, err)
	}
	return model, nil
}

// Encode returns the model's file.
func (m *Model) Encode() []byte {
	header := modelHeader{
		modelVersion, [2]uint32{uint32(len(m.Shape.Weights)), uint32(len(m.Colour.Weights))},
		[2]float32{m.Shape.Gamma, m.Colour.Gamma}, [2]float32{m.Shape.Bias, m.Colour.Bias}, m.ShapeOnly, m.Both,
	}
	data := []byte(modelMagic)
	for _, part := range []any{header, m.Shape.Weights, m.Shape.Vectors, m.Colour.Weights, m.Colour.Vectors} {
		data, _ = binary.Append(data, binary.LittleEndian, part) // It fails only on types of no fixed size.
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func decodeModel(data []byte) (*Model, error) {
	body, isModel := bytes.CutPrefix(data, []byte(modelMagic))
	if !isModel {
		return nil, errors.New("it is not a model made by apple_detector train")
	}
	damaged := errors.New("it is damaged or cut short")
	var header modelHeader
	used, err := binary.Decode(body, binary.LittleEndian, &header)
	if err != nil {
		return nil, damaged
	}
	if header.Version != modelVersion {
		return nil, fmt.Errorf("it has format version %d, and this program reads %d; train it again", header.Version, modelVersion)
	}
	end := len(data) - crc32.Size
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, damaged
	}
	m := &Model{ShapeOnly: header.ShapeOnly, Both: header.Both}
	sound := moderate(m.ShapeOnly.Shape, m.ShapeOnly.Colour, m.ShapeOnly.Offset, m.Both.Shape, m.Both.Colour, m.Both.Offset)
	for i, machine := range []*svm.Machine{&m.Shape, &m.Colour} {
		n := header.Vectors[i]
		if n < 1 || n > MaxVectors {
			return nil, fmt.Errorf("it has an SVM of %d vectors; there must be from 1 to %d", n, MaxVectors)
		}
		values := make([]float32, int(n)*(1+[]int{hog.Length, ColourLength}[i]))
		size, err := binary.Decode(body[used:], binary.LittleEndian, values)
		if err != nil {
			return nil, damaged
		}
		used += size
		*machine = svm.Machine{Gamma: header.Gamma[i], Bias: header.Bias[i], Weights: values[:n:n], Vectors: values[n:]}
		sound = sound && machine.Gamma > 0 && moderate(machine.Gamma, machine.Bias) && moderate(values...)
	}
	if len(body)-used != crc32.Size {
		return nil, damaged
	}
	if !sound {
		return nil, errors.New("it holds numbers that no training gives")
	}
	return m, nil
}

// moderate reports whether no value is NaN or large enough to overflow a score.
func moderate(values ...float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return !(abs(v) < 1e9) })
}
