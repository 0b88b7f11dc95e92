-- One operation on the store: put, get or take. KEYS[1] is the entry's key.
--
-- The store evicts by itself, well before Redis would: Redis does not know who holds most.
-- Each of its two pools, results and reserved, keeps these books:
--
--   <pool>:expiry      sorted set   key -> when it expires, in milliseconds
--   <pool>:entries     hash         key -> "<size> <owner>"
--   <pool>:owners      sorted set   owner -> the bytes that it holds
--   <pool>:of:<owner>  sorted set   key -> its place in the order of eviction
--   <pool>:used        number       the bytes of all owners
local key, operation, pool, is_reserved = KEYS[1], ARGV[1], ARGV[2], ARGV[3] == '1'
local expiry, entries, owners, used = pool .. ':expiry', pool .. ':entries', pool .. ':owners', pool .. ':used'

local ENTRY_OVERHEAD = 1024 -- the key and its lines in the books
local DEFAULT_CAPACITY = 256 * 1024 * 1024
local RESERVED_SHARE = 1 / 8
local SWEPT_PER_PUT = 16
local EVICT_LAST = 2 ^ 52 -- above any time in microseconds

local clock = redis.call('TIME')
local microseconds = clock[1] * 1000000 + clock[2]
local now = math.floor(microseconds / 1000)

local function queue_of(owner)
  return pool .. ':of:' .. owner
end

local function charge(owner, bytes)
  redis.call('INCRBY', used, bytes)
  if tonumber(redis.call('ZINCRBY', owners, bytes, owner)) <= 0 then
    redis.call('ZREM', owners, owner)
  end
end

local function remove(name)
  redis.call('DEL', name)
  redis.call('ZREM', expiry, name)
  local entry = redis.call('HGET', entries, name)
  if entry then
    local size, owner = string.match(entry, '^(%d+) (.*)$')
    redis.call('HDEL', entries, name)
    redis.call('ZREM', queue_of(owner), name)
    charge(owner, -size)
  end
end

-- sweep removes some expired entries, and reports whether there were any.
local function sweep()
  local expired = redis.call('ZRANGEBYSCORE', expiry, '-inf', now, 'LIMIT', 0, SWEPT_PER_PUT)
  for _, name in ipairs(expired) do
    remove(name)
  end
  return #expired > 0
end

-- evict removes one entry of the owner who holds most. Each branch makes progress even if a
-- part of the books was deleted from outside, since a script that never ends stops Redis.
local function evict()
  local owner = redis.call('ZREVRANGE', owners, 0, 0)[1]
  if not owner then
    redis.call('DEL', used)
    return
  end
  local name = redis.call('ZPOPMIN', queue_of(owner))[1]
  if name then
    remove(name)
  else
    charge(owner, -redis.call('ZSCORE', owners, owner))
  end
end

-- results_capacity is half of maxmemory. The rest is for buffers, fragmentation and the other state.
local function results_capacity()
  local info = redis.pcall('INFO', 'memory') -- an ACL may forbid it
  local maxmemory = type(info) == 'string' and tonumber(string.match(info, '\nmaxmemory:(%d+)'))
  if maxmemory and maxmemory > 0 then
    return maxmemory / 2
  end
  return DEFAULT_CAPACITY
end

-- stamp opens a reserved value, and differs after a restart or a failover. Either may bring back an approval that was used.
local function stamp()
  local info = redis.pcall('INFO', 'server')
  return (type(info) == 'string' and string.match(info, '\nrun_id:(%x+)') or '') .. ' '
end

-- put returns 0 for a value that is too large.
local function put(owner, value, ttl, is_small)
  local capacity = results_capacity()
  if is_reserved then
    capacity = capacity * RESERVED_SHARE
  end
  local size = ENTRY_OVERHEAD + #value
  if size > capacity / 2 then
    return 0
  end

  remove(key)
  sweep()
  while (redis.call('GET', used) or 0) + size > capacity do
    if not sweep() then
      evict()
    end
  end

  redis.call('SET', key, is_reserved and stamp() .. value or value)
  if not is_reserved then -- a full Redis evicts the keys that have a TTL
    redis.call('PEXPIRE', key, ttl)
  end
  redis.call('ZADD', expiry, now + ttl, key)
  redis.call('HSET', entries, key, size .. ' ' .. owner)
  redis.call('ZADD', queue_of(owner), microseconds + (is_small and EVICT_LAST or 0), key)
  charge(owner, size)
  return 1
end

local function get()
  local expires = redis.call('ZSCORE', expiry, key)
  if expires and tonumber(expires) <= now then
    return false
  end
  local value = redis.call('GET', key)
  if not (value and is_reserved) then
    return value
  end
  local opening = stamp()
  return string.sub(value, 1, #opening) == opening and string.sub(value, #opening + 1)
end

if operation == 'put' then
  return put(ARGV[4], ARGV[5], tonumber(ARGV[6]), ARGV[7] == '1')
end
local value = get()
if operation == 'take' then
  remove(key)
end
return value
