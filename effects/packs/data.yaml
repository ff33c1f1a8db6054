# Databases and their migration tools.
programs:
  - command: sqlite3
    options: -header -column -json -csv -line -box -table -readonly -batch -separator= -cmd=sql
    operands: read sql...
    does: words database
  - command: psql
    class: unknown
    options: >-
      -h|--host= -p|--port= -U|--username= -d|--dbname= -[vPF]= -c|--command=sql -f|--file=sql-file -o=write -[AtqXxlwH]
      --csv --no-align --tuples-only --quiet --no-psqlrc --expanded --no-password
    operands: text...
    does: any-option database
  - command: mysql|mariadb
    class: unknown
    options: >-
      -h|--host= -u|--user= -P|--port= -D|--database= -p? --password? -e|--execute=sql -[NBstE] --batch --table --vertical
      --skip-column-names --protocol=
    operands: text...
    does: any-option database
  - command: mongo|mongosh
    class: unknown
    options: --eval=sql -f|--file=sql-file
    operands: text...
    does: any-option database
  - {command: duckdb, class: unknown, options: -c=sql, operands: text sql..., does: any-option database}
  - command: clickhouse-client|sqlcmd|cqlsh|snowsql
    class: unknown
    options: -q|-Q|-e|--query=sql
    operands: text...
    does: any-option database
  - command: wrangler d1 execute
    class: unknown
    options: --command=sql --file=sql-file
    operands: text...
    does: any-option database
  - command: heroku pg:psql
    class: unknown
    options: -c|--command=sql -f|--file=sql-file
    operands: text...
    does: any-option database
  - {command: turso db shell, class: unknown, operands: text sql..., does: any-option database}
  - {command: rails dbconsole|db, class: unknown, does: any-option database}
  - {command: redis-cli|valkey-cli ping}
  - {command: bq query, class: unknown, operands: sql..., does: any-option database}
  - {command: redis-cli|valkey-cli, class: unknown, options: '-[hpnau]=', operands: text..., does: any-option database}
  - {command: pg_isready, options: '-[hpUd]= -q'}
  - command: pg_dump|mysqldump
    class: unknown
    options: -f|--file|--result-file=write
    operands: text...
    does: any-option
  - {command: prisma generate|validate|format, options: --schema=config, does: builds}
  - {command: prisma migrate status, does: builds}
  - {command: prisma db execute, class: unknown, options: --stdin --file=sql-file, does: any-option database}
  - {command: alembic current|history|heads|check, options: -v, does: builds}
