package console

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/hookcard/hookcard/cards/template"
)

// Variables is the environment, and the values that were typed into the page for names that it lacks.
// Those are in memory only, and only cards see them. The zero value is ready.
type Variables struct {
	mutex sync.Mutex
	given map[string]string
}

// Getenv is for [exec.Sources].
func (v *Variables) Getenv(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return v.given[name]
}

func (v *Variables) set(name, value string) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.given == nil {
		v.given = map[string]string{}
	}
	v.given[name] = value
}

func (v *Variables) names() []string {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return slices.Sorted(maps.Keys(v.given))
}

type variableRequest struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (c *Console) setVariable(_ context.Context, in variableRequest) (struct{}, error) {
	if !template.IsName(in.Name) || os.Getenv(in.Name) != "" {
		return struct{}{}, errors.New("only a variable that the environment lacks can be set here")
	}
	c.options.Variables.set(in.Name, strings.TrimSpace(in.Value))
	c.options.Runner.Recompile()
	return struct{}{}, nil
}
