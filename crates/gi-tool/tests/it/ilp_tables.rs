//! `gi ilp` on tables.

use crate::workspace::Workspace;

const LEARN: &str = "ilp learn shop --target customers.tier";

/// A customer is `gold` with three orders or more.
fn shop() -> Workspace {
    let mut customers = String::from("id,tier\n");
    let mut orders = String::from("customer_id\n");
    for id in 1..=40 {
        customers += &format!("{id},{}\n", if id % 5 >= 3 { "gold" } else { "basic" });
        orders += &format!("{id}\n").repeat(id % 5);
    }
    Workspace::with(&[
        ("shop/customers.csv", &customers),
        ("shop/orders.csv", &orders),
        ("new/customers.csv", "id\n7\n8\n"),
        ("new/orders.csv", "customer_id\n8\n8\n8\n7\n"),
        ("ragged.csv", "a,b\n1,2\n3\n"),
    ])
}

#[test]
fn saved_rules_score_and_predict() {
    let workspace = shop();
    let report = workspace.json(&format!("{LEARN} -o rules.pl"));
    assert_eq!(
        report["foreign_keys"][0]["key"],
        "orders.customer_id=customers.id"
    );
    assert_eq!(report["theory"], workspace.read("rules.pl"));
    workspace.ok(&format!("{LEARN} -o rules.sql"));
    assert_eq!(report["sql"], workspace.read("rules.sql"));
    assert!(!workspace.read("rules.sql").contains("tier"));
    for target in ["", "--target customers.tier"] {
        assert_eq!(
            workspace.json(&format!("ilp score rules.pl shop {target}"))["right"],
            40
        );
        assert_eq!(
            workspace.ok(&format!("ilp predict rules.pl new {target}")),
            "id,predicted\n7,basic\n8,gold\n"
        );
    }
    assert_eq!(
        workspace.json("ilp predict rules.pl new")["predictions"][1]["predicted"],
        "gold"
    );
    assert_eq!(
        workspace.json("ilp cv shop --target customers.tier --folds 4")["total"]["right"],
        40
    );
    assert!(
        workspace
            .error("ilp score rules.sql shop")
            .contains("FILE.pl")
    );
    assert!(
        workspace
            .error("ilp score rules.pl shop --target customers.id")
            .contains("predicts customers.tier")
    );
    assert!(
        workspace
            .error("ilp score rules.pl new")
            .contains("has no column \"tier\"")
    );
}

#[test]
fn mistakes_are_named_and_no_table_is_replaced() {
    let workspace = shop();
    assert!(
        workspace
            .run("ilp learn shop", 2)
            .1
            .contains("--target TABLE.COLUMN")
    );
    assert!(
        workspace
            .run(&format!("{LEARN} --recursion"), 2)
            .1
            .contains("--max-clauses")
    );
    assert!(
        workspace
            .error("ilp learn ragged.csv --target b")
            .contains("ragged.csv: line 3")
    );
    assert!(
        workspace
            .error(&format!("{LEARN} --key orders.customer_id"))
            .contains("is broken")
    );
    assert!(
        workspace
            .run(&format!("{LEARN} --ignore orders"), 0)
            .1
            .contains("nothing was learned")
    );
    let orders = workspace.read("shop/orders.csv");
    assert!(
        workspace
            .error(&format!("{LEARN} -o shop/orders.csv"))
            .contains("also an input")
    );
    assert_eq!(workspace.read("shop/orders.csv"), orders);
}
