package send

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Vault keeps rotated refresh tokens, for every process that shares it.
type Vault interface {
	// Update calls change once, under a lock on key that other processes respect, and saves what it returns.
	// saved is nil for a new key. A nil next, or an error, keeps the saved value. change takes under a minute.
	Update(ctx context.Context, key string, change func(saved []byte) (next []byte, err error)) error
}

// NewFileVault returns a Vault in dir, which is made on first use. Only the user can read its files.
func NewFileVault(dir string) Vault { return fileVault(dir) }

type fileVault string

const lockPoll = 20 * time.Millisecond

func (dir fileVault) Update(ctx context.Context, key string, change func([]byte) ([]byte, error)) error {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return err
	}
	path := filepath.Join(string(dir), url.QueryEscape(key))
	// The system drops this lock when its holder dies. It has a file of its own, since saving replaces the other.
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Unlock() }()

	path += ".token"
	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	next, err := change(saved)
	if err != nil || next == nil {
		return err
	}
	return replaceFile(path, next)
}

// replaceFile leaves the old content or the new, whenever the process or the machine stops.
func replaceFile(path string, data []byte) error {
	draft, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // Windows cannot, and need not
		_ = dir.Close()
	}
	return nil
}
