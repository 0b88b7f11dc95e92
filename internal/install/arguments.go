package install

import (
	"path/filepath"
	"slices"
	"strings"
)

// texts returns the strings of a decoded list.
func texts(value any) []string {
	items, _ := value.([]any)
	var found []string
	for _, item := range items {
		if text, ok := item.(string); ok {
			found = append(found, text)
		}
	}
	return found
}

// cardPaths returns, as a sorted set, the words after "serve" that are neither a flag nor right behind one.
func cardPaths(args []string) []string {
	if len(args) == 0 || args[0] != "serve" {
		return nil
	}
	var paths []string
	for i := 1; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") && !strings.HasPrefix(args[i-1], "-") {
			paths = append(paths, filepath.Clean(args[i]))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// flagsIn returns the named flags of args with their values, whether written --flag value or --flag=value.
func flagsIn(args, flags []string) []string {
	var found []string
	for i, arg := range args {
		name, _, hasValue := strings.Cut(arg, "=")
		switch {
		case !slices.Contains(flags, name):
		case hasValue:
			found = append(found, arg)
		case i+1 < len(args):
			found = append(found, arg, args[i+1])
		}
	}
	return found
}
