package moveit

import (
	"strconv"
	"strings"
)

// names is the start of the ids of one node's collision objects.
type names string

// namesOf uses dots, which no node's name has, so that no two nodes share an id.
// To MoveIt a slash would begin a subframe.
func namesOf(node string) names {
	return names(strings.ReplaceAll(strings.TrimPrefix(node, "/"), "/", ".") + ".")
}

func (n names) of(id uint64) string { return string(n) + strconv.FormatUint(id, 10) }

// fruit returns the fruit that an object stands for, if the object is ours.
func (n names) fruit(object string) (uint64, bool) {
	const bits = 62 // Ids are counted on from these, and must not wrap round.
	id, err := strconv.ParseUint(strings.TrimPrefix(object, string(n)), 10, bits)
	return id, err == nil && n.of(id) == object
}
