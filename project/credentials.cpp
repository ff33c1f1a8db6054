#include "project/credentials.hpp"

#include <array>

#include "os/path.hpp"
#include "text/strings.hpp"

namespace project {
namespace {

// `git@sign` stands for any command that makes a commit or a tag, where git is set to sign those.
constexpr std::array<Credentials, 12> kCredentials{{
    {"ssh@* scp@* sftp@* rsync@*:* ansible* git@*push* git@*pull* git@*fetch* git@*clone* "
     "git@*ls-remote* git@*submodule* git@*lfs* git@*remote* git@sign gh@* glab@* docker@*--ssh*",
     ".ssh", "SSH_AUTH_SOCK"},
    {"git@*push* git@*pull* git@*fetch* git@*clone* git@*ls-remote* git@*submodule* git@*lfs* "
     "git@*remote* gh@* glab@*",
     ".git-credentials .config/git/credentials .config/gh .config/hub .config/glab-cli",
     "GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_PAT GITLAB_TOKEN GL_TOKEN GITEA_TOKEN "
     "BITBUCKET_*TOKEN BITBUCKET_*PASSWORD"},
    {"git@sign gpg@* sops@* pass@*", ".gnupg .password-store .config/sops", "SOPS_AGE_KEY*"},
    {"git@*push* git@*pull* git@*fetch* git@*clone* curl@*netrc* curl@-n* pip@* uv@* poetry@* go@* "
     "heroku@*",
     ".netrc", "HEROKU_API_KEY"},
    {"aws@* sam@* cdk@* terraform@* tofu@* pulumi@* kubectl@* helm@* dvc@*", ".aws .boto .s3cfg",
     "AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_PROFILE "
     "AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE AWS_CONTAINER_* AWS_BEARER_TOKEN_*"},
    {"gcloud@* gsutil@* bq@* firebase@* az@* terraform@* tofu@* pulumi@* kubectl@* helm@*",
     ".config/gcloud .azure .config/configstore/firebase-tools.json",
     "GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CREDENTIALS CLOUDSDK_AUTH_* FIREBASE_TOKEN "
     "AZURE_CLIENT_SECRET AZURE_CLIENT_CERTIFICATE_PATH ARM_CLIENT_SECRET ARM_ACCESS_KEY"},
    {"kubectl@* helm@* k9s* kind@* minikube@* skaffold@* terraform@* tofu@*", ".kube",
     "KUBECONFIG"},
    {"terraform@* tofu@* pulumi@* vault@*",
     ".terraform.d/credentials.tfrc.json .terraformrc .pulumi/credentials.json .vault-token",
     "TF_TOKEN_* PULUMI_ACCESS_TOKEN VAULT_TOKEN"},
    {"fly@* flyctl@* railway@* vercel@* netlify@* wrangler@* doctl@* hcloud@* oci@* rclone@* "
     "stripe@* op@* databricks@* kaggle@*",
     ".fly/config.yml .railway/config.json .local/share/com.vercel.cli .config/netlify "
     ".config/.wrangler/config .config/doctl .config/hcloud .oci .config/rclone .config/stripe "
     ".config/op .databrickscfg .kaggle",
     "FLY_*TOKEN RAILWAY_*TOKEN VERCEL_TOKEN NETLIFY_AUTH_TOKEN CLOUDFLARE_API_* CF_API_* "
     "DIGITALOCEAN_*TOKEN HCLOUD_TOKEN OP_SERVICE_ACCOUNT_TOKEN DATABRICKS_TOKEN"},
    {"docker* podman*", ".docker/config.json .config/containers/auth.json",
     "DOCKER_PASSWORD DOCKER_AUTH_CONFIG"},
    // Yarn and pnpm do not start without their settings.
    {"npm@i npm@i@* npm@install* npm@ci* npm@add* npm@up* npm@audit* npm@view* npm@outdated* "
     "npm@exec* npx@* yarn* pnp* bun@* bunx@* cargo@* poetry@* bundle* gem@* twine@*",
     ".npmrc .pypirc .gem/credentials .cargo/credentials .cargo/credentials.toml "
     ".config/pypoetry/auth.toml",
     "NPM_TOKEN NODE_AUTH_TOKEN CARGO_REGISTR*_TOKEN TWINE_PASSWORD PYPI_*TOKEN UV_PUBLISH_* "
     "GEM_HOST_API_KEY"},
    {"claude@* codex@* gemini@*",
     ".claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json",
     "CLAUDE_CODE_OAUTH_TOKEN"},
}};

}  // namespace

std::span<const Credentials> kinds_of_credentials() {
  return kCredentials;
}

std::vector<std::string> credential_stores(const std::string& home) {
  std::vector<std::string> stores;
  for (const Credentials& kind : kCredentials) {
    for (const std::string_view name : text::split(kind.stores))
      stores.push_back(os::join_path(home, name));
  }
  return stores;
}

}  // namespace project
