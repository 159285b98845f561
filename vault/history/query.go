package history

import (
	"encoding/json"
	"slices"
)

// steps returns the steps that meet an SQL condition, in order.
func (l *Log) steps(condition string, args ...any) ([]Step, error) {
	query := `SELECT number, change, action, page, key, detail FROM steps WHERE ` + condition + ` ORDER BY number`
	rows, err := l.db.Query(query, args...)
	if err != nil {
		return nil, l.explain(err)
	}
	defer func() { _ = rows.Close() }()
	var steps []Step
	for rows.Next() {
		var step Step
		var detail []byte
		if err := rows.Scan(&step.Number, &step.Change, &step.Action, &step.Page, &step.Key, &detail); err != nil {
			return nil, l.explain(err)
		}
		if err := json.Unmarshal(detail, &step); err != nil {
			return nil, l.damage()
		}
		steps = append(steps, step)
	}
	return steps, l.explain(rows.Err())
}

// All returns every step.
func (l *Log) All() ([]Step, error) { return l.steps(`true`) }

// StepsOf returns the steps of a change.
func (l *Log) StepsOf(change string) ([]Step, error) { return l.steps(`change = ?`, change) }

// Moves returns the renames and merges.
func (l *Log) Moves() ([]Step, error) { return l.steps(`action IN ('rename', 'merge')`) }

// StepsOn returns the steps that Replay needs to know the pieces of one page that have
// these keys, or all with no keys. So the cost of a note does not depend on the rest of the log.
func (l *Log) StepsOn(page string, keys []string, moves []Step) ([]Step, error) {
	pages := []string{page}
	for _, move := range slices.Backward(moves) {
		if slices.Contains(pages, move.To) {
			pages = append(pages, move.Page)
		}
	}
	if keys == nil {
		return l.steps(`page IN (SELECT value FROM json_each(?))`, jsonList(pages))
	}
	keys = append([]string{""}, keys...) // renames and merges have no key
	return l.steps(`page IN (SELECT value FROM json_each(?)) AND key IN (SELECT value FROM json_each(?))`,
		jsonList(pages), jsonList(keys))
}

func jsonList(texts []string) string {
	list, _ := json.Marshal(texts) // strings always encode
	return string(list)
}

// StepsOfEntry returns the steps about the Timeline entry that has this key, on any page.
func (l *Log) StepsOfEntry(key string) ([]Step, error) {
	return l.steps(`key GLOB 'entry/*' AND key = ?`, key)
}

// Undone returns the ids of the changes that were undone.
func (l *Log) Undone() (map[string]bool, error) {
	return l.set(`SELECT id AS name FROM changes WHERE undone`)
}

// set runs a query that selects one column, called name.
func (l *Log) set(query string) (map[string]bool, error) {
	var object []byte
	names := map[string]bool{}
	err := l.db.QueryRow(`SELECT json_group_object(name, json('true')) FROM (` + query + `)`).Scan(&object)
	if err == nil {
		err = json.Unmarshal(object, &names)
	}
	return names, l.explain(err)
}

// NextNumber returns the number for the next step.
func (l *Log) NextNumber() (int64, error) {
	var number int64
	err := l.db.QueryRow(`SELECT coalesce(max(number), 0) + 1 FROM steps`).Scan(&number)
	return number, l.explain(err)
}

// Pages returns the paths of the pages that a step is about.
func (l *Log) Pages() (map[string]bool, error) {
	return l.set(`SELECT DISTINCT page AS name FROM steps`)
}
