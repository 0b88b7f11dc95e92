package send

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hookcard/hookcard/cards"
	"github.com/hookcard/hookcard/exec/wire"
)

func refreshGrant(tokens *api) grant {
	return grant{"type": cards.AuthRefreshToken, "tokenUrl": tokens.URL, "clientId": "app", "clientSecret": "secret", "refreshToken": "refresh-token-0"}
}

// spent lists the refresh tokens that the server was given.
func spent(tokens *api) string {
	var all []string
	for _, r := range tokens.requests() {
		all = append(all, strings.TrimPrefix(r.form().Get("refresh_token"), "refresh-token-"))
	}
	return strings.Join(all, " ")
}

// process is a plan that shares only the vault with others.
func process(t *testing.T, vault Vault) *Plan {
	return compile(t, newSender(t, "127.0.0.1", vault), cards.Config{}, post)
}

func TestRotatedTokenIsSavedBeforeUseAndSurvivesARestart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tokens")
	tokens := newAPI(t, issue(-1))
	a := newAPI(t, func(_ http.ResponseWriter, r *http.Request) {
		files, _ := filepath.Glob(filepath.Join(dir, "*.token"))
		want := strings.Replace(r.Header.Get("Authorization"), "Bearer access", "refresh", 1)
		if data, _ := os.ReadFile(files[0]); !strings.Contains(string(data), want) {
			t.Errorf("%s is not saved yet", want)
		}
	})
	grant := refreshGrant(tokens)
	for _, secret := range []string{"secret", "secret", "a new secret"} {
		grant["clientSecret"] = secret
		mustSend(t, process(t, NewFileVault(dir)), granted(t, a, grant))
	}
	same(t, "spent", spent(tokens), "0 1 2")
	same(t, "form", tokens.requests()[0].body, "grant_type=refresh_token&refresh_token=refresh-token-0")

	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, file := range append(files, dir) {
		if info, err := os.Stat(file); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s: %v, %v", file, info.Mode(), err)
		}
	}
}

func TestProcessesShareOneRefresh(t *testing.T) {
	tokens, a, dir := newAPI(t, issue(3600)), newAPI(t, ok, ok, ok, ok, answer(401, ""), ok), t.TempDir()
	var group sync.WaitGroup
	for range 4 {
		p, req := process(t, NewFileVault(dir)), granted(t, a, refreshGrant(tokens))
		group.Go(func() { _, _, _ = p.Send(t.Context(), req, inAMinute()) })
	}
	group.Wait()
	mustSend(t, process(t, NewFileVault(dir)), granted(t, a, refreshGrant(tokens)))
	same(t, "access tokens", bearers(a), "1 1 1 1 1 2")
	same(t, "spent", spent(tokens), "0 1")
}

func TestRefreshTokenThatIsNotRotatedIsKept(t *testing.T) {
	tokens, a := newAPI(t, issue(-1), answer(200, `{"access_token":"x","expires_in":-1}`)), newAPI(t, ok)
	p := process(t, nil)
	for range 3 {
		mustSend(t, p, granted(t, a, refreshGrant(tokens)))
	}
	same(t, "spent", spent(tokens), "0 1 1")
}

// flakyVault holds one value, and fails to save while it is full.
type flakyVault struct {
	value []byte
	full  bool
}

func (v *flakyVault) Read(context.Context, string) ([]byte, error) { return v.value, nil }

func (v *flakyVault) Update(_ context.Context, _ string, change func([]byte) ([]byte, error)) error {
	next, err := change(v.value)
	if err == nil && v.full {
		err = errors.New("no space left on device")
	}
	if err == nil && next != nil {
		v.value = next
	}
	return err
}

func TestRotatedTokenOutlastsAFailingVault(t *testing.T) {
	tokens, a, vault := newAPI(t, issue(-1)), newAPI(t, ok), &flakyVault{}
	p := process(t, vault)
	mustSend(t, p, granted(t, a, refreshGrant(tokens)))
	vault.full = true
	for range 2 {
		mustFail(t, p, granted(t, a, refreshGrant(tokens)), wire.TokenFailed, "no space left")
	}
	vault.full = false
	mustSend(t, p, granted(t, a, refreshGrant(tokens)))
	vault.value = nil
	mustSend(t, p, granted(t, a, refreshGrant(tokens)))
	mustSend(t, process(t, vault), granted(t, a, refreshGrant(tokens)))
	same(t, "spent", spent(tokens), "0 1 2 3 4 5")
	same(t, "access tokens", bearers(a), "1 4 5 6")
}

