package ros

import (
	"fmt"
	"runtime/debug"
)

// Guard turns a panic into an error, so that no one message can end the node.
func Guard(function func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return function()
}
