//! The keys of some tables, and the role of each column.

mod infer;
mod names;
mod roles;

pub use roles::Role;

use super::column::Column;
use super::error::TableError;
use super::link::{Link, first_repeat, repeat_cause};
use super::table::{ForeignKey, Table, Tables, qualified};
use crate::syntax::Name;

/// Corrections to the keys and roles that are found. A column is written `TABLE.COLUMN`, and the
/// columns of a composite key `TABLE.FIRST,SECOND`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Corrections {
    /// Primary keys, as `TABLE.COLUMN`, and foreign keys, as `TABLE.COLUMN=PARENT.COLUMN`.
    pub keys: Vec<String>,
    /// Columns that are no keys, whatever the schema or their names say.
    pub not_keys: Vec<String>,
    /// Tables and columns to leave out.
    pub ignored: Vec<String>,
    /// Columns to test, though they look like ids or free text.
    pub used: Vec<String>,
}

/// Where a key comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// The database's schema.
    Declared,
    /// Names and values.
    Inferred,
    /// The [`Corrections`].
    Given,
}

impl Origin {
    /// A stable name for reports: `declared`, `inferred` or `given`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Declared => "declared",
            Self::Inferred => "inferred",
            Self::Given => "given",
        }
    }
}

/// Some columns, each with its table.
#[derive(Default)]
struct ColumnSet(Vec<(Name, Name)>);

impl ColumnSet {
    /// A table's name stands for all of its columns.
    fn new(tables: &Tables, texts: &[String]) -> Result<Self, TableError> {
        let mut set = Self::default();
        for text in texts {
            let (table, columns) = match tables.table(text) {
                Ok(table) => (
                    table,
                    table
                        .columns
                        .iter()
                        .map(|column| column.name.clone())
                        .collect(),
                ),
                Err(_) => tables.resolve(text)?,
            };
            set.0.extend(
                columns
                    .into_iter()
                    .map(|column| (table.name.clone(), column)),
            );
        }
        Ok(set)
    }

    fn has(&self, table: &str, column: &str) -> bool {
        self.0
            .iter()
            .any(|own| own.0.eq_ignore_ascii_case(table) && own.1.eq_ignore_ascii_case(column))
    }

    fn has_any(&self, table: &str, columns: &[Name]) -> bool {
        columns.iter().any(|column| self.has(table, column))
    }

    fn touches(&self, key: &ForeignKey) -> bool {
        self.has_any(&key.child, &key.columns) || self.has_any(&key.parent, &key.parent_columns)
    }
}

/// Keys and roles. Lists that have an item for each table are in the order of the tables.
#[derive(Debug)]
pub(super) struct Schema {
    pub primary_keys: Vec<Vec<Name>>,
    pub links: Vec<Link>,
    /// Where each link comes from.
    pub origins: Vec<Origin>,
    pub roles: Vec<Vec<Role>>,
}

impl Schema {
    /// No key has the column `target` of the table at `home` in it.
    pub fn new(
        tables: &Tables,
        home: usize,
        target: &Name,
        corrections: &Corrections,
    ) -> Result<Self, TableError> {
        let mut barred = ColumnSet::new(tables, &corrections.not_keys)?;
        let ignored = ColumnSet::new(tables, &corrections.ignored)?;
        barred.0.extend(ignored.0.iter().cloned());
        barred
            .0
            .push((tables.tables[home].name.clone(), target.clone()));
        let primary_key = |table: &Table| {
            if table.key.is_empty() || barred.has_any(&table.name, &table.key) {
                infer::primary_key(tables, table, |column| {
                    !barred.has(&table.name, &column.name)
                        && !column.declared.is_generated
                        && column.declared.doubt.is_none()
                })
            } else {
                table.key.clone()
            }
        };
        let mut schema = Self {
            primary_keys: tables.tables.iter().map(primary_key).collect(),
            links: Vec::new(),
            origins: Vec::new(),
            roles: Vec::new(),
        };
        for text in &corrections.keys {
            schema.add_given(tables, text, &barred)?;
        }
        for key in tables.tables.iter().flat_map(|table| &table.foreign_keys) {
            if !barred.touches(key) && !schema.has_key_from(&key.child, &key.columns) {
                let key = schema.spelled(tables, key);
                schema.add(Link::matching(tables, &key)?, Origin::Declared);
            }
        }
        schema.add_inferred(tables, &barred)?;
        schema.assign_roles(
            tables,
            &ColumnSet::new(tables, &corrections.used)?,
            &ignored,
        );
        schema.hide_target(tables, home, target);
        schema.refuse_doubts(tables)?;
        Ok(schema)
    }

    /// A declared key in the spelling of the tables themselves, as far as they have its names.
    fn spelled(&self, tables: &Tables, key: &ForeignKey) -> ForeignKey {
        let mut key = key.clone();
        if let (Ok(at), true) = (tables.position(&key.parent), key.parent_columns.is_empty()) {
            key.parent_columns.clone_from(&self.primary_keys[at]);
        }
        for (name, columns) in [
            (&mut key.child, &mut key.columns),
            (&mut key.parent, &mut key.parent_columns),
        ] {
            if let Ok(table) = tables.table(name) {
                *name = table.name.clone();
                if let Ok(found) = table.columns_named(columns) {
                    *columns = found.iter().map(|column| column.name.clone()).collect();
                }
            }
        }
        key
    }

