package jq

import (
	"syscall"
	"time"
)

// cpuTime returns what this process has used so far.
func cpuTime() time.Duration {
	process, _ := syscall.GetCurrentProcess() // a constant
	var created, exited, kernel, user syscall.Filetime
	_ = syscall.GetProcessTimes(process, &created, &exited, &kernel, &user) // it fails only for a bad handle
	return duration(kernel) + duration(user)
}

func duration(t syscall.Filetime) time.Duration {
	const tick = 100 * time.Nanosecond
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * tick
}
