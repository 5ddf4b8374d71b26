//! What a policy file denies.

use crate::backends::contract::{App, Modifier, ReadPlan};
use crate::error::{Code, Delivery, Error, Result, Retry};
use crate::text;

/// The rules of one file.
pub struct Rules {
    pub file: String,
    pub allowed_apps: Vec<String>,
    pub denied_apps: Vec<String>,
    pub denied_labels: Vec<String>,
    /// Each as it was written, with its modifiers and its key.
    pub denied_keys: Vec<(String, Vec<Modifier>, String)>,
    pub read_only: bool,
}

/// All the files in force. Whatever one of them denies is denied.
pub struct Policy {
    pub files: Vec<Rules>,
    /// How to read an app in order to judge a label.
    pub plan: ReadPlan,
}

fn denial(message: String) -> Error {
    let error = Error::new(Code::PolicyDenied, message)
        .hint("Only the user can change the policy. Do not look for a way around it.");
    Error {
        delivery: Some(Delivery::NotSent),
        ..error.retry(Retry::Never)
    }
}

impl Policy {
    pub fn judges_apps(&self) -> bool {
        self.files
            .iter()
            .any(|rules| !rules.allowed_apps.is_empty() || !rules.denied_apps.is_empty())
    }

    pub fn judges_labels(&self) -> bool {
        self.files
            .iter()
            .any(|rules| !rules.denied_labels.is_empty())
    }

    /// `broken` names the rule of a file that `what` breaks.
    fn check(&self, what: &str, broken: impl Fn(&Rules) -> Option<String>) -> Result<()> {
        let found = self
            .files
            .iter()
            .find_map(|rules| Some((broken(rules)?, &rules.file)));
        found.map_or(Ok(()), |(rule, file)| {
            Err(denial(format!(
                "the policy denies {what}: {rule} in {file}"
            )))
        })
    }

    pub fn check_acting(&self) -> Result<()> {
        self.check("every action", |rules| {
            rules.read_only.then(|| "`read_only`".into())
        })
    }

    pub fn check_app(&self, app: &App) -> Result<()> {
        let file_name = app
            .path
            .as_deref()
            .and_then(|path| std::path::Path::new(path).file_stem()?.to_str());
        let names = [Some(app.name.as_str()), app.bundle_id.as_deref(), file_name];
        let is_it = |rule: &&String| {
            names.iter().flatten().any(|name| {
                text::fold(name) == text::fold(rule.trim_end_matches(".app"))
                    || name.eq_ignore_ascii_case(rule)
            })
        };
        self.check(&format!("the app {}", text::quote(&app.name)), |rules| {
            let is_allowed =
                rules.allowed_apps.is_empty() || rules.allowed_apps.iter().any(|rule| is_it(&rule));
            let denied = rules
                .denied_apps
                .iter()
                .find(is_it)
                .map(|rule| format!("`apps.deny` has {}", text::quote(rule)));
            denied.or_else(|| (!is_allowed).then(|| "`apps.allow` lacks it".into()))
        })
    }

    pub fn check_label(&self, label: &str) -> Result<()> {
        self.check("that element", |rules| {
            let rule = rules
                .denied_labels
                .iter()
                .find(|rule| text::name_key(rule) == text::name_key(label))?;
            Some(format!("`labels.deny` has {}", text::quote(rule)))
        })
    }

    pub fn check_key(&self, modifiers: &[Modifier], key: &str) -> Result<()> {
        // Arrow and function keys carry fn by themselves.
        let within = |a: &[Modifier], b: &[Modifier]| {
            a.iter().all(|one| *one == Modifier::Fn || b.contains(one))
        };
        self.check("that key", |rules| {
            let mut denied = rules.denied_keys.iter();
            let (rule, ..) = denied.find(|(_, held, own)| {
                own == key && within(held, modifiers) && within(modifiers, held)
            })?;
            Some(format!("`keys.deny` has {}", text::quote(rule)))
        })
    }

    pub fn cannot_judge(&self, what: &str) -> Error {
        let files = text::list(self.files.iter().map(|rules| &rules.file), 3);
        denial(format!(
            "the policy in {files} cannot judge {what}, and so denies it"
        ))
    }
}
