package main

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"orchard/apple_detector/fruit"
	"orchard/apple_detector/geom"
	"orchard/apple_detector/ros/msgs"
)

// standIns returns the packages by name.
func standIns() packages {
	all := packages{}
	all.get("tf2_msgs").message(reflect.TypeFor[msgs.TFMessage]())
	all.get("vision_msgs").message(reflect.TypeFor[msgs.Detection2DArray]())
	all.get("vision_msgs").message(reflect.TypeFor[msgs.Detection3DArray]())
	service(all, msgs.ApplyPlanningScene)
	service(all, msgs.GetPlanningScene)
	service(all, msgs.GraspPlanning)
	return all
}

// elsewhere names the types that are not in the package of the message that holds them.
var elsewhere = map[reflect.Type]string{
	reflect.TypeFor[fruit.Colour]():            "std_msgs/ColorRGBA",
	reflect.TypeFor[geom.Pose]():               "geometry_msgs/Pose",
	reflect.TypeFor[geom.Vec]():                "geometry_msgs/Vector3",
	reflect.TypeFor[msgs.Header]():             "std_msgs/Header",
	reflect.TypeFor[msgs.JointState]():         "sensor_msgs/JointState",
	reflect.TypeFor[msgs.JointTrajectory]():    "trajectory_msgs/JointTrajectory",
	reflect.TypeFor[msgs.Mesh]():               "shape_msgs/Mesh",
	reflect.TypeFor[msgs.MultiDOFJointState](): "sensor_msgs/MultiDOFJointState",
	reflect.TypeFor[msgs.Plane]():              "shape_msgs/Plane",
	reflect.TypeFor[msgs.PoseStamped]():        "geometry_msgs/PoseStamped",
	reflect.TypeFor[msgs.PoseWithCovariance](): "geometry_msgs/PoseWithCovariance",
	reflect.TypeFor[msgs.SolidPrimitive]():     "shape_msgs/SolidPrimitive",
	reflect.TypeFor[msgs.TransformStamped]():   "geometry_msgs/TransformStamped",
	reflect.TypeFor[msgs.Vector3Stamped]():     "geometry_msgs/Vector3Stamped",
}

// lacking gives the package of such types where it needs a stand-in too.
var lacking = map[reflect.Type]string{
	reflect.TypeFor[msgs.ObjectType]():      "object_recognition_msgs",
	reflect.TypeFor[msgs.OctomapWithPose](): "octomap_msgs",
}

type constant struct {
	name  string
	value any
}

var constants = map[reflect.Type][]constant{
	reflect.TypeFor[msgs.CollisionObject](): {
		{"ADD", msgs.ObjectAdd}, {"REMOVE", msgs.ObjectRemove}, {"APPEND", msgs.ObjectAppend}, {"MOVE", msgs.ObjectMove},
	},
	reflect.TypeFor[msgs.PlanningSceneComponents](): {
		{"ROBOT_STATE_ATTACHED_OBJECTS", msgs.SceneAttachedObjects}, {"WORLD_OBJECT_NAMES", msgs.SceneObjectNames},
		{"WORLD_OBJECT_GEOMETRY", msgs.SceneObjectGeometry}, {"ALLOWED_COLLISION_MATRIX", msgs.SceneCollisionMatrix},
	},
	reflect.TypeFor[msgs.MoveItErrorCodes](): {
		{"SUCCESS", msgs.MoveItSuccess}, {"PLANNING_FAILED", msgs.MoveItPlanningFailed}, {"INVALID_OBJECT_NAME", msgs.MoveItInvalidObjectName},
	},
}

type packages map[string]*interfaces

// interfaces is one package.
type interfaces struct {
	all   packages
	name  string
	files map[string]string // Definitions, by path.
	needs map[string]bool
}

func (all packages) get(name string) *interfaces {
	if all[name] == nil {
		// CMake wants at least one dependency.
		all[name] = &interfaces{all, name, map[string]string{}, map[string]bool{"std_msgs": true}}
	}
	return all[name]
}

func service[Request, Response any](all packages, s msgs.Service[Request, Response]) {
	name, path, _ := strings.Cut(string(s), "/")
	p := all.get(name)
	p.files[path+".srv"] = p.define(reflect.TypeFor[Request]()) + "---\n" + p.define(reflect.TypeFor[Response]())
}

// message adds a struct's definition, with those of its parts, and returns its name.
func (p *interfaces) message(t reflect.Type) string {
	p.files["msg/"+t.Name()+".msg"] = p.define(t)
	return p.name + "/" + t.Name()
}

func (p *interfaces) define(t reflect.Type) string {
	var text strings.Builder
	for _, c := range constants[t] {
		fmt.Fprintf(&text, "%s %s=%d\n", p.typeName(reflect.TypeOf(c.value)), c.name, c.value)
	}
	for field := range t.Fields() {
		fmt.Fprintf(&text, "%s %s\n", p.typeName(field.Type), strings.ToLower(wordStart.ReplaceAllString(field.Name, "${1}${3}_${2}${4}")))
	}
	return text.String()
}

// wordStart matches across a boundary of words, as in "FrameID" and "DOFJoint".
var wordStart = regexp.MustCompile(`([a-z])([A-Z])|([A-Z])([A-Z][a-z])`)

func (p *interfaces) typeName(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[msgs.Operation]():
		return "byte"
	case t.Kind() == reflect.Slice:
		return p.typeName(t.Elem()) + "[]"
	case t.Kind() != reflect.Struct:
		return t.Kind().String()
	case elsewhere[t] != "":
		owner, _, _ := strings.Cut(elsewhere[t], "/")
		p.needs[owner] = true
		return elsewhere[t]
	case lacking[t] != "":
		p.needs[lacking[t]] = true
		return p.all.get(lacking[t]).message(t)
	}
	return p.message(t)
}
