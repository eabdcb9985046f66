# Each build runs in a private file, which the runner holds open and configures. Its stem is always `build`.
bidaudit:
  target: build
  outputs:
    build:
      type: duckdb
      path: "{{ var('database', 'build.duckdb') }}"
      keep_open: false
      threads: 1
