# Each build runs in a private in-memory database, which the runner holds open and configures.
bidaudit:
  target: build
  outputs:
    build:
      type: duckdb
      path: "{{ var('database', ':memory:') }}"
      keep_open: false
      threads: 1
