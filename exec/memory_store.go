package exec

import (
	"cmp"
	"container/heap"
	"container/list"
	"context"
	"sync"
	"time"
)

const (
	maxResultBytes   = 128 << 20
	maxReservedBytes = 16 << 20
	// entryOverhead is what an entry costs beside its value, so that many small ones are bounded too.
	entryOverhead = 512
)

type memoryStore struct {
	mu                sync.Mutex
	entries           map[string]*storeEntry
	results, reserved storePool
}

// storePool is a part of the store with a capacity of its own.
type storePool struct {
	capacity, used int
	owners         map[string]*storeOwner
	bySize         ownerHeap
}

type storeOwner struct {
	name         string
	used         int
	large, small list.List // of keys, oldest first
	heapIndex    int
}

type storeEntry struct {
	value   []byte
	owner   *storeOwner
	element *list.Element
	expiry  *time.Timer
}

// NewMemoryStore returns a Store for one process, which holds 128 MiB of results.
func NewMemoryStore() Store {
	return &memoryStore{
		entries:  map[string]*storeEntry{},
		results:  storePool{capacity: maxResultBytes, owners: map[string]*storeOwner{}},
		reserved: storePool{capacity: maxReservedBytes, owners: map[string]*storeOwner{}},
	}
}

func (s *memoryStore) Put(_ context.Context, owner, key string, value []byte, ttl time.Duration) error {
	pool := s.poolOf(key)
	if len(value) > pool.capacity/2 {
		return ErrTooLargeToKeep
	}
	size := entryOverhead + len(value)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(key)
	for pool.used+size > pool.capacity {
		s.remove(pool.nextToEvict())
	}
	entry := &storeEntry{value: value, owner: pool.owner(owner)}
	entry.element = entry.queue().PushBack(key)
	entry.expiry = time.AfterFunc(ttl, func() { s.expire(key, entry) })
	pool.charge(entry.owner, size)
	s.entries[key] = entry
	return nil
}

func (s *memoryStore) Get(_ context.Context, key string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry := s.entries[key]; entry != nil {
		return entry.value, nil
	}
	return nil, nil
}

func (s *memoryStore) Take(_ context.Context, key string) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.remove(key), nil
}

func (s *memoryStore) expire(key string, entry *storeEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.entries[key] == entry { // and not one that has replaced it
		s.remove(key)
	}
}

func (s *memoryStore) remove(key string) []byte {
	entry := s.entries[key]
	if entry == nil {
		return nil
	}
	delete(s.entries, key)
	entry.expiry.Stop()
	entry.queue().Remove(entry.element)
	value := entry.value
	s.poolOf(key).charge(entry.owner, -entryOverhead-len(value))
	entry.value = nil // the runtime keeps a stopped timer for a while, and the entry with it
	return value
}

func (s *memoryStore) poolOf(key string) *storePool {
	if IsReserved(key) {
		return &s.reserved
	}
	return &s.results
}

func (e *storeEntry) queue() *list.List {
	if len(e.value) <= SmallEntry {
		return &e.owner.small
	}
	return &e.owner.large
}

// owner returns the owner of this name, and adds it if it is new.
func (p *storePool) owner(name string) *storeOwner {
	owner := p.owners[name]
	if owner == nil {
		owner = &storeOwner{name: name}
		p.owners[name] = owner
		heap.Push(&p.bySize, owner)
	}
	return owner
}

// charge changes what an owner holds, and forgets one that holds nothing.
func (p *storePool) charge(owner *storeOwner, bytes int) {
	p.used += bytes
	owner.used += bytes
	if owner.used > 0 {
		heap.Fix(&p.bySize, owner.heapIndex)
		return
	}
	heap.Remove(&p.bySize, owner.heapIndex)
	delete(p.owners, owner.name)
}

func (p *storePool) nextToEvict() string {
	largest := p.bySize[0]
	key, _ := cmp.Or(largest.large.Front(), largest.small.Front()).Value.(string)
	return key
}

// ownerHeap is a [heap.Interface] whose first owner holds most.
type ownerHeap []*storeOwner

func (h *ownerHeap) Len() int           { return len(*h) }
func (h *ownerHeap) Less(i, j int) bool { return (*h)[i].used > (*h)[j].used }

func (h *ownerHeap) Swap(i, j int) {
	owners := *h
	owners[i], owners[j] = owners[j], owners[i]
	owners[i].heapIndex = i
	owners[j].heapIndex = j
}

func (h *ownerHeap) Push(item any) {
	owner, _ := item.(*storeOwner)
	owner.heapIndex = len(*h)
	*h = append(*h, owner)
}

func (h *ownerHeap) Pop() any {
	last := len(*h) - 1
	owner := (*h)[last]
	*h = (*h)[:last]
	return owner
}
