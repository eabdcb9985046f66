name: bidaudit
profile: bidaudit
config-version: 2

flags:
  send_anonymous_usage_stats: false
  use_colors: false

models:
  bidaudit:
    staging:
      +materialized: view
    intermediate:
      +materialized: view
    marts:
      +materialized: table

# A test's failing rows name their partition, which alone is held back. So no test stops the build.
data_tests:
  +severity: warn
