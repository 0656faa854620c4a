package node

import (
	"context"
	"errors"
	"fmt"
	"path"
	"time"

	"orchard/apple_detector/ros"
	"orchard/apple_detector/ros/msgs"
)

// answerTime is how long move_group may take over a call before it counts as lost.
const answerTime = 3 * time.Second

// moveGroup is the moveit.Server behind MoveIt's two services.
type moveGroup struct {
	get    ros.Client[msgs.GetSceneRequest, msgs.SceneMessage]
	apply  ros.Client[msgs.SceneMessage, msgs.ApplyResponse]
	absent error
}

func connectMoveGroup(link ros.Node, namespace string) (m *moveGroup, err error) {
	get, apply := path.Join(namespace, "get_planning_scene"), path.Join(namespace, "apply_planning_scene")
	m = &moveGroup{}
	if m.get, err = ros.Connect(link, get, msgs.GetPlanningScene); err != nil {
		return nil, err
	}
	if m.apply, err = ros.Connect(link, apply, msgs.ApplyPlanningScene); err != nil {
		return nil, err
	}
	get, errGet := link.Resolve(get)
	apply, errApply := link.Resolve(apply)
	m.absent = fmt.Errorf("nothing serves %s and %s: start move_group, or set moveit.namespace", get, apply)
	return m, errors.Join(errGet, errApply)
}

func (m *moveGroup) Read(ctx context.Context, components uint32) (msgs.PlanningScene, error) {
	if !m.get.Ready() || !m.apply.Ready() {
		return msgs.PlanningScene{}, m.absent
	}
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	answer, err := m.get.Call(ctx, msgs.GetSceneRequest{Components: msgs.PlanningSceneComponents{Components: components}})
	return answer.Scene, err
}

func (m *moveGroup) Apply(ctx context.Context, diff msgs.PlanningScene) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	answer, err := m.apply.Call(ctx, msgs.SceneMessage{Scene: diff})
	return answer.Success, err
}
