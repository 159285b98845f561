// Package sets treats slices as sets, and keeps their order.
package sets

import "slices"

// Of returns the set of the values in some lists.
func Of[T comparable](lists ...[]T) map[T]bool {
	set := map[T]bool{}
	for _, list := range lists {
		for _, value := range list {
			set[value] = true
		}
	}
	return set
}

// DistinctBy returns the first value for each key.
func DistinctBy[T any, Key comparable](values []T, keyOf func(T) Key) []T {
	var distinct []T
	isTaken := map[Key]bool{}
	for _, value := range values {
		if key := keyOf(value); !isTaken[key] {
			isTaken[key] = true
			distinct = append(distinct, value)
		}
	}
	return distinct
}

// Without returns the values that are not among others.
func Without[T comparable](values, others []T) []T {
	isOther := Of(others)
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return isOther[value] })
}

// AppendNew appends a value unless the list has it. It is for short lists.
func AppendNew[T comparable](list []T, value T) []T {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}
