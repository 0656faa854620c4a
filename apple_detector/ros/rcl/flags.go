//go:build ros

package rcl

// An overlay from CMakeLists.txt replaces this file with the distribution's #cgo lines.

// #error "build with colcon, or run Go through scripts/with-ros"
import "C"
