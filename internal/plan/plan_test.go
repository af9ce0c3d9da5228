package plan

import (
	"errors"
	"reflect"
	"testing"
	"time"
)

func TestMergeKeepsEveryField(t *testing.T) {
	for field := range reflect.TypeFor[Result]().Fields() {
		part := Result{Reason: "Any"}
		value := reflect.ValueOf(&part).Elem().FieldByIndex(field.Index)
		switch target := value.Addr().Interface().(type) {
		case *bool:
			*target = true
		case *string:
			*target = "set"
		case *time.Time:
			*target = time.Unix(1, 0)
		case *error:
			*target = errors.New("set")
		default:
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		}
		var merged Result
		merged.merge(part)
		merged.merge(Result{})
		if reflect.ValueOf(merged).FieldByIndex(field.Index).IsZero() {
			t.Errorf("%s is lost", field.Name)
		}
	}
}
