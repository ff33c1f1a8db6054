# Commands that only show what another would do, and queries of clusters beyond infrastructure.yaml.
programs:
  - {command: terragrunt plan|validate|hclfmt, options: -no-color, does: words builds}
  - {command: terragrunt run-all plan|validate, options: -no-color, does: words builds}
  - {command: pulumi preview, options: -s|--stack= --diff --json --non-interactive, does: builds}
  - {command: cdk diff|synth|ls|list, options: --quiet -q --profile=, operands: text..., does: builds}
  - {command: ansible-playbook --syntax-check|--list-tasks|--list-hosts, options: -i=config, operands: config...,
     does: builds}
  - {command: kubectl|oc apply|create|delete|patch|run, class: unknown, does: any-option,
     options: -f|--filename=read -k=config, operands: text...}
  - {command: kubectl|oc apply|create|delete --dry-run=client|--dry-run=server, options: '--validate? -R',
     operands: text...}
  - {command: kubectl|oc wait, options: --for= --timeout= --all, operands: text...}
  - {command: kubectl config get-clusters|get-users}
  - {command: kustomize build, options: -o=write, operands: config}
  - {command: helm repo|dependency|plugin list, operands: text}
  - {command: flux get|logs|check|version|tree, options: -A|--all-namespaces -n|--namespace= --tail= --kind= --name=,
     operands: text...}
  - {command: argocd app|proj|cluster list|get|history, options: -o=, operands: text...}
  - {command: kind get clusters|nodes}
  - {command: minikube|colima status}
  - {command: kubectx|kubens, options: -c|--current}
  - {command: npm|pnpm pack|publish --dry-run, options: --access= --tag= --no-git-checks, does: builds}
  - {command: cargo publish|package --dry-run|--list, options: -p|--package= --allow-dirty, does: builds}
  - {command: cargo publish|package, class: unknown, does: any-option}
  - {command: uv python list|find|dir, options: --only-installed, operands: text}
  - {command: uv tool|cache list|dir}
