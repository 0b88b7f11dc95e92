// Package examples holds cards to learn from and to copy.
package examples

import _ "embed"

// Shop is the card that the demo serves.
//
//go:embed shop.yaml
var Shop []byte
