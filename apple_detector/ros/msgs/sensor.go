package msgs

// Image is an uncompressed picture.
type Image struct {
	Header      Header
	Height      uint32
	Width       uint32
	Encoding    string
	IsBigendian uint8
	Step        uint32
	Data        []byte
}

// TypeName implements Message.
func (Image) TypeName() string { return "sensor_msgs/msg/Image" }

// CompressedImage is a compressed picture or depth map.
type CompressedImage struct {
	Header Header
	Format string
	Data   []byte
}

// TypeName implements Message.
func (CompressedImage) TypeName() string { return "sensor_msgs/msg/CompressedImage" }

// CameraInfo is a camera's calibration.
type CameraInfo struct {
	Header          Header
	Height          uint32
	Width           uint32
	DistortionModel string
	D               []float64
	K               [9]float64
	R               [9]float64
	P               [12]float64
	BinningX        uint32
	BinningY        uint32
	ROI             RegionOfInterest
}

// TypeName implements Message.
func (CameraInfo) TypeName() string { return "sensor_msgs/msg/CameraInfo" }

// RegionOfInterest is the part of the sensor that is read out.
type RegionOfInterest struct {
	XOffset   uint32
	YOffset   uint32
	Height    uint32
	Width     uint32
	DoRectify bool
}

// TypeName implements Message.
func (RegionOfInterest) TypeName() string { return "sensor_msgs/msg/RegionOfInterest" }

// JointState is the state of joints with one degree of freedom.
type JointState struct {
	Header                     Header
	Name                       []string
	Position, Velocity, Effort []float64
}

// MultiDOFJointState is the state of joints with several.
type MultiDOFJointState struct {
	Header     Header
	JointNames []string
	Transforms []Transform
	Twist      []Twist
	Wrench     []Wrench
}
