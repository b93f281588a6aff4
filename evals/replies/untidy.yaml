# Right replies to the real suite's untidy cases, which no peer is asked.
oldest-open: {query: "list state:open sort:oldest limit:1"}
stalest: {query: "list state:open sort:stalest limit:1"}
slowest: {query: "list state:completed sort:slowest limit:1"}
last-cancelled: {query: "list state:cancelled sort:last-closed limit:1"}
most-bugs: {query: "count state:completed label:bug by:assignee"}
by-priority: {query: "count state:open by:priority"}
top-label: {query: "count by:label"}
per-month: {query: "count state:completed label:bug by:month"}
not-bugs: {query: "count state:open -label:bug"}
no-priority: {query: "count state:open priority:none"}
not-codex: {query: "count state:completed -assignee:codex"}
not-drafts: {query: "list state:open label:mobile -label:draft"}
all-before: {query: "list blocking:BACK-1213"}
all-after: {query: "list blocked-by:BACK-1210"}
how-many-wait: {query: "count blocked-by:BACK-1210"}
can-start: {query: "is BACK-1211.1 ready:true"}
who-raised: {query: "history BACK-1220"}
had-before: {query: "history BACK-1220"}
who-reopened: {query: "history gh#1221"}
history-of: {query: "history gh#1221"}
why-plugin: {query: "quote BACK-1230"}
why-ref: {query: "quote gh#1232"}
why-moment: {query: "quote BACK-1231"}
why-stuck: {query: "show BACK-1210"}
rate-limit: {query: "find throttle rate limit API"}
fuzzy-pictures: {query: "find blurry avatars"}
hosting-move: {query: "find leave hosting Heroku AWS"}
hard-copy: {query: "find print paper board"}
label-or-person: {query: "count label:codex"}
spaced-label: {query: "count state:completed label:'good first issue'"}
person-or-label: {query: "count state:completed assignee:codex priority:high closed:{{month-4}}"}
count-drafts: {query: "count label:draft"}
