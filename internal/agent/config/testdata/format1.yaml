# Every key of format 1. Each later release must read this file.
version: 1
model: from-file
effort: low
base_url: https://gateway.invalid/v1
local: false
server: "'./my server' --stdio"
server_env: [DATABASE_URL]
tools: [assync_status_show]
media_store: media
system_prompt: |
  Be brief.
timeout: 90
max_turns: 4
trace: true