    fn has_key_from(&self, table: &Name, columns: &[Name]) -> bool {
        self.links
            .iter()
            .any(|link| link.key.child == *table && link.key.columns == columns)
    }

    /// Rules name a key by its columns, so those have one key at most.
    fn add(&mut self, link: Link, origin: Origin) {
        if !self.has_key_from(&link.key.child, &link.key.columns) {
            self.links.push(link);
            self.origins.push(origin);
        }
    }

    fn add_given(
        &mut self,
        tables: &Tables,
        text: &str,
        barred: &ColumnSet,
    ) -> Result<(), TableError> {
        let broken = |cause: &str| TableError::BrokenKey {
            key: text.to_owned(),
            cause: cause.to_owned(),
        };
        let resolve = |side: &str| {
            let (table, columns) = tables.resolve(side.trim())?;
            if barred.has_any(&table.name, &columns) {
                return Err(broken(
                    "it has the target in it, or a column that was ruled out",
                ));
            }
            Ok((table, columns))
        };
        let Some((from, to)) = text.split_once('=') else {
            let (table, names) = resolve(text)?;
            let columns = table.columns_named(&names)?;
            if let Some(row) = first_repeat(&columns) {
                return Err(broken(&repeat_cause(&table.name, &columns, row)));
            }
            self.primary_keys[tables.position(&table.name)?] = names;
            return Ok(());
        };
        let (child, columns) = resolve(from)?;
        let (parent, parent_columns) = resolve(to)?;
        let key = ForeignKey {
            child: child.name.clone(),
            columns,
            parent: parent.name.clone(),
            parent_columns,
        };
        self.add(Link::matching(tables, &key)?, Origin::Given);
        Ok(())
    }

    fn add_inferred(&mut self, tables: &Tables, barred: &ColumnSet) -> Result<(), TableError> {
        let inference = infer::Inference {
            tables,
            primary_keys: &self.primary_keys,
            trusts_values: !self.origins.contains(&Origin::Declared),
        };
        let mut found = Vec::new();
        for (child, table) in tables.tables.iter().enumerate() {
            let is_free = |name: &Name| {
                let is_linked = self
                    .links
                    .iter()
                    .any(|link| link.child == child && link.key.columns.contains(name));
                !is_linked && !barred.has(&table.name, name)
            };
            for column in table
                .columns
                .iter()
                .filter(|column| is_free(&column.name) && !column.declared.is_generated)
            {
                found
                    .extend(inference.single(child, column, |table, key| !barred.has(table, key))?);
            }
            found.extend(
                inference
                    .composite(child)
                    .into_iter()
                    .filter(|link| link.key.columns.iter().any(is_free)),
            );
        }
        for link in found.into_iter().filter(|link| !barred.touches(&link.key)) {
            self.add(link, Origin::Inferred);
        }
        Ok(())
    }

    fn assign_roles(&mut self, tables: &Tables, used: &ColumnSet, ignored: &ColumnSet) {
        for (position, table) in tables.tables.iter().enumerate() {
            let mut roles = roles::of_table(
                table,
                position,
                &self.primary_keys[position],
                &self.links,
                &self.origins,
            );
            for (role, column) in roles.iter_mut().zip(&table.columns) {
                if ignored.has(&table.name, &column.name) {
                    *role = Role::Ignored;
                } else if used.has(&table.name, &column.name) {
                    *role = match roles::by_values(column) {
                        Role::Text => Role::Category,
                        role => role,
                    };
                }
            }
            self.roles.push(roles);
        }
    }

    /// Also hides its namesakes in the tables that may be the source of a view, or a copy of its own.
    fn hide_target(&mut self, tables: &Tables, home: usize, target: &Name) {
        for (position, table) in tables.tables.iter().enumerate() {
            let joins_home = |link: &&Link| {
                [(home, position), (position, home)].contains(&(link.child, link.parent))
            };
            let is_twin = tables.tables[home].is_view
                || self
                    .links
                    .iter()
                    .filter(joins_home)
                    .any(Link::is_one_to_one);
            let columns = self.roles[position].iter_mut().zip(&table.columns);
            for (role, column) in
                columns.filter(|(_, column)| column.name.eq_ignore_ascii_case(target))
            {
                if position == home && column.name == *target {
                    *role = Role::Target;
                } else if is_twin {
                    *role = Role::Ignored;
                }
            }
        }
    }

    fn refuse_doubts(&self, tables: &Tables) -> Result<(), TableError> {
        for (table, roles) in tables.tables.iter().zip(&self.roles) {
            let wanted = table
                .columns
                .iter()
                .zip(roles)
                .filter(|(_, role)| matches!(role, Role::Category | Role::Text));
            for (column, _) in wanted {
                refuse_doubt(table, column)?;
            }
        }
        Ok(())
    }
}

/// Fails if the column's values have two readings.
pub(super) fn refuse_doubt(table: &Table, column: &Column) -> Result<(), TableError> {
    column.declared.doubt.clone().map_or(Ok(()), |cause| {
        let column = qualified(&table.name, std::slice::from_ref(&column.name));
        Err(TableError::Ambiguous { column, cause })
    })
}
