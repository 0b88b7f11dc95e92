//go:build !linux

package mcpserver

import "io"

func polled(in io.Reader, _ io.Writer) (reader io.Reader, restore func()) { return in, func() {} }

func widen(io.Writer) {}
