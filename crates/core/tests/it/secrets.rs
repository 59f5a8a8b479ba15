use atodds_core::secrets::find;

/// Built at run time, so that the source holds nothing that looks like a credential.
fn filler(length: usize) -> String {
    "aB3dE5gH7jK9mN1pQ2sT4vW6".chars().cycle().take(length).collect()
}

#[test]
fn credentials_are_found() {
    for text in [
        format!("use gh{}_{}", 'p', filler(36)),
        format!("AK{}{}", "IA", filler(16).to_uppercase()),
        format!("the key is s{}-{}", 'k', filler(40)),
        format!("-----BEGIN RSA {} KEY-----", "PRIVATE"),
        format!("postgres://app:{}@db.example.org/main", filler(10)),
        format!("Authorization: Bearer {}", filler(30)),
        format!("DB_PASSWORD={}", filler(12)),
        format!("The password for the staging box is {}.", filler(10)),
        format!("密钥是gh{}_{}", 'p', filler(36)),
        format!("atodds_{}", "0f".repeat(32)),
    ] {
        assert!(find(&text).is_some(), "{text}");
    }
}

#[test]
fn talk_about_secrets_is_not_a_secret() {
    for text in [
        "Passwords are rotated every quarter",
        "The API key is stored in the vault",
        "The token is short-lived and the secret is AES-256-encrypted",
        "Set password=$DB_PASSWORD or token: <your-token>",
        "postgres://user:${PASSWORD}@localhost/app",
        "Pinned to commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "The sk-learn-compatible-estimator-interface is stable",
        "Send Bearer authentication-tokens in the header",
    ] {
        assert_eq!(find(text), None, "{text}");
    }
}
