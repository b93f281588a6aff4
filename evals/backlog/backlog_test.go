package backlog

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

func TestThisWeekIsTheSameOnAnyDay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", rapid.IntRange(-11, 12).Draw(t, "zone")*3600)
		now := time.Unix(rapid.Int64Range(1_750_000_000, 1_900_000_000).Draw(t, "now"), 0).In(zone)
		made, err := New(Shape{Size: 60, Seed: rapid.Uint64().Draw(t, "seed")}, now)
		if err != nil {
			t.Fatal(err)
		}
		sinceMonday, inTwoWeeks := 0, 0
		for line := range strings.Lines(made.Lines) {
			changed := gjson.Get(line, "updated_at").Time()
			if changed.After(now) {
				t.Fatalf("%s changes after %v", line, now)
			}
			if !changed.Before(Monday(now)) {
				sinceMonday++
			}
			if changed.After(now.AddDate(0, 0, -14)) {
				inTwoWeeks++
			}
		}
		if sinceMonday != 6 || inTwoWeeks != 6 {
			t.Fatalf("on %v, %d records changed since Monday and %d in two weeks", now, sinceMonday, inTwoWeeks)
		}
	})
}

func TestTheSeedDecidesTheBacklog(t *testing.T) {
	now := time.Now()
	build := func(seed uint64) Backlog {
		made, err := New(Shape{300, seed, true}, now)
		if err != nil {
			t.Fatal(err)
		}
		return made
	}
	if first := build(1); !reflect.DeepEqual(first, build(1)) || first.Lines == build(2).Lines {
		t.Error("the same seed must give the same backlog, and another seed another")
	}
}
