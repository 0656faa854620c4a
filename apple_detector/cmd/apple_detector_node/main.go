//go:build ros

// Command apple_detector_node is the ROS 2 node. colcon builds it.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"orchard/apple_detector/node"
	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/rcl"
)

var packageVersion = "unknown" // CMake sets it from package.xml.

const usage = `Usage: apple_detector_node [--ros-args [-r FROM:=TO]... [-p NAME:=VALUE]... [--params-file FILE]...]

Finds apples in the frames on "image", with "depth" and "camera_info" if there
are any, and publishes them on "fruits". "apple_detector parameters" lists the
parameters.`

func main() {
	switch {
	case slices.Contains(os.Args, "--help"), slices.Contains(os.Args, "-h"):
		fmt.Println(usage)
	case slices.Contains(os.Args, "--version"):
		fmt.Println("apple_detector_node", packageVersion)
	default:
		os.Exit(run())
	}
}

func run() (status int) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	_ = stop // Never called: under launch a second SIGINT follows, which must not kill.
	// A middleware can take seconds over its farewells; launch would then kill us.
	context.AfterFunc(ctx, func() {
		time.Sleep(node.StopTime + 500*time.Millisecond)
		os.Exit(0)
	})

	keepMemoryLow()
	link, err := rcl.Open("apple_detector", os.Args)
	if err == nil {
		if err := node.Run(ctx, link); err != nil {
			link.Log(ros.Fatal, err.Error())
			status = 1
		}
		err = link.Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "apple_detector_node:", err)
		return 1
	}
	return status
}
