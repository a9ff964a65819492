//! Grammar rules (`-->`) as ordinary clauses.

use crate::syntax::Term;

/// The head and body of the clause for `head --> body`, if `head` is a non-terminal.
pub(crate) fn translate_grammar_rule(head: &Term, body: &Term) -> Option<(Term, Term)> {
    let mut translator = Translator { lists: 0 };
    let start = translator.new_list();
    let end = translator.new_list();
    let head = head.as_call().filter(|(name, _)| *name != ",")?;
    Some((
        non_terminal(head, &start, &end),
        translator.body(body, &start, &end),
    ))
}

fn non_terminal((name, args): (&str, &[Term]), start: &Term, end: &Term) -> Term {
    Term::compound(name, args.iter().chain([start, end]).cloned())
}

struct Translator {
    lists: usize,
}

impl Translator {
    /// A variable whose name no text can have.
    fn new_list(&mut self) -> Term {
        self.lists += 1;
        Term::var(format!("#{}", self.lists))
    }

    fn body(&mut self, body: &Term, start: &Term, end: &Term) -> Term {
        let reads = |items: Vec<Term>| {
            Term::compound(
                "=",
                [start.clone(), Term::list_with_tail(items, end.clone())],
            )
        };
        let in_place = |goal: Term| Term::compound(",", [goal, reads(Vec::new())]);
        match (body, body.as_call()) {
            (Term::List(items, None), _) => reads(items.clone()),
            (Term::Str(text), _) => reads(
                text.chars()
                    .map(|c| Term::Int(u32::from(c).into()))
                    .collect(),
            ),
            (_, Some((name @ ("," | "->"), [first @ .., last]))) => {
                let mut from = start.clone();
                let mut goals = Vec::new();
                for part in first {
                    let to = self.new_list();
                    goals.push(self.body(part, &from, &to));
                    from = to;
                }
                goals.push(self.body(last, &from, end));
                Term::compound(name, goals)
            }
            (_, Some((";", branches))) => {
                Term::compound(";", branches.iter().map(|part| self.body(part, start, end)))
            }
            (_, Some(("\\+", [inner]))) => {
                let rest = self.new_list();
                in_place(Term::compound("\\+", [self.body(inner, start, &rest)]))
            }
            (_, Some(("{}", [goal]))) => in_place(goal.clone()),
            (_, Some(("!", []))) => in_place(body.clone()),
            (_, Some(call)) => non_terminal(call, start, end),
            (_, None) => Term::compound("phrase", [body, start, end].map(Term::clone)),
        }
    }
}
