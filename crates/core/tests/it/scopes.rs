use atodds_core::scope::Scope;

fn paths(glob: &str) -> Scope {
    Scope { paths: vec![glob.into()], when: None }
}

fn when(condition: &str) -> Scope {
    Scope { paths: Vec::new(), when: Some(condition.into()) }
}

#[test]
fn scopes_meet_unless_they_provably_cannot() {
    for (a, b, meet) in [
        (paths("web/**"), paths("api/**"), false),
        (paths("**/*.rs"), paths("**/*.{ts,tsx}"), false),
        (paths("src/*/a"), paths("src/x/b"), false),
        (paths("web/**"), paths("**/*.ts"), true),
        (paths("./src"), paths("src/db/**"), true),
        (paths("{web,api}/**"), paths("api/x"), true),
        (paths("**/*.ts"), paths("**/*.test.ts"), true),
        (paths("web/**"), Scope::default(), true),
        (when("in staging"), when("in production"), false),
        (when("the load is above 80%"), when("the load is below 20%"), false),
        (when("if the build passes"), when("when the build does not pass"), false),
        (when("the load is above 80%"), when("the load is above 20%"), true),
        (when("in staging or production"), when("in production"), true),
        (when("not in staging"), when("in production"), true),
        (when("during an incident"), when("the user says quick"), true),
    ] {
        assert_eq!((a.can_meet(&b), b.can_meet(&a)), (meet, meet), "{a:?} and {b:?}");
    }
}

#[test]
fn a_glob_covers_what_is_below_its_folder() {
    for (glob, path, covered) in [
        ("web/**", "web/app/main.ts", true),
        ("web/**", "web", true),
        ("web", "./web/main.ts", true),
        ("**/*.ts", "web\\main.ts", true),
        ("*.md", "docs/a.md", false),
        ("web/**", "webhooks/a.ts", false),
    ] {
        assert_eq!(paths(glob).covers_path(path), covered, "{glob} and {path}");
    }
}

#[test]
fn a_broken_glob_is_named() {
    assert!(paths("src/[").validate().unwrap_err().0.contains("src/["));
}

#[test]
fn a_glob_that_is_too_complex_to_compile_is_refused() {
    let scope = Scope { paths: vec!["{a,b".repeat(99) + &"}".repeat(99)], when: None };
    assert!(scope.validate().unwrap_err().0.contains("not a valid glob"));
    assert!(!scope.covers_path("a"));
}
