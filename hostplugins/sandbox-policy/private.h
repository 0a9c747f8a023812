#pragma once

#include <array>

namespace graft {

/// What no confined tool or command reads unasked.
inline constexpr std::array privatePaths{
    // The sandbox has its own of these.
    "/tmp", "/proc", "/dev", "/run/user",
    // Keys and password stores
    "~/.graft", "~/.ssh", "~/.gnupg", "~/.pki", "~/.password-store", "~/.local/share/keyrings",
    "~/.local/share/kwalletd", "~/.config/op", "~/.config/Bitwarden", "~/.config/sops", "~/.vault-token",
    "~/.Xauthority", "/etc/shadow", "/etc/gshadow", "/etc/ssl/private", "/run/secrets",
    // Clouds
    "~/.aws", "~/.azure", "~/.config/gcloud", "~/.oci", "~/.config/doctl", "~/.config/rclone", "~/.kube",
    "~/.s3cfg", "~/.boto", "~/.docker/config.json", "~/.config/containers/auth.json",
    "~/.terraform.d/credentials.tfrc.json",
    // Forges, registries and databases
    "~/.netrc", "~/.git-credentials", "~/.config/git/credentials", "~/.config/gh", "~/.config/glab-cli",
    "~/.npmrc", "~/.pypirc", "~/.cargo/credentials", "~/.cargo/credentials.toml", "~/.gem/credentials",
    "~/.cache/huggingface/token", "~/.pgpass", "~/.my.cnf", "~/.mylogin.cnf", "~/.config/pip", "~/.pip",
    "~/.config/pypoetry/auth.toml", "~/.local/share/uv/credentials", "~/.config/composer/auth.json",
    "~/.composer/auth.json", "~/.config/hub",
    // Other agents
    "~/.dsh", "~/.claude/.credentials.json", "~/.claude.json", "~/.codex/auth.json",
    "~/.gemini/oauth_creds.json", "~/.config/github-copilot", "~/.local/share/opencode/auth.json",
    "~/.pi/agent/auth.json",
    // Browsers and mail
    "~/.mozilla", "~/.config/mozilla", "~/.librewolf", "~/.thunderbird", "~/.config/google-chrome",
    "~/.config/chromium", "~/.config/BraveSoftware", "~/.config/microsoft-edge", "~/.config/vivaldi",
    "~/.config/opera", "~/.var/app", "~/snap/firefox", "~/snap/chromium",
    // Typed commands, which often hold keys
    "~/.bash_history", "~/.zsh_history", "~/.local/share/fish/fish_history", "~/.python_history",
    "~/.node_repl_history", "~/.psql_history", "~/.mysql_history"};

/// Private only while they hold a login, since their tool cannot be given a copy of the other settings.
inline constexpr std::array yarnSettings{"~/.yarnrc.yml", "~/.yarnrc"};

} // namespace graft
