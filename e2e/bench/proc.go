//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// leadGroup makes the command start a process group, which does not outlive this program.
func leadGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func killGroup(leader int) {
	_ = syscall.Kill(-leader, syscall.SIGKILL) // it may have ended already
}

// processTree returns pid and its living descendants.
func processTree(pid int) []int {
	children := map[int][]int{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		text := string(stat)
		if fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:]); len(fields) > 1 {
			child, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], child)
		}
	}
	tree := []int{pid}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, children[tree[i]]...)
	}
	return tree
}

// cpuTime is the user plus system time of a process tree. It reads each one's CPU
// clock (clock_getcpuclockid(3)): the total of /proc/PID/stat without its 10 ms rounding.
func cpuTime(root int) (time.Duration, error) {
	var total time.Duration
	for _, pid := range processTree(root) {
		var ts unix.Timespec
		clock := ^pid<<3 | 2
		if err := unix.ClockGettime(int32(clock), &ts); err != nil {
			return 0, fmt.Errorf("CPU clock of process %d: %w", pid, err)
		}
		total += time.Duration(ts.Nano())
	}
	return total, nil
}

// peakRSS is the sum of the resident high-water marks of a process tree, in MiB.
func peakRSS(pid int) float64 {
	var total float64
	for _, pid := range processTree(pid) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, rest, _ := strings.Cut(string(status), "VmHWM:")
		var kib float64
		_, _ = fmt.Sscan(rest, &kib) // a process that has ended counts as 0
		total += kib / 1024
	}
	return total
}
