package fault

// Code names a kind of failure. Codes are part of the users' contract, and
// docs/troubleshooting.md explains each.
type Code string

// Failures of the caller's input or set-up.
const (
	Usage               Code = "USAGE"
	ConfigInvalid       Code = "CONFIG_INVALID"
	KeyRequired         Code = "OPENAI_API_KEY_REQUIRED"
	ModelRequired       Code = "MODEL_REQUIRED"
	InputTooLarge       Code = "INPUT_TOO_LARGE"
	ProjectNotFound     Code = "PROJECT_NOT_FOUND"
	KeychainUnavailable Code = "KEYCHAIN_UNAVAILABLE"
	SessionUnavailable  Code = "SESSION_UNAVAILABLE"
)

// Failures of the MCP server.
const (
	ServerFailed    Code = "MCP_SERVER_FAILED"
	NoReadTools     Code = "MCP_NO_READ_TOOLS"
	MessageTooLarge Code = "MCP_MESSAGE_TOO_LARGE"
)

// Failures of the model or its API.
const (
	ModelUnreachable Code = "MODEL_UNREACHABLE"
	KeyRejected      Code = "OPENAI_API_KEY_REJECTED"
	QuotaExceeded    Code = "MODEL_QUOTA_EXCEEDED"
	ContextTooLong   Code = "MODEL_CONTEXT_TOO_LONG"
	ModelFailed      Code = "MODEL_REQUEST_FAILED"
	ModelRefused     Code = "MODEL_REFUSED"
	ModelIncomplete  Code = "MODEL_INCOMPLETE"
	ModelEmpty       Code = "MODEL_EMPTY"
	TurnLimit        Code = "MODEL_TURN_LIMIT"
	SchemaMismatch   Code = "ANSWER_SCHEMA_MISMATCH"
)

// Runs that a guard or the caller ended, and the rest.
const (
	ToolNotFound  Code = "TOOL_NOT_FOUND"
	NotGrounded   Code = "ANSWER_NOT_GROUNDED"
	NotUnderstood Code = "QUESTION_NOT_UNDERSTOOD"
	NotVerified   Code = "NOT_VERIFIED"
	Timeout       Code = "TIMEOUT"
	Interrupted   Code = "INTERRUPTED"
	Terminated    Code = "TERMINATED"
	GateMatched   Code = "FAIL_ON_MATCHED"
	SomeFailed    Code = "SOME_FAILED"
	OutputFailed  Code = "OUTPUT_FAILED"
	Internal      Code = "INTERNAL"
)

// Status is the exit status of a process that ends with this code.
func (c Code) Status() int {
	switch c {
	case GateMatched, SomeFailed, OutputFailed, Internal:
		return 1
	case ServerFailed, NoReadTools, MessageTooLarge:
		return 3
	case ModelUnreachable, KeyRejected, QuotaExceeded, ContextTooLong, ModelFailed,
		ModelRefused, ModelIncomplete, ModelEmpty, TurnLimit, SchemaMismatch:
		return 4
	case ToolNotFound:
		return 5
	case NotGrounded, NotVerified, NotUnderstood:
		return 6
	case Timeout:
		return 124
	case Interrupted:
		return 130
	case Terminated:
		return 143
	default:
		return 2 // a mistake in the caller's input or set-up, or a failure of the ledger
	}
}
