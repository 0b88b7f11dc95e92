//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"
)

const startLimit = 60 * time.Second

// A server is one running subject, with a client that has listed its tools.
type server struct {
	client
	subject *subject
	vars    vars
	pid     int
	ctx     context.Context // ends when the process does
	startup time.Duration   // from exec to the first complete tools/list
}

// startServer configures the subject and starts it. It fills in v's addresses and folder.
func startServer(sub *subject, up *upstream, v vars) (*server, error) {
	dir, err := os.MkdirTemp(up.dir, "")
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	v.Upstream = up.url
	v.Dir = dir
	v.Port = port
	s := &server{subject: sub, vars: v}
	if err := sub.writeFiles(s.vars); err != nil {
		return nil, err
	}
	began := time.Now()
	if err := s.exec(); err != nil {
		return nil, err
	}
	if err := s.connect(); err != nil {
		s.stop()
		log, _ := os.ReadFile(s.logPath())
		return nil, fmt.Errorf("%w\n%s", err, log[max(0, len(log)-1000):])
	}
	s.startup = time.Since(began)
	return s, nil
}

func (s *server) exec() error {
	cmd, err := s.subject.command(s.vars)
	if err != nil {
		return err
	}
	log, err := os.Create(s.logPath())
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stderr = log
	leadGroup(cmd)
	if s.vars.Transport == "stdio" {
		stdin, err := cmd.StdinPipe()
		if err != nil {
			return err
		}
		stdout, err := cmd.StdoutPipe()
		if err != nil {
			return err
		}
		s.useStdio(stdin, stdout)
	} else {
		cmd.Stdout = log
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	ctx, exited := context.WithCancelCause(context.Background())
	s.pid = cmd.Process.Pid
	s.ctx = ctx
	go func() { exited(errors.Join(errors.New("the server exited"), cmd.Wait())) }()
	return nil
}

// connect initializes the session and checks that the server lists the expected number of tools.
func (s *server) connect() error {
	ctx, cancel := context.WithTimeout(s.ctx, startLimit)
	defer cancel()
	var stream *httpTransport
	if s.vars.Transport == "http" {
		addr := "127.0.0.1:" + s.vars.Port
		if err := waitForPort(ctx, addr); err != nil {
			return err
		}
		stream = s.useHTTP("http://" + addr + s.subject.Transports["http"].Path)
	}
	if err := s.initialize(ctx); err != nil {
		return err
	}
	if stream != nil {
		go stream.listen(s.ctx)
	}
	if s.vars.Jobs {
		return nil // it lists only its tools for searching and running programs
	}
	return s.expectTools(ctx, baseTools+s.vars.Extra)
}

func (s *server) expectTools(ctx context.Context, want int) error {
	got, err := s.countTools(ctx)
	if err == nil && got != want {
		err = fmt.Errorf("tools/list gave %d tools, want %d", got, want)
	}
	return err
}

// stop ends the process group that exec made.
func (s *server) stop() {
	if s.ctx.Err() == nil {
		killGroup(s.pid)
	}
	<-s.ctx.Done()
}

// logPath lies outside the server's directory, which the server may be watching.
func (s *server) logPath() string { return s.vars.Dir + ".log" }

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

func waitForPort(ctx context.Context, addr string) error {
	for ctx.Err() == nil {
		if conn, err := net.Dial("tcp", addr); err == nil {
			return conn.Close()
		}
		time.Sleep(time.Millisecond)
	}
	return context.Cause(ctx)
}
