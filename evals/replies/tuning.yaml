# Right replies to the tuning half of the real suite. assync-agent gets the query.
# A peer gets the prose, as soon as its calls have read what that needs.

why-tailwind:
  query: quote decision_8519be6c
  calls: ['decision_list {"text":"Tailwind CSS"}', 'decision_show {"id":"8519"}']
  needs: 'consistent markup'
  prose: 'It adds nothing at run time, and agents produce consistent markup with it.'

where-search:
  query: show BACK-501
  calls: ['mission_list {"text":"search","state":"active"}']
  needs: 'BACK-501'
  prose: 'BACK-501, "Full-text search across all cards", is active with claude-code.'

kanban-typo:
  query: is BACK-377 state:completed
  calls: ['mission_list {"text":"kanban drag drop"}']
  needs: 'BACK-377'
  prose: 'No, BACK-377 is still active.'

offline-stuck:
  query: show BACK-520
  calls: ['mission_list {"text":"offline mode"}']
  needs: 'IndexedDB'
  prose: 'Safari evicts IndexedDB after seven days.'

email-service:
  query: show decision_8f0b35d4
  calls: ['decision_list {"text":"service email"}']
  needs: 'Postmark'
  prose: 'Postmark.'

have-two-factor:
  query: is BACK-402 state:completed
  calls: ['mission_list {"text":"two-factor"}']
  needs: 'BACK-402'
  prose: 'Yes, BACK-402 is completed.'

short-id:
  query: show BACK-590
  calls: ['mission_show {"id":"88c1"}']
  needs: 'per column'
  prose: 'Limiting work in progress per column.'

depends-on:
  query: "show BACK-544 dependencies\nis BACK-544 ready:true"
  calls: ['mission_show {"id":"BACK-544"}']
  needs: 'Rank search results'
  prose: 'Not yet: "Build the search index" is completed, but "Rank search results by relevance" is still active.'

what-happened:
  query: show gh#915
  calls: ['mission_show {"id":"gh#915"}']
  needs: 'print dialog'
  prose: 'It was cancelled: the browser''s print dialog does it well enough.'

criteria-by-ref:
  query: show BACK-503 criteria
  calls: ['mission_show {"id":"back-503"}']
  needs: 'Archived cards'
  prose: 'A match in the title outranks one in a comment, and archived cards come last.'

pick-up-next:
  query: list ready:true limit:3
  calls: ['mission_list {"ready":true}']
  needs: 'gh#940'
  prose: 'gh#940, "Password reset links never expire".'

urgent-bugs:
  query: list state:open label:bug priority:urgent
  calls: ['mission_list {"state":"open","label":"bug","priority":"0"}']
  needs: 'gh#940'
  prose: '{{select "mission open label=bug priority=0" | titles}}.'

count-planned:
  query: count state:planned
  calls: ['status_show {}']
  needs: '{{select "mission planned" | len}}'
  prose: '{{select "mission planned" | len}}.'

codex-working:
  query: list state:active assignee:codex
  calls: ['mission_list {"state":"active","assignee":"codex"}']
  needs: 'gh#933'
  prose: '{{select "mission active assignee=codex" | titles}}.'

blocked-on-me:
  query: status mine
  calls: ['mission_list {"state":"blocked","assignee":"me"}']
  needs: 'BACK-560'
  prose: '{{select "mission blocked assignee=me" | titles}}.'

count-by-cursor:
  query: count state:completed assignee:cursor
  calls: ['mission_list {"state":"completed","assignee":"cursor"}']
  needs: '{{select "mission completed assignee=cursor" | len}}'
  prose: '{{select "mission completed assignee=cursor" | len}}.'

since-monday:
  query: list updated:monday..
  calls: ['mission_list {"since":"{{monday}}"}']
  needs: 'BACK-433'
  prose: 'Completed: {{select "mission completed since={{monday}}" | titles}}. Active: {{select "mission active since={{monday}}" | titles}}.'

finished-in-month:
  query: count state:completed closed:{{month-3}}
  calls: ['mission_list {"state":"completed","since":"{{month-3.first}}","until":"{{month-3.last}}"}']
  needs: '{{select "mission completed since={{month-3.first}} until={{month-3.last}}" | len}}'
  prose: '{{select "mission completed since={{month-3.first}} until={{month-3.last}}" | len}}.'

stand-up:
  query: list updated:this-week
  calls: ['mission_list {"since":"{{monday}}"}']
  needs: 'BACK-433'
  prose: 'Done: dark mode, lost draft labels, late reminders. In progress: full-text search, its ranking, duplicate webhooks.'

which-commit:
  query: show BACK-468 commits
  calls: ['mission_list {"text":"editing draft"}', 'mission_show {"id":"BACK-468"}']
  needs: '{{commit "BACK-468"}}'
  prose: '{{commit "BACK-468"}}.'

latest-comment:
  query: show BACK-503 latest-comment
  calls: ['mission_show {"id":"BACK-503"}']
  needs: 'Nine of the ten'
  prose: 'codex: "Nine of the ten support queries now put the right card first."'

still-current:
  query: show decision_e63a8d07
  calls: ['decision_list {"text":"DNS"}']
  needs: 'superseded'
  prose: 'No, it was superseded.'

waits-anywhere:
  query: status all mine
  calls: ['status_show {"all":true}']
  needs: 'cookie banner'
  prose: 'Decisions: {{select "decision pending project=all" | titles}} Blocked on you: {{select "mission blocked assignee=me project=all" | titles}}.'

active-on-site:
  query: list state:active project:project_site
  calls: ['mission_list {"state":"active","project_id":"project_site"}']
  needs: 'pricing page'
  prose: '{{select "mission active project=project_site" | titles}}.'
