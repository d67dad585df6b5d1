//! The names in an ssh configuration file, as suggestions. Only ssh decides what a name means.

use super::Remote;

/// Patterns are left out, and so are included files.
pub fn configured_names(config: &str) -> Vec<String> {
    let names = config.trim_start_matches('\u{feff}').lines().flat_map(|line| {
        let mut words = line.split([' ', '\t', '=', '"']).filter(|word| !word.is_empty());
        let is_host = words.next().is_some_and(|keyword| keyword.eq_ignore_ascii_case("host"));
        words.take_while(move |word| is_host && !word.starts_with('#'))
    });
    let mut names: Vec<_> = names.filter_map(|name| Some(Remote::new(name, None).ok()?.name)).collect();
    names.sort();
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    #[test]
    fn plain_names_are_suggested_once() {
        let config = "\u{feff}Host build *.lan !gate # old\r\n  HostName 10.0.0.2\nhost=\"attic\"\n#Host off\nHost build";
        assert_eq!(super::configured_names(config), ["attic", "build"]);
    }
}
