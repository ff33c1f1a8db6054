# Databases and their migration tools.
rules:
  - id: database.reset
    class: risky
    reason: This drops or resets stored data.
    safer: Take a backup, or write a migration that keeps the data.
    command:
      - dropdb|dropuser|pg_resetwal|pg_dropcluster
      - pg_restore -c|--clean
      - mongorestore --drop
      - mysqladmin drop|shutdown
      - redis-cli|valkey-cli flushall|flushdb|del|unlink|shutdown
      - redis-cli|valkey-cli config set|rewrite
      - prisma migrate reset
      - prisma db push --force-reset|--accept-data-loss
      - drizzle-kit drop
      - drizzle-kit push --force
      - supabase db reset
      - python *manage.py flush|reset_db
      - python *manage.py migrate * zero
      - manage.py|django-admin flush|reset_db
      - alembic downgrade
      - flask db downgrade
      - flyway clean|undo
      - liquibase drop-all|dropAll|rollback*
      - knex migrate:rollback|migrate:down
      - sequelize|sequelize-cli db:drop|db:migrate:undo*|db:seed:undo*
      - typeorm schema:drop|schema:sync|migration:revert
      - php artisan migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe
      - dotnet ef database drop
      - diesel|sqlx database reset|drop
      - diesel|sqlx migration|migrate revert|redo
      - mix ecto.drop|ecto.reset|ecto.rollback
      - goose|dbmate|migrate down|down-to|reset|drop|rollback
      - cargo sqlx database reset|drop
      - supabase stop --no-backup
      - kafka-topics|kafka-topics.sh --delete
      - rabbitmqctl reset|force_reset|purge_queue|delete_*
      - celery purge
      - etcdctl del
      - dvc gc|destroy
      - dbt run|build --full-refresh
      - atlas schema clean
      - bq rm
    match: [npx prisma migrate reset --force, python3 manage.py flush, redis-cli -n 1 FLUSHALL,
            uv run alembic downgrade base]
    not_match: [npx prisma generate, redis-cli get x]
  - id: database.reset-task
    class: risky
    reason: This drops or resets stored data.
    safer: Take a backup, or write a migration that keeps the data.
    command: [rails|rake, mvn|mvnw|gradle|gradlew|sbt]
    arguments: ["db:drop*", "db:reset*", "db:purge*", "db:truncate*", "db:rollback*", "db:schema:load*",
                "db:structure:load*", "db:migrate:reset",
                "db:migrate:down*", "db:migrate:redo*", "db:setup", "db:seed:replant", "db:fixtures:load", VERSION=0,
                "*flywayClean", "flyway:clean", "liquibase:dropAll"]
    match: ['bundle exec rails db:drop', ./gradlew flywayClean, 'rake db:create db:schema:load']
    not_match: ['rails db:migrate:status']
  - id: database.delete-by-tool
    class: risky
    reason: This deletes a whole store, and what is in it.
    safer: Leave it to the user.
    tool: ["mcp__*__drop[_-]*", "mcp__*__delete[_-]repo*", "mcp__*__delete[_-]project", "mcp__*__delete[_-]database*",
           "mcp__*__delete[_-]bucket", "mcp__*__delete[_-]cluster", "mcp__*__delete[_-]table",
           "mcp__*__delete[_-]collection"]
    match: [mcp__github__delete_repository, mcp__mongodb__drop-database]
    not_match: [mcp__notes__delete_tag, mcp__browser__drag_and_drop]
  - id: database.migrate-live
    class: risky
    reason: This changes the schema of a database that may be in use.
    safer: Run it against a local database first.
    command: [prisma migrate deploy, supabase db push, atlas schema apply]
    match: [npx prisma migrate deploy]
    not_match: [npx prisma migrate status]
  - id: database.migrate
    class: unknown
    reason: This changes the structure of a database, wherever the project's settings say that is.
    command:
      - prisma migrate dev
      - prisma db push|seed
      - alembic upgrade
      - flask db upgrade
      - python *manage.py migrate
      - manage.py|django-admin migrate
      - knex migrate:latest|migrate:up
      - sequelize|sequelize-cli db:migrate
      - typeorm migration:run
      - drizzle-kit migrate|push
      - goose|dbmate up
      - liquibase update
      - php artisan migrate
    match: [prisma migrate dev, alembic upgrade head]
    not_match: [prisma migrate status, alembic history]
