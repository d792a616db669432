package system_test

import (
	"reflect"
	"testing"

	"github.com/paramlearn/paramlearn/system"
)

func TestASystemHasNoFieldToChange(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[system.System]()) {
		if field.IsExported() {
			t.Errorf("System.%s is exported", field.Name)
		}
	}
}

func TestAProductWhosePWasReplacedIsNotMeasured(t *testing.T) {
	belief := headedness().NewProduct()
	belief.P = []float64{.9, .9}
	defer func() {
		if recover() == nil {
			t.Error("Prior read the new P, which Expect and Credit do not")
		}
	}()
	belief.Prior(make([]float64, 2))
}
