package config

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// ParseHeaders reads headers that are written as "Name: value". Its errors quote
// no value, and no name that might be a misplaced value.
func ParseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, value, _ := strings.Cut(withoutCurlyQuotes(strings.TrimSpace(line)), ":")
		if err := addHeader(header, name, value); err != nil {
			return nil, err
		}
	}
	return header, nil
}

func addHeader(header http.Header, name, value string) error {
	name = http.CanonicalHeaderKey(strings.TrimSpace(name))
	value = withoutCurlyQuotes(strings.TrimSpace(value))
	// An authorization is a scheme and a credential. A shell splits them unless they are quoted.
	lacksValue := value == "" || strings.EqualFold(value, "Bearer") || strings.EqualFold(value, "Basic")
	switch {
	case !httpguts.ValidHeaderFieldName(name) || lacksValue:
		return errors.New("takes a name, a colon and a value; use 'single quotes' around text with spaces or signs")
	case !httpguts.ValidHeaderFieldValue(value):
		return fmt.Errorf("has a line break or a control character in the value of %s", name)
	case header[name] != nil:
		return fmt.Errorf("gives %s twice", name)
	case name == "Host" || name == "Connection" || name == "Content-Length" || name == "Transfer-Encoding":
		return fmt.Errorf("cannot set %s, which belongs to the connection", name)
	}
	header.Set(name, value)
	return nil
}
