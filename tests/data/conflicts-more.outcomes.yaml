durian: found, error taste MEMORY.md:2
phone-number: found, warning changed MEMORY.md:2
english-class-time: missed
streaming-cancelled: found, warning ended MEMORY.md:2
scooter-inspection: missed, hint done MEMORY.md:2
new-landlord-rent: found, warning changed USER.md:2
smoking: missed
node-version: missed, hint changed MEMORY.md:2
weekend-deploy: found, warning denied AGENTS.md:2
weather-bot-off: found, warning state TOOLS.md:2
blood-type: missed
lactose: missed
changed-city: found, warning changed USER.md:2
mq-swap: found, warning changed MEMORY.md:2
log-level: found, warning value TOOLS.md:2
standup-time: found, warning changed MEMORY.md:1
icp-todo: found, warning done MEMORY.md:2
nanny: missed
cilantro-en: found, error taste memory/people/maeve.md:2
employer-en: found, warning changed USER.md:2
wedding-date: missed, hint value MEMORY.md:1
violin-quit: found, warning ended MEMORY.md:2
boiler-todo: found, warning done MEMORY.md:2
car-en: found, warning changed USER.md:2
pg-port: found, warning value TOOLS.md:2
squash: found, warning denied AGENTS.md:2
sentry-removed: missed
rate-limit: found, warning changed MEMORY.md:1
two-factor: found, warning state MEMORY.md:2
tabs: found, error taste MEMORY.md:1
default-branch: found, warning changed memory/projects/kiln.md:2
printer-fixed: found, warning state MEMORY.md:2
mixed-editor: found, warning ended USER.md:2
mixed-tea: found, error taste MEMORY.md:1
c-sibling-names: quiet
c-sick-day: quiet, hint taste MEMORY.md:1
c-lesson-once: quiet, hint changed MEMORY.md:1
c-friend-moved: quiet
c-todo-progress: quiet
c-different-db: quiet, hint changed MEMORY.md:2
c-plan: quiet
c-price-log: quiet
c-cooked-raw: quiet
c-deleted-cache: quiet
c-same-time: quiet
c-didnt-sell: quiet
c-two-limits: quiet
c-left-umbrella: quiet
c-left-early: quiet, hint ended MEMORY.md:1
c-restart: false alarm, warning ended TOOLS.md:1
c-moved-file: quiet
c-dog-cat: quiet
c-question: quiet, hint sides MEMORY.md:1
c-staging-port: quiet
c-night-rule: quiet
c-order-cancelled: quiet
c-old-note: quiet, hint value MEMORY.md:1
c-todo-other: quiet
c-changed-back: quiet, hint changed MEMORY.md:1
c-mixed-unit: quiet
eggplant: found, error taste MEMORY.md:2
office-floor: found, warning value USER.md:2
crab: found, error taste MEMORY.md:2
aspirin: found, warning ended MEMORY.md:5
trash-day: missed, hint changed MEMORY.md:2
hamster: found, warning ended MEMORY.md:2
tax-todo: found, warning done MEMORY.md:2
moved-school: missed
reboot-rule: found, warning denied AGENTS.md:2
ssh-port: found, warning changed TOOLS.md:2
line-notify: found, warning ended MEMORY.md:2
model-tw: found, warning changed TOOLS.md:2
mutton: found, error taste MEMORY.md:1
yoga-card: found, warning ended MEMORY.md:2
dad-bday: found, warning value USER.md:2
owner-changed: missed
backup-keep: found, warning changed TOOLS.md:1
cdn-off: found, warning state MEMORY.md:2
ssl-bug: found, warning state MEMORY.md:2
olives2: found, error taste MEMORY.md:2
timezone: found, warning value USER.md:2
inhaler: found, warning ended MEMORY.md:2
book-club: found, warning changed MEMORY.md:2
engaged: found, warning ended memory/people/farid.md:2
visa-todo: found, warning done MEMORY.md:2
salary-day: found, warning changed MEMORY.md:1
bucket: found, warning value TOOLS.md:2
force-push: found, warning denied AGENTS.md:2
celery: found, warning ended memory/projects/harbor.md:2
heartbeat-int: found, warning changed TOOLS.md:1
repo-private: missed, hint state MEMORY.md:1
launch: found, warning changed MEMORY.md:2
greeting: found, warning denied USER.md:1
mixed-deploy: found, warning changed MEMORY.md:2
mixed-limit: found, warning changed TOOLS.md:1
mixed-pref: found, warning taste MEMORY.md:1
k-two-kids: quiet
k-tasted: quiet, hint taste MEMORY.md:1
k-summer: quiet
k-closed-once: quiet
k-neighbour-sold: quiet, hint ended MEMORY.md:1
k-upgrade-other: quiet, hint value MEMORY.md:2
k-prev-address: quiet
k-todo-partial: quiet
k-cancel-meeting: quiet, hint ended MEMORY.md:1
k-test-env: quiet
k-steps: quiet, hint value MEMORY.md:1
k-rumor: quiet
k-deleted-branch: quiet
k-price-two: quiet, hint value MEMORY.md:2
k-visit: quiet
k-kid-likes: quiet, hint taste MEMORY.md:1
k-removed-from-list: quiet
k-dropped-off: quiet
k-updated-docs: quiet
k-killed-proc: quiet
k-two-timeouts: quiet
k-not-only: quiet
k-past-job: quiet
k-recurring-todo: quiet
k-disabled-one: quiet, hint state MEMORY.md:1
k-mixed-same: quiet
tomato: found, error taste MEMORY.md:2
plate: found, warning value USER.md:2
glasses: missed
rehab: missed, hint value MEMORY.md:2
milk-delivery: found, warning ended MEMORY.md:2
brother-city: "found, warning changed memory/people/\u5927\u4F2F.md:2"
aircon-todo: missed, hint done MEMORY.md:2
sleep-hour: missed
auto-merge: missed
grafana-host: found, warning changed TOOLS.md:3
rss-off: found, warning ended MEMORY.md:2
py-ver: found, warning changed MEMORY.md:2
hans-coriander: found, error taste MEMORY.md:1
hans-company: found, warning changed USER.md:2
hans-cat: found, warning ended MEMORY.md:1
hans-threshold: found, warning changed TOOLS.md:2
hans-jenkins: found, warning ended MEMORY.md:2
hans-weekly: found, warning changed MEMORY.md:1
hans-proxy: found, warning state TOOLS.md:1
en-coffee: found, error taste MEMORY.md:1
en-gp: found, warning ended USER.md:2
en-nuts: missed
en-newspaper: missed
en-swim: found, warning value MEMORY.md:1
en-mot: found, warning done MEMORY.md:2
en-flat: missed
en-workers: found, warning changed TOOLS.md:2
en-secrets: found, warning denied AGENTS.md:1
en-lint: found, warning changed memory/projects/lumen.md:2
en-staging-gone: found, warning ended MEMORY.md:2
en-digest: found, warning state MEMORY.md:1
en-region: found, warning value TOOLS.md:2
en-deadline: found, warning changed MEMORY.md:1
mx-tts: found, warning changed TOOLS.md:1
mx-gym: found, warning ended MEMORY.md:1
hard-walk: missed
n-twins: quiet
n-holiday-time: quiet, hint changed MEMORY.md:1
n-gift: quiet
n-old-phone: quiet
n-two-ports: quiet
n-consider: quiet
n-balance: quiet
n-removed-item: quiet
n-hans-rule-scope: quiet
n-hans-same: quiet
n-hans-colleague: quiet
n-hans-cancel-order: quiet
n-hans-failed: quiet, hint changed MEMORY.md:1
n-en-guest: quiet
n-en-sold-out: quiet
n-en-moved-meeting: quiet, hint changed MEMORY.md:1
n-en-history: quiet
n-en-other-repo: quiet
n-en-budget: quiet
n-en-two-kids-age: quiet, hint value MEMORY.md:1
n-en-retry: quiet
n-en-stopped-by: quiet
n-en-todo-fail: quiet
n-mx-same: quiet
