package system

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
)

// MarshalBinary encodes the system for a cache. The form may change with any
// version of paramlearn.
func (s *System) MarshalBinary() ([]byte, error) {
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(s.compiled)
	return encoded.Bytes(), err
}

// Unmarshal restores a system from the intact result of [System.MarshalBinary].
func Unmarshal(encoded []byte) (*System, error) {
	var c compiled
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&c); err != nil {
		return nil, err
	}
	return newSystem(c)
}

// Hash identifies the parameters, the legal grammars and their languages. It
// does not change with a script's comments, wording or named grammars.
func (s *System) Hash() string {
	hash := sha256.New()
	w := bufio.NewWriter(hash)
	fmt.Fprintf(w, "%q %q %v\n", s.Params, s.InputLabels, s.Frequencies)
	for d, output := range s.Outputs {
		fmt.Fprintf(w, "%d %d %d %s\n", s.InputOf[d], s.SetOf[d], len(output), output)
	}
	encoded := appendDiagram(nil, s.LegalSet)
	for _, set := range s.Sets {
		encoded = appendDiagram(encoded, set)
	}
	_, _ = w.Write(encoded) // writing to a hash cannot fail
	_ = w.Flush()
	return hex.EncodeToString(hash.Sum(nil))
}
