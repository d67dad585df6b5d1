//! Repositories, issues and pull requests, from the URLs of remotes and from links.

use std::fmt;

use reins_types::{ErrorCode, Result};

pub(crate) const GITHUB: &str = "github.com";

#[derive(Debug, Clone)]
pub struct Repository {
    /// In lower case.
    pub host: String,
    pub owner: String,
    pub name: String,
}

/// An issue or a pull request. The two share their numbers, and GitHub takes either link for both.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub repository: Repository,
    pub number: u32,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Transport {
    /// Its host may be an alias from the user's ssh configuration.
    Ssh,
    Other,
}

/// A remote's URL, taken apart.
#[derive(Debug, PartialEq)]
pub(crate) struct RemoteUrl<'a> {
    pub transport: Transport,
    pub host: String,
    pub path: &'a str,
}

impl<'a> RemoteUrl<'a> {
    /// `None` for a folder.
    pub fn parse(url: &'a str) -> Option<Self> {
        let (transport, (authority, path)) = match url.split_once("://") {
            Some((scheme, rest)) if scheme.contains("ssh") => (Transport::Ssh, rest.split_once('/')?),
            Some((_, rest)) => (Transport::Other, rest.split_once('/')?),
            // A single letter is a Windows drive.
            None => (Transport::Ssh, url.split_once(':').filter(|(host, _)| host.len() > 1)?),
        };
        let host = authority.rsplit('@').next()?.split(':').next()?;
        is_name(host).then(|| Self { transport, host: canonical(host), path })
    }

    pub fn repository(&self) -> Option<Repository> {
        let (owner, name) = self.path.trim_matches('/').split_once('/')?;
        Repository::new(&self.host, owner, name.strip_suffix(".git").unwrap_or(name))
    }
}

impl Repository {
    pub(crate) fn new(host: &str, owner: &str, name: &str) -> Option<Self> {
        let (host, owner, name) = (host.to_owned(), owner.to_owned(), name.to_owned());
        (is_name(&owner) && is_name(&name)).then_some(Self { host, owner, name })
    }

    /// This repository's URL in the form of another's, so that the same transport and account are used.
    pub fn url_like(&self, other: &str) -> Option<String> {
        Some(format!("{}{self}.git", other.strip_suffix(RemoteUrl::parse(other)?.path)?))
    }

    /// The field that selects it in a query.
    pub(crate) fn field(&self) -> String {
        format!(r#"repository(owner: "{}", name: "{}")"#, self.owner, self.name)
    }
}

/// GitHub ignores case in these names.
impl PartialEq for Repository {
    fn eq(&self, other: &Self) -> bool {
        self.host == other.host && self.to_string().eq_ignore_ascii_case(&other.to_string())
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        write!(to, "{}/{}", self.owner, self.name)
    }
}

impl Link {
    pub fn parse(link: &str) -> Result<Self> {
        let parse = || {
            let url = RemoteUrl::parse(link.trim()).filter(|url| url.transport == Transport::Other)?;
            let mut parts = url.path.split(['?', '#']).next()?.split('/');
            let repository = Repository::new(&url.host, parts.next()?, parts.next()?)?;
            parts.next().filter(|kind| matches!(*kind, "issues" | "pull"))?;
            let number = parts.next()?.trim_end_matches(['.', ',', ':', ';', ')']).parse::<i32>().ok()?;
            Some(Self { repository, number: number.try_into().ok()? })
        };
        parse().ok_or_else(|| {
            ErrorCode::Invalid.with(format!(
                "{link:?} is not the link of an issue or a pull request, such as \
                 https://github.com/OWNER/NAME/issues/12."
            ))
        })
    }
}

pub(crate) fn canonical(host: &str) -> String {
    let host = host.to_ascii_lowercase();
    if matches!(host.as_str(), "www.github.com" | "ssh.github.com") { GITHUB.to_owned() } else { host }
}

/// Such a name is safe in a query, in a path and as an argument.
fn is_name(name: &str) -> bool {
    let fits = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_' | '.');
    !name.starts_with('-') && name.chars().any(|letter| letter != '.') && name.chars().all(fits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_is_read_in_every_form_that_git_takes() {
        let read = |url| RemoteUrl::parse(url)?.repository().map(|it| format!("{} {it}", it.host));
        for url in [
            "https://github.com/acme/shop",
            "https://me:p@ss@GitHub.com/acme/shop.git/",
            "git@github.com:acme/shop.git",
            "github.com:/acme/shop",
            "ssh://git@ssh.github.com:443/acme/shop.git",
            "git://www.github.com/acme/shop.git",
        ] {
            assert_eq!(read(url).as_deref(), Some("github.com acme/shop"), "{url}");
        }
        for url in [
            "/srv/acme/shop.git",
            "../a:b/c",
            "C:/acme/shop",
            "file:///acme/shop",
            "https://gitlab.com/acme/team/shop.git",
            "-oProxyCommand=x:acme/shop",
            "https://github.com/acme/sh\"op",
            "https://github.com/../..",
        ] {
            assert_eq!(read(url), None, "{url}");
        }
    }

    #[test]
    fn a_fork_is_reached_as_its_parent_is() {
        let fork = Repository::new(GITHUB, "eve", "shop2").unwrap();
        assert_eq!(fork.url_like("git@work:acme/shop").unwrap(), "git@work:eve/shop2.git");
        assert_eq!(
            fork.url_like("https://github.com/acme/shop.git").unwrap(),
            "https://github.com/eve/shop2.git"
        );
    }

    #[test]
    fn a_link_may_lead_to_any_part_of_its_page() {
        for end in ["issues/12", "issues/12#issuecomment-3", "pull/12/files?w=1", "pull/12,"] {
            let link = Link::parse(&format!("https://github.com/acme/shop/{end}")).unwrap();
            assert_eq!((link.repository.to_string(), link.number), ("acme/shop".into(), 12));
        }
        for end in ["issues", "issues/new", "pull/-1", "pull/99999999999", "commit/12"] {
            assert!(Link::parse(&format!("https://github.com/acme/shop/{end}")).is_err(), "{end}");
        }
    }
}
