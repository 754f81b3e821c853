//! JUnit XML, for a CI system's list of tests.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::words::{one_line, visible};
use super::{Case, Report};
use crate::Status;

impl Report {
    /// The report as JUnit XML, with a suite for each case and a test for each frame. Problems of a
    /// case or of the whole run are failing tests too. The same report always gives the same bytes.
    pub fn junit(&self) -> String {
        let mut xml = quick_junit::Report::new("warpkit");
        if !self.problems.is_empty() || !self.notes.is_empty() {
            let mut suite = TestSuite::new("(run)");
            if !self.problems.is_empty() {
                let status = self.failure(NonSuccessKind::Failure, &self.problems, &self.notes);
                suite.add_test_case(test("(run)", "(run)", status));
            }
            add_notes(&mut suite, &self.notes);
            xml.add_test_suite(suite);
        }
        xml.add_test_suites(self.cases.iter().map(|case| self.suite(case)));
        xml.to_string().expect("writing text to memory cannot fail")
    }

    fn suite(&self, case: &Case) -> TestSuite {
        let mut suite = TestSuite::new(one_line(&case.name));
        if let Some(description) = &case.description {
            suite.add_property(("description", one_line(description).as_str()));
        }
        add_notes(&mut suite, &case.notes);
        let reasons = case.reasons();
        if !reasons.is_empty() {
            let status = self.failure(NonSuccessKind::Failure, &reasons, &case.notes);
            suite.add_test_case(test(&case.name, "(case)", status));
        }
        for frame in &case.frames {
            let failure = |kind| self.failure(kind, &frame.judgement.problems, &case.notes);
            let status = match frame.judgement.status {
                Status::Passed => TestCaseStatus::success(),
                Status::Error => failure(NonSuccessKind::Error),
                _ => failure(NonSuccessKind::Failure),
            };
            let mut test = test(&case.name, &frame.name, status);
            // Many CI systems do not show a suite's output, so a passing case puts its notes on its
            // first test.
            if suite.test_cases.is_empty() && frame.judgement.passed() {
                test.system_out = suite.system_out.clone();
            }
            suite.add_test_case(test);
        }
        suite
    }

    /// Notes and the next command are repeated, because CI systems show one test at a time.
    fn failure(
        &self,
        kind: NonSuccessKind,
        problems: &[String],
        notes: &[String],
    ) -> TestCaseStatus {
        let mut lines = problems.to_vec();
        lines.extend(notes.iter().map(|note| format!("Note: {note}")));
        lines.extend(self.next_command.iter().map(|command| format!("Next: {command}")));
        let mut status = TestCaseStatus::non_success(kind);
        status.set_message(one_line(&problems.join("; ")));
        status.set_description(visible(&lines.join("\n")));
        status
    }
}

fn add_notes(suite: &mut TestSuite, notes: &[String]) {
    if !notes.is_empty() {
        let lines: Vec<String> = notes.iter().map(|note| format!("Note: {note}")).collect();
        suite.set_system_out(visible(&lines.join("\n")));
    }
}

fn test(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(one_line(name), status);
    test.set_classname(one_line(class));
    test
}
