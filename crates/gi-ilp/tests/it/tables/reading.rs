//! Files as people save them, the keys that are found in them, and the errors for broken ones.

use gi_ilp::tables::{Corrections, Problem, Role, RuleList, TableError, Tables};

use super::{Database, predict};

/// A header, and a row for each number from 1 to `rows`.
fn csv(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    String::from_iter(
        [header.to_owned()]
            .into_iter()
            .chain((1..=rows).map(row))
            .map(|line| line + "\n"),
    )
}

fn keys(problem: &Problem) -> Vec<String> {
    problem
        .foreign_keys()
        .iter()
        .map(|used| used.key.to_string())
        .collect()
}

fn role(problem: &Problem, column: &str) -> Role {
    problem
        .roles()
        .into_iter()
        .find(|role| role.0 == column)
        .unwrap()
        .1
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T, TableError>, expected: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn keys_are_found_under_many_conventions() {
    for (parent, key, column) in [
        ("customers", "id", "customer_id"),
        ("Customer", "CustomerId", "CustomerId"),
        ("companies", "id", "companyid"),
        ("dim_store", "store_key", "store_key"),
        ("customer", "c_custkey", "o_custkey"),
        ("customers", "ID", "cust_no"),
        ("teams", "id", "home_team_id"),
        ("kunden", "nr", "id_kunde"),
        ("users", "id", "created_by"),
        ("people", "id", "payer"),
    ] {
        let parents = csv(&format!("{key},y"), 30, |row| format!("{row},{}", row % 2));
        let children = csv(&format!("id,{column},quantity"), 90, |row| {
            format!("{row},{},{}", row * 7 % 30 + 1, row % 9 + 1)
        });
        let tables = Tables::from_csv([(parent, &*parents), ("facts", &*children)]).unwrap();
        let problem = Problem::new(&tables, &format!("{parent}.y")).unwrap();
        assert_eq!(keys(&problem), [format!("facts.{column}={parent}.{key}")]);
        assert_eq!(role(&problem, "facts.quantity"), Role::Number);
    }
}

#[test]
fn measures_that_are_named_like_tables_are_no_keys() {
    let films = csv("id,rating,referred,y", 30, |row| {
        format!("{row},{},{},{}", row % 5 + 1, row % 2, row % 3)
    });
    let ratings = csv("id,film_id,rating", 90, |row| {
        format!("{row},{},{}", row % 30 + 1, row % 5 + 1)
    });
    let tables = Tables::from_csv([("films", &*films), ("ratings", &*ratings)]).unwrap();
    assert_eq!(
        keys(&Problem::new(&tables, "films.y").unwrap()),
        ["ratings.film_id=films.id"]
    );
}

#[test]
fn roles_follow_from_names_and_values_until_they_are_corrected() {
    let row = |row| {
        format!(
            "{row},{},name {row},{},2024-01-{:02},{}.5,{}",
            row % 3,
            ["a", "b"][row % 2],
            row,
            row % 7,
            row % 2
        )
    };
    let text = csv("id,shop_id,name,kind,day,size,y", 20, row);
    let tables =
        Tables::from_csv([("t", &*text), ("u", "number,town\n0,a\n1,a\n2,b\n7,b\n")]).unwrap();
    let roles = |problem: Problem| {
        Vec::from_iter(
            problem
                .roles()
                .into_iter()
                .take(7)
                .map(|role| role.1.name()),
        )
    };
    assert_eq!(
        roles(Problem::new(&tables, "t.y").unwrap()),
        ["key", "id", "text", "category", "date", "number", "target"]
    );
    let corrections = Corrections {
        keys: vec!["t.shop_id=u.number".into()],
        ignored: vec!["t.size".into()],
        used: vec!["t.name".into()],
        ..Corrections::default()
    };
    let corrected = Problem::with_corrections(&tables, "t.y", &corrections).unwrap();
    assert_eq!(
        roles(corrected),
        [
            "key", "key", "category", "category", "date", "ignored", "target"
        ]
    );
}

#[test]
fn spreadsheets_give_the_clean_result() {
    let rules: RuleList = "target(t,y,[id]).
        't.y'(T,late) :- 't.day'(T,D), D @>= '2024-02-01', 't.cost'(T,C), C > 1000.25.
        't.y'(_,other)."
        .parse()
        .unwrap();
    for text in [
        "id,day,cost\n1,2024-02-13,1000.5\n2,2024-01-02,2000\n3,2024-03-01,\n",
        "Sales\n\nid;day;cost\n1;13.02.2024;1.000,5\n2;02.01.2024;2.000\n;;\n3;01.03.2024;NA",
        "id\tday\tcost\t\n1\t2/13/2024\t$1,000.50\t\n2\t1/2/2024\t$2,000\t\n3\t3/1/2024\t\t\n",
    ] {
        let predicted = predict(&rules, &Tables::from_csv([("t", text)]).unwrap());
        assert_eq!(
            predicted,
            [["1", "late"], ["2", "other"], ["3", "other"]],
            "{text}"
        );
    }
}

#[test]
fn malformed_files_are_named_with_their_line() {
    let read = |text| Tables::from_csv([("t", text)]);
    assert_fails(
        read("a,b,c\n1,2,3\n4,5\n"),
        "t: line 3: expected 3 cells, as in the header, but the row has 2",
    );
    assert_fails(read("a,b\n1,2\n3,4,5\n"), "line 3: expected 2 cells");
    assert_fails(read("a,b\n1,\"x\n2,y\n"), "line 2: a quote is not closed");
    assert_fails(
        read("a,b\n\"x,1\ny,2\n\"z,3\nw,4\n"),
        "line 2: a quote is not closed",
    );
    assert_fails(read("a,A\n1,2\n"), "two columns are named");
    assert_fails(read(""), "expected a header");
    let doubtful = read("day,y\n01/02/2024,a\n03/04/2024,b\n").unwrap();
    assert_fails(
        Problem::new(&doubtful, "t.y"),
        "may have the day or the month first",
    );
}

#[test]
fn a_wrong_target_is_named() {
    let tables = Tables::from_csv([("t", "x,y\n1,a\n2,a\n"), ("u", "z\n1\n")]).unwrap();
    assert_fails(
        Problem::new(&tables, "v.y"),
        r#"there is no table "v"; the tables are "t", "u""#,
    );
    assert_fails(
        Problem::new(&tables, "t.w"),
        r#"has no column "w"; its columns are "x", "y""#,
    );
    assert_fails(
        Problem::new(&tables, "y"),
        "must be written as TABLE.COLUMN",
    );
    assert_fails(Problem::new(&tables, "t.y"), "needs two classes or more");
}

#[test]
fn broken_keys_are_named() {
    let shops = "id,y\n1,a\n2,b\n3,a\n4,b\n4,a\n";
    let tables = Tables::from_csv([("shops", shops), ("sales", "shop_id\n1\n1\n")]).unwrap();
    assert_fails(
        Problem::new(&tables, "shops.y"),
        r#"the key sales.shop_id=shops.id is broken: "4" is in more than one row"#,
    );
    let declared = |reference: &str, value: u32| {
        let script = format!(
            "CREATE TABLE u(id INTEGER PRIMARY KEY); INSERT INTO u VALUES (1);
             CREATE TABLE t(k INT REFERENCES {reference}, y); INSERT INTO t VALUES ({value},'a'), (9,'b')"
        );
        let tables = Database::new(&script).read("t.y").unwrap();
        Problem::new(&tables, "t.y").map(|problem| problem.foreign_keys()[0].dangling)
    };
    assert_eq!(declared("u", 1).unwrap(), 1);
    assert_fails(
        declared("u", 8),
        "no value on its left side is on its right side",
    );
    assert_fails(
        declared("gone(id)", 1),
        r#"is broken: there is no table "gone""#,
    );
    assert_fails(declared("u(gone)", 1), r#"has no column "gone""#);
}

#[test]
fn a_repeated_header_and_a_markdown_fence_are_no_rows() {
    for text in ["id,y\n1,a\nid,y\n2,b\n", "```csv\nid,y\n1,a\n2,b\n```\n"] {
        let tables = Tables::from_csv([("t", text)]).unwrap();
        let problem = Problem::new(&tables, "t.y").unwrap();
        assert_eq!(problem.classes(), [("a", 1), ("b", 1)]);
    }
}
