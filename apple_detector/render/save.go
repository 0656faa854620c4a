package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
)

// Save writes the picture to NAME.png and its truth to NAME.json.
func (p Picture) Save(name string) error {
	picture := image.NewNRGBA(image.Rect(0, 0, p.Image.Width, p.Image.Height))
	for i, alpha := range p.Alpha {
		bgr := p.Image.Pix[3*i:]
		copy(picture.Pix[4*i:], []byte{bgr[2], bgr[1], bgr[0], alpha})
	}
	truth, err := json.Marshal(map[string]any{"width": p.Image.Width, "height": p.Image.Height, "fruits": p.Fruit})
	if err != nil {
		return err
	}
	return errors.Join(savePNG(name+".png", picture), os.WriteFile(name+".json", append(truth, '\n'), 0o644))
}

// SaveMask writes NAME.mask.png, which is 0 on the backdrop, i+1 on fruit i and 255 on any other thing.
func (p Picture) SaveMask(name string) error {
	const other = 255
	if len(p.Fruit) >= other {
		return fmt.Errorf("%s: an 8-bit mask cannot number %d fruit", name, len(p.Fruit))
	}
	mask := image.NewGray(image.Rect(0, 0, p.Image.Width, p.Image.Height))
	for i, owner := range p.Owner {
		if mask.Pix[i] = uint8(owner + 1); owner == OwnerOther {
			mask.Pix[i] = other
		}
	}
	return savePNG(name+".mask.png", mask)
}

func savePNG(path string, picture image.Image) error {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}
