package ros

import (
	"context"
	"sync"

	"orchard/apple_detector/ros/cdr"
	"orchard/apple_detector/ros/msgs"
)

// Publisher sends messages of one type, from any goroutine.
type Publisher[M msgs.Message] struct {
	raw    RawPublisher
	mu     sync.Mutex
	buffer []byte
}

// Advertise returns a publisher on a topic.
func Advertise[M msgs.Message](node Node, topic string, qos QoS) (*Publisher[M], error) {
	var message M
	raw, err := node.Advertise(topic, message.TypeName(), qos)
	if err != nil {
		return nil, err
	}
	return &Publisher[M]{raw: raw}, nil
}

// Publish sends a message.
func (p *Publisher[M]) Publish(message M) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.buffer = cdr.Append(p.buffer[:0], message)
	return p.raw.Publish(p.buffer)
}

// Subscribers returns how many subscriptions are matched.
func (p *Publisher[M]) Subscribers() int {
	return p.raw.Subscribers()
}

// Serve offers a service, whose answer runs as a callback.
func Serve[Request, Response any](node Node, name string, kind msgs.Service[Request, Response], answer func(Request) Response) error {
	return node.Serve(name, string(kind), func(data []byte) ([]byte, error) {
		var request Request
		if err := cdr.Unmarshal(data, &request); err != nil {
			return nil, err
		}
		return cdr.Marshal(answer(request)), nil
	})
}

// Client calls a service of one type.
type Client[Request, Response any] struct {
	raw RawClient
}

// Connect returns a client, whether or not the server is there yet.
func Connect[Request, Response any](node Node, name string, kind msgs.Service[Request, Response]) (Client[Request, Response], error) {
	raw, err := node.Connect(name, string(kind))
	return Client[Request, Response]{raw}, err
}

// Ready reports whether a server is there.
func (c Client[Request, Response]) Ready() bool {
	return c.raw.Ready()
}

// Call waits for the response or the context's end, so a callback must not use it.
func (c Client[Request, Response]) Call(ctx context.Context, request Request) (Response, error) {
	var response Response
	data, err := c.raw.Call(ctx, cdr.Marshal(request))
	if err == nil {
		err = cdr.Unmarshal(data, &response)
	}
	return response, err
}
