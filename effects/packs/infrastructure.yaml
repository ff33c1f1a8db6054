# Containers, Kubernetes, Terraform, the clouds, and publishing.
programs:
  - {command: docker|podman|nerdctl}
  - command: docker|podman ps|images|logs|version|info|top|stats|port|history|diff
    options: &containers >-
      -[aqt] --all --quiet -f --follow --filter= --format= -n|--tail= --since= --no-trunc --no-stream --timestamps
    operands: text...
  - {command: docker|podman container|image|volume|network|context|system ls|list|df, options: *containers}
  - {command: docker|podman compose, leading: -f|--file=config -p|--project-name= --profile= --env-file=list}
  - {command: docker-compose|podman-compose, leading: -f|--file=config -p|--project-name= --profile= --env-file=list}
  - {command: docker|podman compose ps|logs|ls|images|top|version, options: *containers, operands: text...}
  - {command: docker-compose ps|logs|images|top|version, options: *containers, operands: text...}
  - command: docker|podman|docker-compose build|pull|start|stop|restart|inspect|tag|up|down
    class: unknown
    does: any-option
    operands: text...
  - command: docker|podman compose build|pull|start|stop|restart|up|down|config|rm
    class: unknown
    does: any-option
    operands: text...
  - command: docker|podman|docker-compose run|exec
    class: unknown
    options: &running >-
      -[itdT] --rm --detach --init -[evpwu]= --env= --volume= --mount= --name= --network= --platform= --user= --workdir=
      --entrypoint= --env-file=list
    operands: text run
    does: remote
  - {command: docker|podman compose run|exec, class: unknown, options: *running, operands: text run, does: remote}

  - command: kubectl|oc
    options: -n|--namespace= --context= -A|--all-namespaces -o|--output= -l|--selector= -c|--container=
  - command: kubectl|oc get|describe|logs|top|explain|version|api-resources|api-versions|events
    options: >-
      -[fpw] --follow --previous --watch --tail= --since= --sort-by= --field-selector= --show-labels --no-headers
      --client --timestamps --all-containers
    operands: text...
  - {command: kubectl config current-context|get-contexts}
  - {command: kubectl rollout|auth status|history|can-i, operands: text...}
  - {command: kubectl|oc exec, class: unknown, options: '-[it]', operands: text run, does: remote}
  - command: helm list|ls|status|history|lint|template|show|search|version
    options: -n|--namespace= -A -f|--values=read --set= -o=
    operands: text...

  - {command: terraform|tofu, options: -chdir=dir -no-color, does: words}
  - command: terraform|tofu fmt|validate|version|providers|graph
    options: -check -diff -recursive -json
    operands: config...
    does: builds
  - {command: terraform|tofu providers lock|mirror, class: unknown, does: any-option, operands: text...}
  - {command: terraform|tofu state|workspace list}
  - {command: terraform|tofu plan, does: builds,
     options: "-var= -var-file=list -target= -out=write -input -lock -refresh -refresh-only -detailed-exitcode
       -compact-warnings"}
  - {command: terraform|tofu init|output|show, class: unknown, does: any-option, operands: text...}
  - {command: tflint|tfsec, options: --recursive, operands: config, does: builds}

  - {command: aws, options: --region= --profile= --output= --query= --no-cli-pager}
  - {command: aws * describe-*|list-*|get-caller-identity, does: any-option network, operands: text...}
  - {command: aws s3 ls, options: --recursive --human-readable --summarize, operands: text, does: network}
  - {command: aws s3 cp|sync, class: unknown, does: any-option network, operands: read write}
  - {command: aws logs tail, options: --since= --follow --format=, operands: text, does: network}
  - {command: gcloud auth list}
  - {command: wrangler types, operands: write, does: builds}
  - {command: kubectl cluster-info}
  - {command: kubectl kustomize, operands: config}
  - {command: docker|podman compose config --quiet|--services}
  - command: gcloud|az
    options: >-
      --project= --region= --zone= --format= --filter= --limit= -o|--output= --query= -g|--resource-group= -n|--name=
      --subscription=
  - command: gcloud|az config|projects|account|group|vm|aks|webapp|functions|services list|describe|show|get-value
    operands: text
    does: network
  - command: gcloud compute|run|sql|container|storage instances|services|clusters|buckets|disks|zones list|describe
    operands: text
    does: network
  - {command: gsutil ls|du, options: '-[lhrs]', operands: text...}
