package mcpserver

import "github.com/hookcard/hookcard/exec"

// Runner returns the Runner whose tools are served.
func (s *Server) Runner() *exec.Runner { return s.runner }
