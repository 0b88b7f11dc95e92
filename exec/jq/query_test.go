package jq

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
)

var noInput = Input{JSON: []byte("null")}

func answering(json string) Host {
	return func(context.Context, Request) (Response, error) { return Response{JSON: []byte(json)}, nil }
}

func TestOnlyAResponsesErrorCanBeCaught(t *testing.T) {
	limit := errors.New("a limit")
	host := func(_ context.Context, request Request) (Response, error) {
		if string(request.Arguments[0]) == `"limit"` {
			return Response{}, limit
		}
		return Response{Error: request.Function + string(request.Arguments[1])}, nil
	}
	got, err := Query(`try call_all("a"; {z: 9007199254740993, a: 1}) catch .`).Run(t.Context(), noInput, host)
	if want := `"call_all{\"z\":9007199254740993,\"a\":1}"`; string(got.JSON) != want {
		t.Errorf("got %s, %v", got.JSON, err)
	}
	if _, err := Query(`try call("limit") catch 0`).Run(t.Context(), noInput, host); !errors.Is(err, limit) {
		t.Errorf("got %v", err)
	}
}

func TestAQueryWithoutAHostCannotCall(t *testing.T) {
	if err := Query(`call("a")`).Check(t.Context(), ""); err == nil {
		t.Error("it compiled")
	}
}

func TestTheLongestQuery(t *testing.T) {
	longest := Query(strings.Repeat(" ", MaxQueryBytes-1) + "1")
	if err := longest.Check(t.Context(), ""); err != nil {
		t.Error(err)
	}
	if err := (longest + "1").Check(t.Context(), ""); err == nil {
		t.Error("a longer one compiled")
	}
}

func TestMembersThatNoReplyHas(t *testing.T) {
	const issues = `[{"state":"open","user":{"login":"a"},"meta":"{\"deep\":1}"}]`
	for _, c := range []struct{ program, data, missing string }{
		{`map(.author.login)`, issues, "author"},
		{`map({author: .author})`, issues, "author"},
		{`map({author})`, issues, "author"},
		{`map(.["author"], ."writer")`, issues, "author, writer"},
		{`.[] as {author: $a} | $a`, issues, "author"},
		{`call("t"; {author: "a"}) | map(.author)`, issues, "author"},
		{`map(.user.login, .state)`, issues, ""},
		{`map({n: 1}) | max_by(.n).n`, issues, ""},
		{`def f: .n; map({n: 1} | f)`, issues, ""},
		{`map(.n = 1 | .n)`, issues, ""},
		{`.[0] | to_entries | map(.key)`, issues, ""},
		{`map({(.state): 1}) | add | .open`, issues, ""},
		{`reduce .[] as $i ({}; .[$i.state] += 1) | .open`, issues, ""},
		{`map(.meta | fromjson | .deep)`, issues, ""},
		{`map(.state | capture("(?<first>.)") | .first)`, issues, ""},
		{`map(.author)`, `[]`, ""},
		{`.data | map(.author)`, `{"ok":true,"data":[]}`, ""},
	} {
		got, err := Query(`call("t") | `+c.program).Run(t.Context(), noInput, answering(c.data))
		want := ""
		if c.missing != "" {
			want = "No reply has a member " + c.missing + ", so it read as null. Members: state, user, meta, login"
		}
		if got.Warning != want || err != nil {
			t.Errorf("%s: got %q, %v", c.program, got.Warning, err)
		}
	}
}

func TestWaitingQueriesHoldUpNoProgram(t *testing.T) {
	const queries = 12 // more than can compute at once on a small machine
	var waiting, running sync.WaitGroup
	release := make(chan struct{})
	waiting.Add(queries)
	for range queries {
		running.Go(func() {
			got, err := Query(`call("t")`).Run(t.Context(), noInput, func(context.Context, Request) (Response, error) {
				waiting.Done()
				<-release
				return Response{JSON: []byte("1")}, nil
			})
			if string(got.JSON) != "1" {
				t.Errorf("got %s, %v", got.JSON, err)
			}
		})
	}
	waiting.Wait()
	if got, err := Program("1 + 1").Run(t.Context(), noInput); string(got) != "2" {
		t.Errorf("got %s, %v", got, err)
	}
	close(release)
	running.Wait()
}
