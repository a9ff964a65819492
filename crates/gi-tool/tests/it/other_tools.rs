//! Graphviz, OpenFst, foma, HFST and AALpy, run on what `gi` writes, and `gi` on what they write.
//!
//! A test is skipped if its tool is absent, unless `GI_REQUIRE_TOOLS` is set.
#![cfg(unix)]

use crate::workspace::Workspace;

const MODELS: &[(&str, &str)] = &[
    ("word.regex", "^ab*$"),
    ("bits.regex", "^01*$"),
    ("blank.regex", "^é( é)*$"),
    (
        "nfa.dot",
        "digraph { __start0 -> p; __start1 -> q; r [peripheries=2]; p -> r [label=a]; q -> r [label=b]; q -> d [label=b] }",
    ),
    (
        "mealy.dot",
        r#"digraph { __start0 -> p; p -> q [label="coin/ok"]; q -> p [label="push/tea"]; p -> p [label="push/0"] }"#,
    ),
    (
        "moore.dot",
        r#"digraph { __start0 -> p; p [label="p|off"]; q [label="q|on"]; p -> q [label=a]; q -> p [label=a] }"#,
    ),
    (
        "pfa.att",
        "0 0 a 0.6931471805599453\n0 0.6931471805599453\n",
    ),
];

/// A folder with the models, if the shell command `probe` finds the tool.
fn with_tool(probe: &str) -> Option<Workspace> {
    let workspace = Workspace::with(MODELS);
    if workspace.shell(probe).status.success() {
        return Some(workspace);
    }
    assert!(
        std::env::var_os("GI_REQUIRE_TOOLS").is_none(),
        "a tool is absent: `{probe}` failed"
    );
    eprintln!("skipped, since a tool is absent: `{probe}` failed");
    None
}

#[track_caller]
fn run(workspace: &Workspace, script: &str) {
    let output = workspace.shell(script);
    assert!(
        output.status.success(),
        "{script}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

/// `script` takes each of the `models` from `in.FORMAT` to `out.FORMAT`, which must mean the same.
#[track_caller]
fn assert_survive(workspace: &Workspace, models: &str, format: &str, script: &str) {
    for model in models.split(' ') {
        run(
            workspace,
            &format!(
                "rm -f out.*; gi convert {model} -o in.{format}; gi convert {model} -o in.syms; {script}"
            ),
        );
        assert_eq!(
            workspace.ok(&format!("compare {model} out.{format} --epsilon @0@")),
            "equivalent\n",
            "{model}"
        );
    }
}

#[test]
fn graphviz() {
    let Some(workspace) = with_tool("command -v dot") else {
        return;
    };
    let models = Vec::from_iter(MODELS.iter().map(|model| model.0)).join(" ");
    assert_survive(&workspace, &models, "dot", "dot -Tdot in.dot -o out.dot");
}

#[test]
fn openfst() {
    let Some(workspace) = with_tool("command -v fstcompile") else {
        return;
    };
    let symbols = "--isymbols=in.syms --osymbols=in.syms";
    let script =
        format!("fstcompile {symbols} in.att | fstrmepsilon | fstprint {symbols} > out.att");
    assert_survive(
        &workspace,
        "word.regex bits.regex blank.regex nfa.dot mealy.dot",
        "att",
        &script,
    );
    run(
        &workspace,
        "printf '0 1 0 0\\n1 1 1 1\\n1\\n' | fstcompile | fstprint > numbers.att",
    );
    assert!(
        workspace
            .error("convert numbers.att --to regex")
            .contains("--epsilon")
    );
    assert_eq!(
        workspace.ok("convert numbers.att --to regex --epsilon 0"),
        "^1*$\n"
    );
}

#[test]
fn foma() {
    let Some(workspace) = with_tool("command -v foma") else {
        return;
    };
    let script = "foma -q -e 'read att in.att' -e 'minimize net' -e 'write att out.att' -s";
    assert_survive(
        &workspace,
        "word.regex bits.regex blank.regex nfa.dot mealy.dot",
        "att",
        script,
    );
    // Only the strings that both accept are left, so foma must take the symbols for its own.
    let script = r#"foma -q -e 'read att in.att' -e 'regex [a|b|%0|1]*;' -e 'intersect net' -e 'write att out.att' -s"#;
    assert_survive(&workspace, "word.regex bits.regex", "att", script);
    let script = r#"foma -q -e 'regex é [" " é]*;' -e 'write att out.att' -s"#;
    assert_survive(&workspace, "blank.regex", "att", script);
}

#[test]
fn hfst() {
    let Some(workspace) = with_tool("command -v hfst-txt2fst") else {
        return;
    };
    let script = "hfst-txt2fst in.att | hfst-minimize | hfst-fst2txt > out.att";
    assert_survive(
        &workspace,
        "word.regex bits.regex blank.regex nfa.dot mealy.dot",
        "att",
        script,
    );
    run(
        &workspace,
        "echo '%0 1*' | hfst-regexp2fst | hfst-fst2txt > own.att",
    );
    assert_eq!(workspace.ok("compare own.att bits.regex"), "equivalent\n");
}

#[test]
fn aalpy() {
    let Some(workspace) = with_tool("python3 -c 'import aalpy'") else {
        return;
    };
    let kinds = [
        ("bits.regex", "dfa"),
        ("mealy.dot", "mealy"),
        ("moore.dot", "moore"),
    ];
    for (model, kind) in kinds {
        workspace.ok(&format!("convert {model} -o in-{kind}.dot"));
    }
    let program = "
from aalpy.utils import *
for kind in ['dfa', 'mealy', 'moore']:
    save_automaton_to_file(load_automaton_from_file(f'in-{kind}.dot', kind), f'out-{kind}')
save_automaton_to_file(generate_random_mdp(3, 2, 3), 'decisions')
save_automaton_to_file(generate_random_smm(3, 2, 3), 'stochastic')
save_automaton_to_file(generate_random_markov_chain(4), 'chain')
";
    std::fs::write(workspace.path("exchange.py"), program).unwrap();
    run(&workspace, "python3 exchange.py");
    for (model, kind) in kinds {
        assert_eq!(
            workspace.ok(&format!("compare {model} out-{kind}.dot")),
            "equivalent\n"
        );
    }
    for name in ["decisions", "stochastic", "chain"] {
        assert!(
            workspace
                .error(&format!("convert {name}.dot --to json"))
                .contains("not read")
        );
    }
}
