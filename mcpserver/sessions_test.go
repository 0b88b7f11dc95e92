package mcpserver

import (
	"testing"
	"testing/synctest"
	"time"
)

func testSession(owner string, requests int32) *session {
	s := &session{peer: newPeer(nil), owner: owner}
	s.requests.Store(requests)
	s.lastUsed.Store(time.Now().UnixNano())
	return s
}

func TestIdleSessionsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table sessions
		idle, streaming := testSession("a", 0), testSession("a", 1)
		table.add(idle, 2)
		table.add(streaming, 2)
		go table.expire(t.Context())
		time.Sleep(maxIdle - time.Second)
		same(t, table.find(idle.id), idle)
		time.Sleep(2 * time.Minute)
		same(t, table.find(idle.id), nil)
		same(t, table.find(streaming.id), streaming)
	})
}

func TestAFullTableCostsTheCallerWhoHoldsMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table sessions
		open := func(owner string, requests int32) (*session, bool) {
			time.Sleep(time.Second)
			s := testSession(owner, requests)
			return s, table.add(s, 4)
		}
		modest, _ := open("modest", 0)
		open("greedy", 1)
		oldest, _ := open("greedy", 0)
		newer, _ := open("greedy", 0)
		open("greedy", 1)
		same(t, oldest.alive.Err() != nil && newer.alive.Err() == nil, true)
		open("greedy", 1)
		_, ok := open("greedy", 1)
		same(t, ok, false)
		same(t, table.find(modest.id), modest)

		_, ok = open("newcomer", 1) // though all of greedy's are streams
		same(t, ok, true)
		same(t, table.held["greedy"], 2)
		same(t, table.find(modest.id), modest)
	})
}
