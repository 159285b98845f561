package llm

import (
	"encoding/json"
	"sync"
	"time"
)

// contextLifetime is how long a small context is believed, since its owner may enlarge it.
const contextLifetime = 7 * 24 * time.Hour

// limits is what failed calls have shown of a model.
type limits struct {
	Reasons         bool      `json:"reasons"` // though it is told not to
	MaxRequestBytes int       `json:"max_request_bytes"`
	Measured        time.Time `json:"measured"` // when MaxRequestBytes was
}

// limitsFile keeps a model's limits in the cache, so that later runs do not pay to find them again.
type limitsFile struct {
	cache *cache
	name  string

	mutex sync.Mutex
	known *limits // nil until it is read
}

func (f *limitsFile) get() limits {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return *f.load()
}

func (f *limitsFile) update(change func(*limits)) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	change(f.load())
	encoded, _ := json.Marshal(f.known) // it has only plain fields
	f.cache.write(f.name, string(encoded))
}

func (f *limitsFile) load() *limits {
	if f.known != nil {
		return f.known
	}
	f.known = &limits{}
	_ = json.Unmarshal([]byte(f.cache.read(f.name)), f.known) // without the file, nothing is known
	if time.Since(f.known.Measured) > contextLifetime {
		f.known.MaxRequestBytes = 0
	}
	return f.known
}
