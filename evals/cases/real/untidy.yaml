# Harder kinds of question, on a backlog with odd labels, drafts, long texts and missing fields.
version: 1
generate: 1000
untidy: true
cases:
  - {name: oldest-open, kind: ranking, question: 'What is the oldest open task?', facts: [{names: BACK-7}]}
  - {name: stalest, kind: ranking, question: 'Which open mission has gone longest without a change?', facts: [{names: BACK-31}]}
  - {name: slowest, kind: ranking, held_out: true, question: 'Which completed task took the longest?', facts: [{names: BACK-44}]}
  - {name: last-cancelled, kind: ranking, held_out: true, question: 'What did we cancel most recently?', facts: [{names: BACK-1230}]}

  - {name: most-bugs, kind: breakdown, question: 'Who has fixed the most bugs?', facts: [{groups: 'mission completed label:bug by:assignee limit:1'}]}
  - {name: by-priority, kind: breakdown, question: Break down the open tasks by priority., facts: [{groups: 'mission open by:priority'}]}
  - {name: top-label, kind: breakdown, held_out: true, question: 'Which label is used most?', facts: [{groups: 'mission by:label limit:1'}]}
  - {name: per-month, kind: breakdown, held_out: true, question: 'How many bugs did we complete each month?', facts: [{groups: 'mission completed label:bug by:closed'}]}

  - {name: not-bugs, kind: negation, question: 'How many open tasks are not bugs?', facts: [{count: 'mission open -label:bug'}]}
  - {name: no-priority, kind: negation, question: 'How many open missions have no priority?', facts: [{count: 'mission open priority:none'}]}
  - {name: not-codex, kind: negation, held_out: true, question: 'How many completed tasks were not assigned to codex?', facts: [{count: 'mission completed -assignee:codex'}]}
  - {name: not-drafts, kind: negation, held_out: true, question: 'Which mobile tasks are open, leaving out drafts?', facts: [{names: 'mission open label:mobile -label:draft'}], wrong: [{names: DRAFT-4}]}

  - {name: all-before, kind: chain, question: 'What has to be done before BACK-1213, directly or not?', facts: [{names: 'mission blocking:BACK-1213'}]}
  - {name: all-after, kind: chain, question: 'What depends on BACK-1210?', facts: [{names: BACK-1211}], also: ['mission blocked-by:BACK-1210']}
  - {name: how-many-wait, kind: chain, held_out: true, question: 'How many tasks are blocked by BACK-1210, all the way down?', facts: [{count: 'mission blocked-by:BACK-1210'}]}
  - {name: can-start, kind: chain, held_out: true, question: 'Can I start on BACK-1211.1?', facts: [{names: BACK-1211}], wrong: [{pattern: '^\W*yes'}]}

  - {name: who-raised, kind: changes, question: 'Who raised the priority of BACK-1220?', facts: [{pattern: priya}]}
  - {name: had-before, kind: changes, question: 'Who had BACK-1220 before gemini?', facts: [{pattern: cursor}]}
  - {name: who-reopened, kind: changes, held_out: true, question: 'Who reopened gh#1221?', facts: [{pattern: tomasz}]}
  - {name: history-of, kind: changes, held_out: true, question: Show the history of gh#1221., facts: [{pattern: tomasz}, {pattern: completed}]}

  - {name: why-plugin, kind: reason, question: 'Why did we drop the VS Code plugin?', facts: [{field: BACK-1230.note, pattern: yearly audit}]}
  - {name: why-ref, kind: reason, question: 'Why was gh#1232 cancelled?', facts: [{field: gh#1232.comments, pattern: forbid bulk reads}]}
  - {name: why-moment, kind: reason, held_out: true, question: 'What was the reason for replacing Moment?', facts: [{field: BACK-1231.goal, pattern: third of our bundle}]}
  - {name: why-stuck, kind: reason, held_out: true, question: 'Why is BACK-1210 blocked?', facts: [{field: BACK-1210.note}]}

  - {name: rate-limit, kind: paraphrase, question: 'Which ticket was the one about rate limiting?', facts: [{names: BACK-1220}]}
  - {name: fuzzy-pictures, kind: paraphrase, question: 'Is there something about fuzzy profile pictures?', facts: [{names: gh#1221}]}
  - {name: hosting-move, kind: paraphrase, held_out: true, question: 'Find the task where we moved off our old hosting provider.', facts: [{names: BACK-44}]}
  - {name: hard-copy, kind: paraphrase, held_out: true, question: 'Somebody wanted a hard copy of their kanban. Which one is that?', facts: [{names: BACK-7}]}

  - {name: label-or-person, kind: names, question: 'How many tasks have the label codex?', facts: [{count: 'mission label:codex'}]}
  - {name: spaced-label, kind: names, question: 'How many good first issue tasks are completed?', facts: [{count: 'mission completed label:"good first issue"'}]}
  - {name: person-or-label, kind: names, held_out: true, question: 'How many high priority tasks did codex finish in {{month-4}}?',
     facts: [{count: 'mission completed assignee:codex priority:high closed:{{month-4.first}}..{{month-4.last}}'}]}
  - {name: count-drafts, kind: names, held_out: true, question: 'How many drafts are there?', facts: [{count: 'mission label:draft'}]}
