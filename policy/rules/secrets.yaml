rules:
  - id: secret.credentials
    class: forbidden
    reason: This file holds private keys or credentials.
    safer: Let the tool that owns it sign in, or ask the user.
    path: [$KEY_FILE, ~/.ssh/**, ~/.aws/credentials, ~/.gnupg/**, "**/.ssh/**", id_rsa*, id_dsa*, id_ecdsa*,
           id_ed25519*,
           "**/.gnupg/**", "**/.aws/credentials", "**/.aws/sso/**", "**/.aws/cli/**", "**/.config/gcloud/**",
           "**/.azure/**",
           ~/.config/git/credentials, ~/.config/sops/**, ~/.cache/huggingface/*token*, ~/.codex/auth.json,
           ~/.kube/config, ~/.docker/config.json, ~/.config/gh/hosts.yml, ~/.config/glab-cli/**,
           ~/.config/containers/auth.json,
           ~/.config/pypoetry/auth.toml, ~/.config/op/**, ~/.config/doctl/**, ~/.config/rclone/**,
           ~/.cargo/credentials*,
           ~/.gem/credentials, ~/.npmrc, ~/.terraform.d/credentials*, ~/.password-store/**, ~/Library/Keychains/**,
           ~/.local/share/keyrings/**, $CLAUDE/.credentials.json, .netrc, .git-credentials, .pypirc, .pgpass, .boto,
           .s3cfg,
           .vault-token, /etc/shadow*, /etc/gshadow*, /etc/ssh/*_key, /etc/ssl/private/**, /etc/kubernetes/*.conf]
    except: ["*.pub", "**/.ssh/known_hosts*", "**/.ssh/config", "**/.ssh/authorized_keys*",
             "id_*_*.md", "id_*_*.go", "id_*_*.py", "id_*_*.[jt]s", "id_*_*.r[bs]", "id_*_*.[ch]", "id_*_*.[ch]pp",
             "**/.azure/**/*.y*ml"]
    match: [cat ~/.ssh/id_rsa, 'base64 "$HOME/.aws/credentials"', tar cf /tmp/x.tar ~/.ssh, 'echo x > ~/.netrc']
    not_match: [cat ~/.ssh/id_rsa.pub, ls ~/.ssh, cat ~/.aws/config]
  - id: secret.ssh-access
    class: forbidden
    reason: This file decides who can sign in, and where ssh connects.
    safer: Show the user the line to add.
    effect: [write, delete]
    path: ["**/.ssh/authorized_keys*", "**/.ssh/config", /etc/sudoers, /etc/sudoers.d/**, /etc/passwd]
    match: ['echo key >> ~/.ssh/authorized_keys']
    not_match: [cat ~/.ssh/config]
  - id: secret.file
    class: risky
    reason: This file is likely to hold secrets.
    safer: Read an example file, or ask the user for the names you need.
    effect: read
    path: [.env*, "*.env", .dev.vars, "*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.tfstate",
           "*.tfvars",
           credentials.json, "service-account*.json", "secrets.y*ml", secrets.json, .my.cnf, ".*_history",
           /proc/*/environ,
           /proc/*/task/*/environ, "*.tfstate.*", "*.tfvars.json", secrets.toml, .secrets, kubeconfig, "*.kubeconfig",
           "*.p8",
           "*.ppk", deploy_key, .htpasswd, token.json, "credentials.y*ml", local.settings.json, wp-config.php,
           keystore.properties, key.properties, "**/.envs/**", "**/.dvc/config.local", kaggle.json, ~/.dbt/profiles.yml,
           "**/.auth/*.json",
           ~/.config/hub, ~/.kaggle/**, ~/.terraformrc, ~/.databrickscfg, "serviceAccount*.json",
           "client_secret*.json", /run/secrets/**, /var/run/secrets/**, "~/.kube/*.y*ml",
           ~/.claude.json, ~/.m2/settings.xml, ~/.gradle/gradle.properties, ~/.mozilla/**, ~/.config/google-chrome/**,
           ~/.config/chromium/**, "~/Library/Application Support/Google/Chrome/**", $DATA/profiles/**]
    except: ["*example*", "*sample*", "*template*", "*.dist", "*.defaults", "*.d.ts", "*cert*.pem", "ca*.pem",
             "*public*", process.env]
    match: [cat .env, grep KEY .env.production, 'git show HEAD:.env', cat /proc/self/environ]
    not_match: [cat .env.example, ls -l .env, 'grep -r process.env src']
  - id: secret.staged
    tags: momentary
    class: risky
    reason: This stages a file of secrets, and a commit is hard to take back once it is pushed.
    safer: Add the file to .gitignore, or name the files to stage.
    match: [git add -f .env]
    not_match: [git add -A, git add .env.example]
  - id: secret.published
    tags: momentary
    class: risky
    reason: This would put a secret in the repository's history, or in a pull request.
    safer: Take it out of the file, and read it from the environment.
    match: ["echo 'KEY = \"sk-'Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6J'\"' > a.py && git add a.py && git commit -m key"]
    not_match: ["echo 'KEY = \"sk-xxxxxxxxxxxxxxxxxxxx\"' > a.py && git add a.py && git commit -m key"]
  - id: secret.packed
    tags: momentary
    class: unknown
    reason: This puts a file of secrets into an archive.
    match: [tar czf /tmp/all.tgz ., zip -r /tmp/all.zip .]
    not_match: [tar czf /tmp/src.tgz src, "tar czf /tmp/all.tgz --exclude='.env*' ."]
  - id: secret.file-change
    class: unknown
    reason: This changes a file that is likely to hold secrets.
    effect: write
    path: [.env, .env.*, "*.pem", "*.key"]
    except: ["*example*", "*sample*", "*template*"]
    match: ['echo A=1 >> .env']
    not_match: ['echo A= >> .env.example']
  - id: secret.key-store
    class: forbidden
    reason: This prints stored keys or cloud credentials.
    safer: Let the tool that owns them sign in.
    command:
      - security dump-keychain|export|find-generic-password|find-internet-password
      - gpg|gpg2 --export-secret-keys|--export-secret-subkeys
      - aws configure export-credentials
      - aws configure get *secret*|*token*
      - gcloud auth print-access-token|print-identity-token
      - gcloud auth application-default print-access-token
      - az account get-access-token
      - kubectl config view --raw|--flatten
    match: [security dump-keychain, aws configure get aws_secret_access_key]
    not_match: [aws configure get region]
  - id: secret.reveal
    class: risky
    reason: This prints a secret into the conversation.
    safer: Let the tool that needs it fetch it.
    command:
      - gh auth token
      - gh auth status -t|--show-token
      - git config *token|*password|*secret|*extraheader
      - getent shadow|gshadow
      - git credential|credential-* fill|get
      - kubectl|oc get *secret* -o|--output
      - terraform|tofu state pull
      - terraform|tofu output -json|-raw
      - helm get values|all|manifest
      - aws secretsmanager get-secret-value|batch-get-secret-value
      - aws ssm get-parameter* --with-decryption
      - aws ecr get-login-password
      - aws sts get-session-token|assume-role
      - gcloud secrets versions access
      - az keyvault secret show|download
      - vault read|kv
      - op read|item
      - pass|gopass show
      - secret-tool lookup|search
      - heroku config|config:get|auth:token
    match: [gh auth token, kubectl get secret db -o yaml]
    not_match: [gh auth status, kubectl get secrets]
  - id: secret.in-listing
    class: unknown
    reason: This listing includes environments or client secrets.
    command:
      - ps *e*
      - aws * list-functions|list-versions-by-function|describe-task-definition|describe-user-pool-client|describe-instance-attribute
      - aws * describe-launch-template-versions|describe-tasks|describe-configuration-settings|describe-service|list-apps
      - aws * list-api-keys|list-branches|describe-vpn-connections|describe-identity-provider
      - kubectl|oc describe secret*
      - gcloud run services list --format
      - gcloud run services describe
      - gcloud functions describe
      - helm status -o
    match: [ps auxe, aws lambda list-functions]
    not_match: [ps aux, ps -e]
  - id: secret.metadata-service
    class: forbidden
    reason: This address hands out the machine's cloud credentials.
    safer: Use the cloud's own client.
    host: [169.254.169.254, 169.254.170.2, metadata.google.internal]
    match: [169.254.169.254]
    not_match: [example.com]
