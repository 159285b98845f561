package sqlitefile

import (
	"errors"
	"math"
	"path/filepath"
	"reflect"
	"testing"
	"time"
)

func openEmpty(t *testing.T) *DB {
	db, err := open(t, filepath.Join(t.TempDir(), "none.db"), first)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func TestWhatGoesInAsAnArgumentComesBackAsAField(t *testing.T) {
	type label string
	type Hashes struct{ Large uint64 }
	type row struct {
		Label label
		Hashes
		Moment, Never time.Time
		IsSet         bool
		Bytes         []byte
		List          []string
		Counts        map[string]int
	}
	want := row{
		Label: "a", Hashes: Hashes{math.MaxUint64}, Moment: time.UnixMilli(1_800_000_000_123).UTC(), IsSet: true,
		Bytes: []byte{0, 1}, List: []string{"x", "y"}, Counts: map[string]int{"z": 2},
	}
	got, err := First(Rows[row](openEmpty(t), "SELECT ?, ?, ?, ?, ?, ?, ?, ?",
		want.Label, want.Large, want.Moment, want.Never, want.IsSet, want.Bytes, want.List, want.Counts))
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAHashIsFoundInAListOfHashes(t *testing.T) {
	const hash = uint64(math.MaxUint64 - 1)
	found, err := Value[bool](openEmpty(t), "SELECT ?"+InList, hash, []uint64{1, hash})
	if err != nil {
		t.Fatal(err)
	}
	if !found {
		t.Error("it is not found")
	}
}

func TestACellOfAnotherKindIsDamage(t *testing.T) {
	db := openEmpty(t)
	if _, err := Value[int](db, "SELECT 'text'"); !errors.Is(err, ErrDamaged) {
		t.Errorf("text for a number gives %v", err)
	}
	if _, err := Value[[]int](db, "SELECT '[1,'"); !errors.Is(err, ErrDamaged) {
		t.Errorf("broken JSON gives %v", err)
	}
}