func TestOldBackupDoesNotBringBackASpentToken(t *testing.T) {
	tokens, a, vault := newAPI(t, issue(-1)), newAPI(t, ok), &flakyVault{}
	p := process(t, vault)
	mustSend(t, p, granted(t, a, refreshGrant(tokens)))
	backup := vault.value
	for range 2 {
		mustSend(t, p, granted(t, a, refreshGrant(tokens)))
	}
	vault.value = backup
	mustSend(t, p, granted(t, a, refreshGrant(tokens)))
	mustSend(t, process(t, vault), granted(t, a, refreshGrant(tokens)))
	mustSend(t, p, granted(t, a, refreshGrant(tokens)))
	same(t, "spent", spent(tokens), "0 1 2 3 4 5")
}

func TestDeadRefreshTokenNamesTheFix(t *testing.T) {
	tokens := newAPI(t, answer(400, `{"error":"invalid_grant","error_description":"refresh-token-0 is revoked"}`), answer(401, `{"error":"invalid_client"}`))
	mustFail(t, process(t, nil), granted(t, newAPI(t, ok), refreshGrant(tokens)), wire.TokenFailed, "invalid_grant [redacted] is revoked", "put it in auth.refreshToken")
}

func TestARefusalWithoutACodeNamesTheFixToo(t *testing.T) {
	tokens := newAPI(t, answer(400, "Bad Request"))
	mustFail(t, process(t, nil), granted(t, newAPI(t, ok), refreshGrant(tokens)), wire.TokenFailed, "put it in auth.refreshToken")
}

func TestUnusableFolderSpendsNoToken(t *testing.T) {
	tokens := newAPI(t, issue(3600))
	mustFail(t, process(t, NewFileVault(writeFile(t, nil))), granted(t, newAPI(t, ok), refreshGrant(tokens)), wire.TokenFailed, "cannot be read or saved")
	same(t, "spent", spent(tokens), "")
}

func TestCancelledCallStillSavesItsToken(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	returned, grant, vault := make(chan struct{}), issue(3600), &flakyVault{}
	tokens := newAPI(t, func(w http.ResponseWriter, r *http.Request) { cancel(); <-returned; grant(w, r) })
	p := process(t, vault)
	_, _, failure := p.Send(ctx, granted(t, newAPI(t, ok), refreshGrant(tokens)), inAMinute())
	close(returned)
	p.sender.Wait()
	same(t, "failure", *failure, wire.Failure{Kind: wire.Cancelled, Detail: "the call was cancelled"})
	same(t, "saved", strings.Contains(string(vault.value), "refresh-token-1"), true)
}

func TestKillDuringASave(t *testing.T) {
	const variable, size = "HOOKCARD_TEST_VAULT", 256 << 10
	if dir := os.Getenv(variable); dir != "" {
		for n := byte(0); ; n++ {
			if err := NewFileVault(dir).Update(t.Context(), "key", func([]byte) ([]byte, error) { return bytes.Repeat([]byte{n}, size), nil }); err != nil {
				t.Fatal(err)
			}
			fmt.Println("saved")
		}
	}
	dir := t.TempDir()
	for round := range 20 {
		saver := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKillDuringASave$")
		saver.Env = append(os.Environ(), variable+"="+dir)
		output, _ := saver.StdoutPipe()
		if err := saver.Start(); err != nil {
			t.Fatal(err)
		}
		line, _ := bufio.NewReader(output).ReadString('\n')
		time.Sleep(time.Duration(round) * 137 * time.Microsecond) // to hit each part of a save
		_ = saver.Process.Kill()
		_ = saver.Wait()
		same(t, "the saver's first line", line, "saved\n")

		err := NewFileVault(dir).Update(t.Context(), "key", func(saved []byte) ([]byte, error) {
			if len(saved) != size || bytes.Count(saved, saved[:1]) != size {
				t.Errorf("round %d: a torn value of %d bytes", round, len(saved))
			}
			return nil, nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
