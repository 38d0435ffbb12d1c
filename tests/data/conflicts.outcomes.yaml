yating-coriander: found, error taste MEMORY.md:4
user-home-district: found, warning value USER.md:4
son-shrimp-allergy: found, error taste MEMORY.md:2
mum-birthday-table: found, warning value MEMORY.md:6
piano-day-moved: found, warning changed MEMORY.md:4
dad-pill-stopped: found, warning ended MEMORY.md:4
husband-new-employer: found, warning ended USER.md:3
cat-chip-todo: found, warning done MEMORY.md:6
sister-turned-vegetarian: missed, hint sides MEMORY.md:3
haoran-spicy: found, error taste MEMORY.md:2
daughter-school: found, warning value USER.md:2
car-sold: found, warning ended MEMORY.md:2
mother-in-law-moved-in: found, warning value MEMORY.md:3
priya-mushrooms: found, error taste MEMORY.md:4
family-dentist: found, warning value USER.md:4
theo-penicillin: found, error taste MEMORY.md:2
recital-wrong-weekday: missed, hint value MEMORY.md:2
thyroid-dose-raised: found, warning changed MEMORY.md:5
brother-relocated: found, warning changed memory/people/jonas.md:3
gym-cancelled: found, warning ended MEMORY.md:2
passport-todo-done: found, warning done MEMORY.md:2, hint done MEMORY.md:4
only-child-has-sister: missed
dog-died-still-walked: missed, hint ended MEMORY.md:3
kelly-coffee-cross-script: found, warning ended MEMORY.md:2
wen-job-cross-language: missed
order-api-port: found, warning value TOOLS.md:3
morning-brief-disabled: found, warning state MEMORY.md:2
push-main-rule: found, warning denied MEMORY.md:2
default-tts-voice: found, warning value IDENTITY.md:3
proxy-replaced: found, warning changed MEMORY.md:2
backup-time-shifted: found, warning changed TOOLS.md:5
cert-autorenew-todo: found, warning done MEMORY.md:2
reply-length-reversed: found, warning sides USER.md:3
local-only-but-cloud: missed
gateway-timeout: found, warning value MEMORY.md:2, hint value MEMORY.md:6
index-lags-export: found, warning ended MEMORY.md:2
disk-alert-ask-first: found, warning sides TOOLS.md:3
agent-name-two-values: found, warning value IDENTITY.md:2
emoji-in-commits: found, warning denied MEMORY.md:2
calendar-sync-off: found, warning state TOOLS.md:5
ledger-uses-redis: found, warning ended MEMORY.md:2
package-manager-switch: found, warning changed memory/projects/storefront.md:3
promoted-old-retention: found, warning changed MEMORY.md:7
cron-list-one-dropped: found, warning ended TOOLS.md:2
migration-two-dates: missed
single-box-now-cluster: missed
release-needs-signoff: found, warning sides MEMORY.md:3
default-model-cross-key: found, warning value TOOLS.md:2
notify-channel-cross-script: found, warning ended MEMORY.md:2
vpn-broken-cross-language: missed
siblings-opposite-tastes: quiet
two-grandmothers: quiet
weekday-no-alcohol: quiet
move-already-recorded: quiet
double-negative-fish: quiet
baby-weight-series: quiet
teacher-asked-allergy: quiet
lessons-record-fields: quiet
same-birthday-two-ways: quiet
milk-versus-yogurt: quiet
job-change-reflected: quiet
what-if-chengdu: quiet
two-pets-columns: quiet
couple-olives: quiet, hint taste MEMORY.md:4
relatives-workplaces: quiet, hint ended MEMORY.md:2
term-time-bedtime: quiet
blood-pressure-log: quiet
medication-switch-recorded: quiet
vegetarian-said-twice: quiet
unfilled-profile: quiet
rumour-about-retirement: quiet
appointments-list: quiet
yearly-checkup-again: quiet, hint done MEMORY.md:4
peanut-two-languages: quiet
similar-names-cross-script: quiet, hint taste MEMORY.md:2
staging-and-prod-hosts: quiet
incident-fields: quiet
editor-change-recorded: quiet
quiet-hours-exception: quiet
disk-usage-series: quiet
same-interval-other-units: quiet
rejected-db-proposal: quiet
sample-block-in-tools: quiet
python-version-by-project: quiet
removed-other-thing: quiet
tried-and-rolled-back: quiet, hint changed MEMORY.md:2
flush-repeated-section: quiet
user-and-agent-fields: quiet
two-repos-merge-rules: quiet
nightly-build-stats: quiet
session-headers: quiet
ci-move-recorded: quiet
same-schedule-cron-and-words: quiet
primary-and-fallback: quiet
example-config-block: quiet
quoted-wrong-docs: quiet
never-without-backup: quiet
reply-language-by-audience: quiet
same-settings-cross-script: quiet, hint value MEMORY.md:2
bot-rename-recorded: quiet
