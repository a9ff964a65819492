//! Learning a planted rule from a million rows, as CSV files and as a SQLite file.

use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rusqlite::{Connection, params_from_iter};

use crate::bench::{Bench, header, row};

/// The customers, and the mean number of orders that each has.
const SHAPES: [(u32, u32); 3] = [(2_000, 500), (100_000, 9), (500_000, 1)];
const UNSEEN_ORDERS: u32 = 200_000;
const LEAST_UNSEEN_CUSTOMERS: u32 = 2_000;
const PRODUCTS: u32 = 1_000;
const CATEGORIES: u32 = 4;
const NOISE: f64 = 0.05;
const SCHEMA: &str = "
    CREATE TABLE products(id INTEGER PRIMARY KEY, category TEXT, weight REAL);
    CREATE TABLE customers(id INTEGER PRIMARY KEY, age INT, city TEXT, income INT, label TEXT);
    CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INT REFERENCES customers,
        product_id INT REFERENCES products, placed TEXT, amount REAL, channel TEXT);";

type Shop = [(&'static str, String); 3];

/// A customer is `yes` if over 30, with more than the usual number of orders above 100 outside one category.
pub fn shop(customers: u32, mean_orders: u32, noise: f64, seed: u64) -> Result<Shop> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut products = String::from("id,category,weight\n");
    let mut people = String::from("id,age,city,income,label\n");
    let mut orders = String::from("id,customer_id,product_id,placed,amount,channel\n");
    for id in 0..PRODUCTS {
        writeln!(
            products,
            "{id},kind{},{:.1}",
            id % CATEGORIES,
            rng.random_range(0.0..20.0)
        )?;
    }
    let mut order = 0;
    for id in 0..customers {
        let mut count = 0;
        for _ in 0..rng.random_range(0..=2 * mean_orders) {
            let product = rng.random_range(0..PRODUCTS);
            let cents = rng.random_range(100..30_000);
            let placed = format!(
                "2024-{:02}-{:02}",
                rng.random_range(1..13),
                rng.random_range(1..29)
            );
            let amount = f64::from(cents) / 100.0;
            writeln!(
                orders,
                "{order},{id},{product},{placed},{amount},via{}",
                rng.random_range(0..3)
            )?;
            count += u32::from(amount > 100.0 && product % CATEGORIES != 0);
            order += 1;
        }
        let age = rng.random_range(18..80);
        let holds = age > 30 && count > mean_orders / 2;
        let label = if holds == rng.random_bool(noise) {
            "no"
        } else {
            "yes"
        };
        writeln!(
            people,
            "{id},{age},city{},{},{label}",
            rng.random_range(0..200),
            rng.random_range(10_000..90_000)
        )?;
    }
    Ok([
        ("products", products),
        ("customers", people),
        ("orders", orders),
    ])
}

pub fn write_csv(bench: &Bench, folder: &str, shop: &Shop) -> Result<()> {
    fs::create_dir_all(bench.scratch().join(folder))?;
    shop.iter()
        .try_for_each(|(name, text)| bench.write(&format!("{folder}/{name}.csv"), text))
}

pub fn write_sqlite(bench: &Bench, file: &str, shop: &Shop) -> Result<()> {
    bench.write(file, "")?;
    let mut connection = Connection::open(bench.scratch().join(file))?;
    let database = connection.transaction()?;
    database.execute_batch(SCHEMA)?;
    for (name, text) in shop {
        let (names, rows) = text.split_once('\n').context("a table has a header")?;
        let marks = Vec::from_iter(names.split(',').map(|_| "?")).join(",");
        let mut insert = database.prepare(&format!("INSERT INTO {name} VALUES ({marks})"))?;
        for line in rows.lines() {
            insert.execute(params_from_iter(line.split(',')))?;
        }
    }
    Ok(database.commit()?)
}

pub fn run(bench: &Bench) -> Result<()> {
    header(&[
        "Customers x orders each",
        "Source",
        "Reading and learning",
        "Accuracy on unseen rows",
    ]);
    for (customers, mean_orders) in SHAPES {
        let shape = format!("{customers} x {mean_orders}");
        if !bench.wants(&shape) {
            continue;
        }
        let training = shop(customers, mean_orders, NOISE, bench.seed)?;
        write_csv(bench, "shop", &training)?;
        write_sqlite(bench, "shop.db", &training)?;
        let unseen = (UNSEEN_ORDERS / mean_orders).max(LEAST_UNSEEN_CUSTOMERS);
        write_csv(
            bench,
            "unseen",
            &shop(unseen, mean_orders, 0.0, bench.seed + 1)?,
        )?;
        for (source, path) in [("CSV", "shop"), ("SQLite", "shop.db")] {
            let cost = bench.gi(&format!(
                "ilp learn {path} --target customers.label -o rules.pl --threads 1"
            ))?;
            let scores = bench.gi("ilp score rules.pl unseen")?.stdout;
            let accuracy = scores
                .split_whitespace()
                .nth(1)
                .context("the scores start with the accuracy")?;
            row(&[&shape, &source, &cost, &accuracy]);
        }
    }
    Ok(())
}
