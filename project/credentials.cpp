#include "project/credentials.hpp"

#include <string_view>

#include "os/path.hpp"
#include "text/strings.hpp"

namespace project {
namespace {

constexpr std::string_view kStoresInHome =
    ".ssh .gnupg .aws .azure .kube .oci .boto .s3cfg .netrc .git-credentials .vault-token "
    ".password-store .terraform.d/credentials.tfrc.json "
    ".terraformrc .pulumi/credentials.json .databrickscfg .fly .railway .kaggle "
    ".docker/config.json .npmrc .pypirc .gem/credentials "
    ".cargo/credentials .cargo/credentials.toml .config/gcloud .config/gh .config/hub "
    ".config/glab-cli .config/git/credentials .config/doctl "
    ".config/hcloud .config/rclone .config/op .config/sops .config/netlify .config/.wrangler "
    ".config/stripe .config/containers/auth.json "
    ".config/pypoetry/auth.toml .config/configstore/firebase-tools.json "
    ".local/share/com.vercel.cli .local/share/keyrings "
    ".claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json";

}  // namespace

std::vector<std::string> credential_stores(const std::string& home) {
  std::vector<std::string> stores;
  for (const std::string_view name : text::split(kStoresInHome))
    stores.push_back(os::join_path(home, name));
  return stores;
}

}  // namespace project
