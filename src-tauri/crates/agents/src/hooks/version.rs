//! Refuses a version of an agent that is too old for the gate to hold.

use reins_types::settings::Settings;

use super::proof::Proof;
use crate::Vendor;

impl Vendor {
    /// An agent that names no version is judged by its list of hooks alone.
    pub(crate) fn check_version(&self, version: &str) -> Proof {
        match numbers(version) {
            // A build from source calls itself 0.0.0.
            None | Some([0, 0, 0]) => Ok(()),
            found if found >= numbers(self.minimum_version) => Ok(()),
            Some(_) => Err(format!("It is version {version}. {}", self.update_advice())),
        }
    }

    fn update_advice(&self) -> String {
        let install = reins_launch::agent(&Settings::default(), self.id).ok().and_then(|agent| agent.install);
        let how = install.map(|command| format!(", as with `{command}`")).unwrap_or_default();
        format!("Reins needs {} or newer. Update the agent{how}.", self.minimum_version)
    }

    /// For an agent that lacks something of the hooks that Reins relies on.
    pub(crate) fn too_old(&self) -> String {
        format!("This version cannot confirm its hooks. {}", self.update_advice())
    }
}

fn numbers(version: &str) -> Option<[u32; 3]> {
    let mut parts = version.split(['.', '-', '+']).map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next()??])
}

#[cfg(test)]
mod tests {
    use crate::{claude::CLAUDE, codex::CODEX};

    #[test]
    fn versions_are_compared_by_number() {
        let codex = |version| CODEX.check_version(version);
        for version in ["0.177.3", "0.1000.0", "0.178.0-alpha.2", "1.0.0", "0.0.0", "nightly"] {
            assert_eq!(codex(version), Ok(()), "{version}");
        }
        let advice =
            "Reins needs 0.177.3 or newer. Update the agent, as with `npm install -g @openai/codex`.";
        for version in ["0.177.2", "0.164.0", "0.99.9"] {
            assert_eq!(codex(version), Err(format!("It is version {version}. {advice}")));
        }
        let claude = |version| CLAUDE.check_version(version).is_ok();
        assert_eq!(["2.1.317", "2.1.318"].map(claude), [false, true]);
    }
}
