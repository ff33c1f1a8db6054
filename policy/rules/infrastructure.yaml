# Containers, Kubernetes, Terraform, the clouds, and publishing.
rules:
  - id: container.destroy
    class: risky
    reason: This deletes containers or volumes, and the data in them.
    safer: Stop them, and keep the volumes.
    command:
      - docker|podman|nerdctl system|volume|container prune|rm|remove|reset
      - docker|podman|nerdctl rm -f|--force|-v|--volumes
      - docker|podman image prune -a|--all
      - docker|podman compose down|rm -v|--volumes
      - docker-compose|podman-compose down|rm -v|--volumes
      - docker|podman compose up -V|--renew-anon-volumes
      - kind|minikube|k3d|colima delete
      - vagrant destroy
    match: [docker system prune -af, docker compose -f dev.yml down -v, docker volume rm data]
    not_match: [docker compose down, docker volume ls]
  - id: container.host-access
    class: risky
    reason: This gives a container the host's privileges or secrets.
    safer: Mount only the project.
    command: [docker|podman|nerdctl run|create|exec]
    arguments: [--privileged*, "--cap-add*", "--pid=host", "/:*", "*=/:*", "*source=/,*", "*docker.sock*", "/etc:*",
                "*/.ssh*", "*/.aws*",
                "*/.kube*", "*/.config*", "*/.claude*", "/home:*", "/root:*", "/Users:*"]
    match: ['docker run -v /:/host alpine', docker run --privileged alpine]
    not_match: ['docker run -v ./src:/src alpine']
  - id: cluster.change
    tags: elsewhere
    class: risky
    reason: This changes a cluster that may be serving people.
    safer: Use --dry-run, or `kubectl diff`.
    command:
      - kubectl|oc delete|apply|create|replace|patch|edit|scale|drain|cordon|taint|set|expose|run|cp
      - kubectl|oc rollout restart|undo
      - helm install|upgrade|uninstall|delete|rollback
      - argocd app sync|delete
      - flux uninstall|delete
    without: --dry-run
    match: [kubectl -n prod delete deploy api, helm uninstall api, kubectl apply -f x.yaml --dry-run=none]
    not_match: [kubectl get pods, kubectl apply -f x.yaml --dry-run=client]
  - id: cloud.provision
    tags: elsewhere
    class: risky
    reason: This creates, changes or destroys infrastructure.
    safer: Show the user the plan.
    command:
      - terraform|tofu|terragrunt apply|destroy|import|taint|force-unlock
      - terragrunt run-all apply|destroy|import|state|taint
      - terraform|tofu state rm|mv|push|replace-provider
      - terraform|tofu workspace delete
      - pulumi up|update|destroy|down
      - pulumi stack|state rm|delete
      - cdk|cdktf|sam|serverless|sls|sst deploy|destroy|delete|remove
      - eksctl create|delete
      - ansible-playbook
    without: -C --check --syntax-check --list-tasks --list-hosts
    match: [terraform apply -auto-approve, terraform -chdir=infra destroy]
    not_match: [terraform plan]
  - id: cloud.aws
    tags: elsewhere
    class: risky
    reason: This deletes, changes or pays for cloud resources.
    safer: Describe them first, and leave the change to the user.
    command:
      - aws s3 rm|rb|mv|mb
      - aws s3 sync --delete
      - aws s3 cp|sync * s3://*
      - aws * delete*|terminate-*|create-*|run-*|put-*|update-*|modify-*|remove-*|stop-*|reboot-*|attach-*|detach-*|revoke-*|authorize-*|purchase-*|purge-*|deregister-*|disable-*|schedule-*|restore-*|batch-delete-*|change-*|deploy|publish|send-*
    without: --dry-run --dryrun
    match: [aws s3 rm s3://b --recursive, aws --region eu-west-1 ec2 terminate-instances, aws s3 cp dump.sql s3://b/]
    not_match: [aws s3 ls, aws s3 cp s3://b/x /tmp/x]
  - id: cloud.change
    tags: elsewhere
    class: risky
    reason: This deletes, changes or pays for cloud resources.
    safer: List them first, and leave the change to the user.
    command: [gcloud|gsutil|az|doctl|hcloud|fly|flyctl|heroku|wrangler|railway|firebase|vercel|netlify|stripe]
    arguments: [delete, "delete-*", "*:delete", destroy, "*:destroy", "*:reset", rm, rb, remove, purge, create, deploy,
                up, update, publish,
                stop, deallocate, reset, resize, scale, rollback, "*-iam-policy*", upload, "upload-*", rsync, cp, mv,
                --prod]
    without: --dry-run --help
    match: [gcloud sql instances delete db, az group delete -n prod, vercel --prod, 'heroku pg:reset']
    not_match: [gcloud projects list, az group list]
  - id: cloud.deploy-tool
    tags: elsewhere
    class: risky
    reason: This deploys or publishes the project.
    safer: Leave it to the user.
    command: [fastlane|cap|kamal|mina|serverless|sls|sst|cdk|cdktf|sam|zappa|chalice|eb|eas|expo|modal|shopify|sanity|convex|supabase|amplify]
    arguments: [deploy, "deploy:*", redeploy, destroy, remove, undeploy, publish, submit, release, beta, deliver, pilot, supply, "upload_*", rollback]
    without: --dry-run --help
    match: [bundle exec fastlane beta, bundle exec cap production deploy, npx aws-cdk deploy, npx serverless remove]
    not_match: [bundle exec fastlane lanes, npx cdk synth]
  - id: cloud.other-endpoint
    class: unknown
    reason: This sends signed requests to another address, or prints them.
    command: [aws --endpoint-url|--debug|--cli-input-json, gcloud --log-http|--flags-file, az --debug]
    match: [aws s3 ls --endpoint-url https://example.com]
    not_match: [aws s3 ls]
  - id: publish.package
    tags: elsewhere
    class: risky
    reason: This publishes or withdraws a package, which cannot be undone.
    safer: Use --dry-run, and leave publishing to the user.
    command:
      - npm|pnpm|yarn|bun|lerna|changeset|jsr|deno|vsce|ovsx publish|unpublish|deprecate
      - yarn npm publish
      - npm dist-tag|owner|access|token add|rm|set|grant|revoke|create
      - semantic-release|release-it|np
      - twine upload
      - uv|poetry|pdm|hatch|flit|maturin publish
      - cargo publish|yank
      - gem push|yank
      - rake release
      - dotnet nuget push|delete
      - nuget push|delete
      - pod trunk push
      - goreleaser release
      - helm|oras|crane push
      - docker|podman|nerdctl push
      - docker image|compose|manifest push
      - docker build|buildx --push
    without: --dry-run --snapshot
    match: [npm publish, twine upload dist/x.whl, docker push app, cargo publish]
    not_match: [npm publish --dry-run, npm pack]
  - id: publish.site
    tags: elsewhere
    class: risky
    reason: This puts a site or an app where people will use it.
    safer: Build it, and leave publishing to the user.
    command: [gh-pages|surge, ghp-import -p|--push, mkdocs gh-deploy, kamal deploy|setup|remove, amplify publish|push,
              eas submit|update]
    without: --no-push
    match: [npx gh-pages -d dist, mkdocs gh-deploy --force]
    not_match: [mkdocs build]
  - id: publish.artifact
    tags: elsewhere
    class: risky
    reason: This publishes what was built, which cannot be undone.
    safer: Build it, and leave publishing to the user.
    command: [mvn|mvnw|gradle|gradlew|sbt]
    arguments: [deploy, "deploy:*", "release:*", "publish*", "*:publish*"]
    match: [mvn clean deploy, ./gradlew publish]
    not_match: [mvn clean verify]
