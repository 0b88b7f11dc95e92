package console

import "context"

type reshapeRequest struct {
	Call      string `json:"call"`
	Transform string `json:"transform"`
}

// reshape returns what the model would get for a kept reply under another transform. It sends nothing.
func (c *Console) reshape(ctx context.Context, in reshapeRequest) (modelResult, error) {
	call, err := c.kept.find(in.Call)
	if err != nil || !call.canTransform() {
		return modelResult{}, errNotKept
	}
	return resultOf(c.options.Runner.Reshape(ctx, call.tool.Name, in.Transform, call.exchanges[0])), nil
}
