//! Files that this version saved, which every later one must open.

use crate::workspace::Workspace;

const TURNSTILE: &str = r#"digraph {
    __start0 -> s0;
    s0 -> s1 [label="coin/unlock"]; s0 -> s0 [label="push/alarm"];
    s1 -> s2 [label="coin/keep"]; s1 -> s0 [label="push/lock"];
    s2 -> s2 [label="coin/refund"]; s2 -> s1 [label="push/turn"];
}"#;

#[test]
fn a_saved_model_keeps_its_expression() {
    let workspace = Workspace::with(&[
        ("model.json", include_str!("saved/regex.json")),
        ("lines.txt", "a9\na10\n"),
    ]);
    assert_eq!(workspace.ok("convert model.json --to regex"), "^a[0-9]$\n");
    assert_eq!(workspace.ok("predict model.json lines.txt"), "1\n0\n");
}

#[test]
fn exploring_goes_on_from_saved_answers() {
    let answers = include_str!("saved/answers.csv");
    let workspace = Workspace::with(&[("answers.csv", answers), ("system.dot", TURNSTILE)]);
    let explore = "explore --simulate system.dot --log answers.csv -o model.json";
    let (_, summary) = workspace.run(explore, 0);
    assert!(summary.contains("from the log"), "{summary}");
    assert!(workspace.read("answers.csv").starts_with(answers));
    assert_eq!(
        workspace.ok("compare model.json system.dot"),
        "equivalent\n"
    );
}

#[test]
fn saved_rules_classify_tables() {
    let workspace = Workspace::with(&[
        ("tier.pl", include_str!("saved/tier.pl")),
        (
            "shop/customers.csv",
            "id,joined\n1,2020-05-01\n2,2022-05-01\n3,2022-05-01\n",
        ),
        (
            "shop/orders.csv",
            "id,customer_id,product_id\n1,2,1\n2,2,2\n3,3,1\n4,3,1\n",
        ),
        ("shop/products.csv", "id,category\n1,book\n2,toy\n"),
    ]);
    assert_eq!(
        workspace.ok("ilp predict tier.pl shop"),
        "id,predicted\n1,gold\n2,basic\n3,gold\n"
    );
}
