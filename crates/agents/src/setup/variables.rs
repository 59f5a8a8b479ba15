//! The variables that an MCP server needs, which Codex and Gemini CLI pass on only by name.

pub const OURS: [&str; 15] = [
    "ATODDS_DB",
    "ATODDS_URL",
    "ATODDS_TOKEN",
    "ATODDS_PROJECT",
    "ATODDS_MODELS",
    "ATODDS_MODEL_DIR",
    "ATODDS_CACHE",
    "ATODDS_OFFLINE",
    "ATODDS_LLM_URL",
    "ATODDS_LLM_KEY",
    "ATODDS_LLM_MODEL",
    "ATODDS_LLM_REASONING",
    "ATODDS_LLM_TIMEOUT",
    "ATODDS_READER_COMMAND",
    "ATODDS_READER_MAX_TOKENS",
];
/// Gemini CLI takes these for secrets, by their names.
pub const LIKE_SECRETS: [&str; 3] = ["HF_TOKEN", "SSL_CERT_FILE", "SSL_CERT_DIR"];
pub const FOLDERS_AND_NETWORK: [&str; 18] = [
    "HF_HOME",
    "HF_HUB_CACHE",
    "HUGGINGFACE_HUB_CACHE",
    "HF_HUB_OFFLINE",
    "HF_HUB_DOWNLOAD_TIMEOUT",
    "HF_ENDPOINT",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "ALL_PROXY",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "NO_PROXY",
    "all_proxy",
    "https_proxy",
    "http_proxy",
    "no_proxy",
];
