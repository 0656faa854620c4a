// Package rcl implements ros.Node on the ROS 2 client support library. It is the
// project's only ROS cgo, and knows no message type and no middleware.
//
// It is compiled only with the build tag "ros", and with the distribution's own
// compiler and linker flags, which CMakeLists.txt lays over flags.go.
// Under scripts/with-ros, GOFLAGS gives both to every Go tool.
package rcl
