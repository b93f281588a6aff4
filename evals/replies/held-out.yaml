# Right replies to the held-out half of the real suite, in the form of tuning.yaml.
# Whoever tunes the prefetch or the prompt should not read on.

topic-1:
  query: quote decision_e71c30a5
  calls: ['decision_list {"text":"Elasticsearch"}', 'decision_show {"id":"e71c"}']
  needs: 'second service'
  prose: 'With Postgres full-text there is no second service to run or to keep in step.'

topic-2:
  query: show BACK-560
  calls: ['mission_list {"text":"SAML"}']
  needs: 'Okta'
  prose: 'It is blocked: it needs a signed contract for the Okta test tenant.'

topic-3:
  query: is gh#933 state:completed
  calls: ['mission_list {"text":"webhook delivered"}']
  needs: 'gh#933'
  prose: 'No, gh#933 is still active.'

topic-4:
  query: show gh#921
  calls: ['mission_list {"text":"uploads time out"}']
  needs: 'load balancer'
  prose: 'The load balancer''s limit must be raised first.'

topic-5:
  query: show decision_e27691cf
  calls: ['decision_list {"text":"deleted cards"}']
  needs: '90 days'
  prose: '90 days.'

topic-6:
  query: is BACK-433 state:completed
  calls: ['mission_list {"text":"dark mode"}']
  needs: 'BACK-433'
  prose: 'Yes, BACK-433 is completed.'

name-1:
  query: show BACK-611
  calls: ['mission_show {"id":"e6d2"}']
  needs: 'Recurring'
  prose: 'Recurring tasks: a card reappears on a weekly or monthly schedule.'

name-2:
  query: is BACK-561 ready:true
  calls: ['mission_show {"id":"BACK-561"}']
  needs: 'with SAML'
  prose: 'It waits for "Single sign-on with SAML", which is blocked.'

name-3:
  query: quote gh#872
  calls: ['mission_show {"id":"gh#872"}']
  needs: 'withdrew'
  prose: 'The reporter withdrew the request.'

name-4:
  query: show BACK-377 assignee
  calls: ['mission_show {"id":"back-377"}']
  needs: 'cursor'
  prose: 'cursor.'

work-1:
  query: list ready:true limit:1
  calls: ['mission_list {"ready":true}']
  needs: 'gh#940'
  prose: 'gh#940, "Password reset links never expire".'

work-2:
  query: list state:open label:security
  calls: ['mission_list {"state":"open","label":"security"}']
  needs: 'BACK-561'
  prose: '{{select "mission open label=security" | titles}}.'

work-3:
  query: count state:open label:bug
  calls: ['mission_list {"state":"open","label":"bug"}']
  needs: '{{select "mission open label=bug" | len}}'
  prose: '{{select "mission open label=bug" | len}}.'

people-1:
  query: list state:active assignee:claude-code
  calls: ['mission_list {"state":"active","assignee":"claude-code"}']
  needs: 'BACK-501'
  prose: '{{select "mission active assignee=claude-code" | titles}}.'

people-2:
  query: list state:open assignee:me
  calls: ['mission_list {"state":"open","assignee":"me"}']
  needs: 'BACK-560'
  prose: '{{select "mission open assignee=me" | titles}}.'

people-3:
  query: list state:blocked assignee:gemini
  calls: ['mission_list {"state":"blocked","assignee":"gemini"}']
  needs: 'gh#921'
  prose: 'Yes, on "Uploads over 100 MB time out".'

time-1:
  query: list state:completed closed:this-week
  calls: ['mission_list {"state":"completed","since":"{{monday}}"}']
  needs: 'BACK-433'
  prose: '{{select "mission completed since={{monday}}" | titles}}.'

time-2:
  query: count state:cancelled closed:{{month-5}}
  calls: ['mission_list {"state":"cancelled","since":"{{month-5.first}}","until":"{{month-5.last}}"}']
  needs: '{{select "mission cancelled since={{month-5.first}} until={{month-5.last}}" | len}}'
  prose: '{{select "mission cancelled since={{month-5.first}} until={{month-5.last}}" | len}}.'

time-3:
  query: list updated:7d
  calls: ['mission_list {"since":"7d"}']
  needs: 'BACK-433'
  prose: 'Completed: {{select "mission completed since=7d" | titles}}. Active: {{select "mission active since=7d" | titles}}.'

history-1:
  query: show gh#899 commits
  calls: ['mission_list {"text":"reminders late"}', 'mission_show {"id":"gh#899"}']
  needs: '{{commit "gh#899"}}'
  prose: '{{commit "gh#899"}}.'

history-2:
  query: show gh#933 latest-comment
  calls: ['mission_show {"id":"gh#933"}']
  needs: 'same row'
  prose: 'codex: "Two workers claim the same row when the lease runs out."'

history-3:
  query: show decision_ee58c1a9
  calls: ['decision_list {"text":"poll"}']
  needs: 'superseded'
  prose: 'No, it was superseded.'

projects-1:
  query: status all waiting
  calls: ['status_show {"all":true}']
  needs: 'customer stories'
  prose: 'Yes: {{select "mission blocked project=all" | titles}}.'

projects-2:
  query: list decisions state:pending project:project_site
  calls: ['status_show {"all":true}']
  needs: 'cookie banner'
  prose: '{{select "decision pending project=project_site" | titles}}'
