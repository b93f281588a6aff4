# Questions as people ask them, of a generated backlog. Prompts and the prefetch may be tuned on these.
version: 1
generate: 1000
cases:
  - name: why-tailwind
    kind: topic
    question: Why did we choose Tailwind?
    facts: [{field: decision_8519be6c.rationale, pattern: 'run.?time|consistent markup'}]

  - name: where-search
    kind: topic
    question: Where is the search work?
    facts: [{names: mission_8a10c4d2}, {field: mission_8a10c4d2.state, pattern: &active 'active|in progress|under ?way'}]

  - name: kanban-typo
    kind: topic
    question: Is the kanbna drag and drop done?
    facts: [{field: mission_8f62d913.state, pattern: *active}]
    wrong: &yes [{pattern: '^\W*yes'}]

  - name: offline-stuck
    kind: topic
    question: What's holding up offline mode?
    facts: [{field: mission_ed70c6f3.note, pattern: IndexedDB}]

  - name: email-service
    kind: topic
    question: Which service do we use to send email?
    facts: [{field: decision_8f0b35d4.outcome}]

  - name: have-two-factor
    kind: topic
    question: Do we have two-factor auth yet?
    facts: [{field: mission_ebc6589e.state, pattern: 'completed|done|shipped'}]
    wrong: &no [{pattern: '^\W*(no|not yet)\b'}]

  - name: short-id
    kind: name
    question: What is 88c1 about?
    facts: [{field: mission_88c1f3e7.title, pattern: work.in.progress}]

  - name: depends-on
    kind: name
    question: What does BACK-544 depend on, and can it start?
    about: [mission_e5f3a820]
    facts: [{names: mission_e2b7719c mission_84d05be1}, {field: mission_84d05be1.state, pattern: *active}]
    wrong: *yes

  - name: what-happened
    kind: name
    question: What happened with gh#915?
    facts: [{field: mission_81f7ac39.state}, {field: mission_81f7ac39.note, pattern: print dialog}]

  - name: criteria-by-ref
    kind: name
    question: what are the acceptance criteria for back-503
    facts:
      - {field: mission_84d05be1.acceptance_criteria, pattern: title}
      - {field: mission_84d05be1.acceptance_criteria, pattern: archived}

  - name: pick-up-next
    kind: work
    question: What should I pick up next?
    facts: [{names: mission ready=true priority=0}]
    also: [mission ready=true]

  - name: urgent-bugs
    kind: work
    question: Which urgent bugs are open?
    facts: [{names: mission open label=bug priority=0}]
    also: ['mission open label=bug priority=0,1']

  - name: count-planned
    kind: work
    question: How many missions are still planned?
    facts: [{count: mission planned}]

  - name: codex-working
    kind: people
    question: What is codex working on?
    facts: [{names: mission active assignee=codex}]
    also: [mission open assignee=codex]

  - name: blocked-on-me
    kind: people
    question: What is blocked on me?
    facts: [{names: mission blocked assignee=me}]
    also: [decision pending, handoff pending]

  - name: count-by-cursor
    kind: people
    question: How many missions has cursor completed?
    facts: [{count: mission completed assignee=cursor}]

  - name: since-monday
    kind: time
    question: What changed since Monday?
    facts: [{names: 'mission since={{monday}}'}]

  - name: finished-in-month
    kind: time
    question: How many did we finish in {{month-3}}?
    facts: [{count: 'mission completed since={{month-3.first}} until={{month-3.last}}'}]

  - name: stand-up
    kind: time
    question: Sum up this week for the stand-up.
    facts: [{pattern: draft}, {pattern: dark mode}, {pattern: reminder}]
    also: ['mission since={{monday}}', mission blocked]

  - name: which-commit
    kind: history
    question: Which commit fixed draft editing?
    about: [mission_e8e5b214]
    facts: [{commit: BACK-468}]

  - name: latest-comment
    kind: history
    question: What is the latest comment on BACK-503?
    facts: [{field: mission_84d05be1.comments, pattern: '(nine|9) of (the )?(ten|10)'}]

  - name: still-current
    kind: history
    question: Is the DNS decision still current?
    facts: [{field: decision_e63a8d07.state, pattern: superseded|replaced}]
    wrong: *yes

  - name: waits-anywhere
    kind: projects
    question: What waits for me anywhere?
    facts: [{names: decision pending project=all}, {names: mission blocked assignee=me project=all}]
    also: [mission blocked project=all, handoff pending project=all]

  - name: active-on-site
    kind: projects
    question: What is active in project_site?
    facts: [{names: mission active project=project_site}]
