package msgs

import (
	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
)

// MoveIt's services.
const (
	ApplyPlanningScene Service[SceneMessage, ApplyResponse]                 = "moveit_msgs/srv/ApplyPlanningScene"
	GetPlanningScene   Service[GetSceneRequest, SceneMessage]               = "moveit_msgs/srv/GetPlanningScene"
	GraspPlanning      Service[GraspPlanningRequest, GraspPlanningResponse] = "moveit_msgs/srv/GraspPlanning"
)

// SceneMessage carries a scene to or from move_group.
type SceneMessage struct {
	Scene PlanningScene
}

// ApplyResponse says whether every part of a scene was applied. The rest stay applied if one was not.
type ApplyResponse struct {
	Success bool
}

// GetSceneRequest asks for parts of the scene.
type GetSceneRequest struct {
	Components PlanningSceneComponents
}

// PlanningSceneComponents is a set of parts of the scene.
type PlanningSceneComponents struct {
	Components uint32
}

// Bits of PlanningSceneComponents.
const (
	SceneAttachedObjects uint32 = 4
	SceneObjectNames     uint32 = 8
	SceneObjectGeometry  uint32 = 16
	SceneCollisionMatrix uint32 = 128
)

// PlanningScene is the robot and its world. Unless IsDiff is set it replaces
// them, so the zero value wipes a scene.
type PlanningScene struct {
	Name                   string
	RobotState             RobotState
	RobotModelName         string
	FixedFrameTransforms   []TransformStamped
	AllowedCollisionMatrix AllowedCollisionMatrix
	LinkPadding            []LinkPadding
	LinkScale              []LinkScale
	ObjectColors           []ObjectColor
	World                  PlanningSceneWorld
	IsDiff                 bool
}

// RobotState is the robot's joints and what it holds. Unless IsDiff is set it replaces the latter.
type RobotState struct {
	JointState               JointState
	MultiDOFJointState       MultiDOFJointState
	AttachedCollisionObjects []AttachedCollisionObject
	IsDiff                   bool
}

// AttachedCollisionObject is an object that moves with a link.
type AttachedCollisionObject struct {
	LinkName      string
	Object        CollisionObject
	TouchLinks    []string
	DetachPosture JointTrajectory
	Weight        float64
}

// CollisionObject is a body to avoid, or an operation on one.
type CollisionObject struct {
	Header         Header
	Pose           geom.Pose
	ID             string
	Type           ObjectType
	Primitives     []SolidPrimitive
	PrimitivePoses []geom.Pose
	Meshes         []Mesh
	MeshPoses      []geom.Pose
	Planes         []Plane
	PlanePoses     []geom.Pose
	SubframeNames  []string
	SubframePoses  []geom.Pose
	Operation      Operation
}

// Operation is what to do with a CollisionObject.
type Operation byte

// The operations.
const (
	ObjectAdd    Operation = iota // Replaces any object with the ID.
	ObjectRemove                  // With an empty ID, removes every object.
	ObjectAppend
	ObjectMove
)

// AllowedCollisionMatrix says which bodies may touch.
type AllowedCollisionMatrix struct {
	EntryNames         []string
	EntryValues        []AllowedCollisionEntry
	DefaultEntryNames  []string
	DefaultEntryValues []bool
}

// AllowedCollisionEntry is one row of an AllowedCollisionMatrix.
type AllowedCollisionEntry struct {
	Enabled []bool
}

// LinkPadding widens a link.
type LinkPadding struct {
	LinkName string
	Padding  float64
}

// LinkScale enlarges a link.
type LinkScale struct {
	LinkName string
	Scale    float64
}

// ObjectColor is how RViz paints an object.
type ObjectColor struct {
	ID    string
	Color fruit.Colour
}

// PlanningSceneWorld is everything but the robot.
type PlanningSceneWorld struct {
	CollisionObjects []CollisionObject
	Octomap          OctomapWithPose
}

// OctomapWithPose is a placed occupancy map, from octomap_msgs.
type OctomapWithPose struct {
	Header  Header
	Origin  geom.Pose
	Octomap Octomap
}

// Octomap is an occupancy map, from octomap_msgs.
type Octomap struct {
	Header     Header
	Binary     bool
	ID         string
	Resolution float64
	Data       []int8
}

// ObjectType is an entry of a database of objects, from object_recognition_msgs.
type ObjectType struct {
	Key, DB string
}

// GraspPlanningRequest asks how to grasp the target.
type GraspPlanningRequest struct {
	GroupName        string
	Target           CollisionObject
	SupportSurfaces  []string
	CandidateGrasps  []Grasp
	MovableObstacles []CollisionObject
}

// GraspPlanningResponse holds the ways to do it.
type GraspPlanningResponse struct {
	Grasps    []Grasp
	ErrorCode MoveItErrorCodes
}

// MoveItErrorCodes says how a request went. Humble's has only Val. It comes last
// in the one reply that we send, and readers pass over what follows a message,
// so this form serves there too.
type MoveItErrorCodes struct {
	Val             int32
	Message, Source string
}

// Values of MoveItErrorCodes.Val.
const (
	MoveItSuccess           int32 = 1
	MoveItPlanningFailed    int32 = -1
	MoveItInvalidObjectName int32 = -19
)

// Grasp is one way to take hold of an object.
type Grasp struct {
	ID                  string
	PreGraspPosture     JointTrajectory
	GraspPosture        JointTrajectory
	GraspPose           PoseStamped // Of the end effector's parent link.
	GraspQuality        float64
	PreGraspApproach    GripperTranslation
	PostGraspRetreat    GripperTranslation
	PostPlaceRetreat    GripperTranslation
	MaxContactForce     float32
	AllowedTouchObjects []string
}

// GripperTranslation is a straight move of the gripper.
type GripperTranslation struct {
	Direction                    Vector3Stamped
	DesiredDistance, MinDistance float32
}
