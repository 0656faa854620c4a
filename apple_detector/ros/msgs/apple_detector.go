package msgs

import "orchard/apple_detector/fruit"

// FruitArray is the fruit of one frame.
type FruitArray struct {
	Header        Header
	PositionFrame string
	Fruits        []fruit.Fruit
}

// TypeName implements Message.
func (FruitArray) TypeName() string { return "apple_detector/msg/FruitArray" }
