package send

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/hookcard/hookcard/exec/auth"
)

// Vault keeps logins and rotated refresh tokens, for every process that shares it.
type Vault = auth.Vault

// NewFileVault returns a Vault in dir, which is made on first use. Only the user can read its files.
func NewFileVault(dir string) Vault { return fileVault(dir) }

type fileVault string

const lockPoll = 20 * time.Millisecond

func (dir fileVault) path(key, extension string) string {
	return filepath.Join(string(dir), url.QueryEscape(key)+extension)
}

func (dir fileVault) Read(_ context.Context, key string) ([]byte, error) {
	saved, err := os.ReadFile(dir.path(key, ".token"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return saved, err
}

func (dir fileVault) Update(ctx context.Context, key string, change func([]byte) ([]byte, error)) error {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	// The system drops this lock when its holder dies. It has a file of its own, since saving replaces the other.
	lock := flock.New(dir.path(key, ".lock"), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Unlock() }()

	saved, err := dir.Read(ctx, key)
	if err != nil {
		return err
	}
	next, err := change(saved)
	if err != nil || next == nil {
		return err
	}
	dir.removeDrafts(key)
	if err := atomic.WriteFile(dir.path(key, ".token"), bytes.NewReader(next)); err != nil { // a new file gets mode 0600
		return err
	}
	dir.sync()
	return nil
}

// removeDrafts removes the copies that a killed process left half-way through a save, as a logout must leave no token.
func (dir fileVault) removeDrafts(key string) {
	drafts, _ := fs.Glob(os.DirFS(string(dir)), url.QueryEscape(key)+".token?*")
	for _, name := range drafts {
		_ = os.Remove(filepath.Join(string(dir), name))
	}
}

// sync makes a rename outlast a power cut. Windows cannot do it, and need not.
func (dir fileVault) sync() {
	if folder, err := os.Open(string(dir)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
