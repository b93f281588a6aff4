package mcpserver

import (
	"encoding/json"
	"strings"
	"testing"
)

type exampleArguments struct {
	ID        string   `json:"id"`
	ProjectID string   `json:"project_id,omitempty"`
	Goal      *string  `json:"goal,omitempty"`
	Labels    []string `json:"labels,omitempty"`
	Met       []int    `json:"met,omitempty"`
	Limit     int      `json:"limit,omitempty"`
	Ready     bool     `json:"ready,omitempty"`
}

func readExample(tb testing.TB, sent string) (string, error) {
	tb.Helper()
	meant, err := readArguments(json.RawMessage(sent), schemaOf[exampleArguments](true), alters)
	return string(meant), err
}

func TestArgumentsAreReadAsMeant(t *testing.T) {
	for sent, want := range map[string]string{
		`{"id":"a","goal":"","labels":[],"met":null,"limit":" "}`:       `{"id":"a"}`,
		`{"id":"a","labels":["",null],"met":"[]"}`:                      `{"id":"a"}`,
		`{"id":"a","goal":"null","project_id":"None","limit":"null"}`:   `{"id":"a"}`,
		`{"id":"a","unknown":null,"":"","other":{}}`:                    `{"id":"a"}`,
		`{"id":"a","goal":"None"}`:                                      `{"id":"a"}`,
		`{"id":"a","goal":"[]","labels":["N/A",""],"met":"[\"null\"]"}`: `{"id":"a"}`,
		`{"id":"a","labels":["None","Some"]}`:                           `{"id":"a","labels":["None","Some"]}`,
		`{"id":"a","labels":"['x', 'y']"}`:                              `{"id":"a","labels":["x","y"]}`,
		`{"id":"a","labels":"['it's']"}`:                                `{"id":"a","labels":["['it's']"]}`,
		`{"id":"a","goal":"[\"text\"]"}`:                                `{"goal":"[\"text\"]","id":"a"}`,
		`{"id":"a","labels":"[\"x\",\"y\"]"}`:                           `{"id":"a","labels":["x","y"]}`,
		`{"id":"a","labels":"[x] done, tested"}`:                        `{"id":"a","labels":["[x] done, tested"]}`,
		`{"id":"a","labels":"{\"x\":1}"}`:                               `{"id":"a","labels":["{\"x\":1}"]}`,
		`{"id":"a","labels":["x","",7]}`:                                `{"id":"a","labels":["x","7"]}`,
		`{"id":"a","met":"1, 3"}`:                                       `{"id":"a","met":[1,3]}`,
		`{"id":"a","goal":"[\"N/A\"]","project_id":"[null, \"\"]"}`:     `{"id":"a"}`,
		`{"id":"a","met":"2"}`:                                          `{"id":"a","met":[2]}`,
		`{"id":"a","met":"[1, \"3\"]"}`:                                 `{"id":"a","met":[1,3]}`,
		`{"id":"a","limit":"5","ready":"True"}`:                         `{"id":"a","limit":5,"ready":true}`,
		`{"id":"a","limit":5.0,"ready":0}`:                              `{"id":"a","limit":5,"ready":false}`,
		`{"id":1.10}`:                                                   `{"id":"1.10"}`,
		`{"ID":["a"],"projectId":"b","Project-ID":"b"}`:                 `{"id":"a","project_id":"b"}`,
		`"{\"id\":\"a\"}"`:                                              `{"id":"a"}`,
	} {
		if got, err := readExample(t, sent); got != want || err != nil {
			t.Errorf("%s became %s, %v; want %s", sent, got, err, want)
		}
	}
}

func TestCursorsArgumentForAToolWithNoneIsIgnored(t *testing.T) {
	for _, sent := range []string{`{"random_string":"x"}`, `{"randomString":"x"}`} {
		if got, err := readArguments(json.RawMessage(sent), schemaOf[struct{}](true), reads); string(got) != "{}" || err != nil {
			t.Errorf("%s became %s, %v", sent, got, err)
		}
	}
}

func TestNoValueIsIgnored(t *testing.T) {
	for sent, want := range map[string]string{
		`{"id":"a","gaol":"x"}`:                       `no argument "gaol"; this tool takes: `,
		`{"id":"a","redy":false}`:                     `no argument "redy"`,
		`{"id":"a","project_id":"b","projectId":"c"}`: "project_id is given twice",
		`{"id":["a","b"]}`:                            "id takes one string",
		`{"id":"a","labels":[{"name":"x"}]}`:          "each item of labels takes one string",
		`{"id":"a","met":"1, x"}`:                     "each item of met takes a whole number",
		`{"id":"a","limit":1.5}`:                      "limit takes a whole number",
		`{"id":"a","ready":"maybe"}`:                  "ready takes true or false",
		`{"id":" "}`:                                  "id is required",
		``:                                            "id is required",
		`["a"]`:                                       "must be a JSON object",
	} {
		if got, err := readExample(t, sent); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s became %s, %v; want an error with %q", sent, got, err, want)
		}
	}
}

// What is accepted fits the tool's Go type, and reads the same a second time.
func FuzzArguments(f *testing.F) {
	f.Add(`{"ID":7,"labels":"[\"x\",null]","met":"1, 3","ready":"yes","projectId":"none"}`)
	f.Fuzz(func(t *testing.T, sent string) {
		meant, err := readExample(t, sent)
		if err != nil || !json.Valid([]byte(sent)) {
			return
		}
		decoder := json.NewDecoder(strings.NewReader(meant))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&exampleArguments{}); err != nil {
			t.Errorf("%s became %s: %v", sent, meant, err)
		}
		// JSON may write the replacement character either way.
		plain := strings.NewReplacer(`\ufffd`, "\ufffd").Replace
		if again, err := readExample(t, meant); plain(again) != plain(meant) {
			t.Errorf("%s became %s, and then %s, %v", sent, meant, again, err)
		}
	})
}
