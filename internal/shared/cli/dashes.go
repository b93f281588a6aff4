package cli

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"
)

// textMark hides a leading dash from the parser. No real argument can hold it.
const textMark = "\x00"

// flagSet tells, for each way to write any command's flag, whether a value follows.
type flagSet map[string]bool

func flagsOf(node *kong.Node) flagSet {
	flags := flagSet{}
	_ = kong.Visit(node, func(visited kong.Visitable, next kong.Next) error {
		if flag, ok := visited.(*kong.Flag); ok {
			takesValue := !flag.IsBool() && !flag.IsCounter()
			flags["--"+flag.Name] = flags["--"+flag.Name] || takesValue
			if flag.Short != 0 {
				flags["-"+string(flag.Short)] = takesValue
			}
		}
		return next(nil)
	}) // The visitor returns no error.
	return flags
}

// protectText keeps the parser from taking text for a flag. An argument that
// starts with a dash is text if it has a space where a flag has its name, as
// "- first" does, or if it stands where a value belongs and names no flag.
func protectText(args []string, flags flagSet) []string {
	var protected []string
	for i, arg := range args {
		if arg == "--" {
			return append(protected, args[i:]...)
		}
		name, _, _ := strings.Cut(arg, "=")
		_, isFlag := flags[name]
		switch last := len(protected) - 1; {
		case isFlag || !strings.HasPrefix(arg, "-"):
			protected = append(protected, arg)
		case last >= 0 && strings.HasPrefix(protected[last], "--") && flags[protected[last]]:
			protected[last] += "=" + arg
		case strings.ContainsFunc(name, unicode.IsSpace):
			protected = append(protected, textMark+arg)
		default:
			protected = append(protected, arg)
		}
	}
	return protected
}

// restoreText takes the marks of protectText off the values that were parsed.
func restoreText(parsed *kong.Context) {
	for _, value := range givenValues(parsed) {
		for _, text := range textsOf(value.Target) {
			text.SetString(strings.TrimPrefix(text.String(), textMark))
		}
	}
}

// givenValues lists the flags and arguments that are on the command line, once each.
func givenValues(parsed *kong.Context) []*kong.Value {
	var values []*kong.Value
	for _, step := range parsed.Path {
		value := step.Positional
		if step.Flag != nil {
			value = step.Flag.Value
		}
		if value != nil && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// textsOf returns the strings that a field holds, ready to be set.
func textsOf(field reflect.Value) (texts []reflect.Value) {
	switch field = reflect.Indirect(field); field.Kind() {
	case reflect.String:
		return []reflect.Value{field}
	case reflect.Slice:
		for i := range field.Len() {
			texts = append(texts, textsOf(field.Index(i))...)
		}
	}
	return texts
}
