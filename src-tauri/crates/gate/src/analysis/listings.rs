//! Programs that reach all the files below a folder, and names that one program finds for another, as in
//! `find . | xargs cat` and `cat $(ls)`.

use super::{
    Action, Arg, Certainty, Listing, Meets, Sweep, UNKNOWN, Use, among,
    options::Options,
    walk::{Input, Step, Walker},
};
use crate::{Entry, Search, paths};

/// What these print of a list of names is still, as far as can be told, that list or a part of it.
const FILTERS: &str = "cat sort uniq head tail tac shuf tr tee cut sed awk grep egrep fgrep rg";

impl Walker<'_> {
    pub fn listings(&mut self, operand: &Arg, search: &Search) -> Step<Vec<Listing>> {
        let folders = self.paths(operand)?.into_iter();
        let listing = |folder| {
            let from = self.folders.first().unwrap_or(&folder).clone();
            Listing { folder, from, search: search.clone() }
        };
        Ok(folders.map(listing).collect())
    }

    /// For a program that goes through the operand by itself, if that is a folder.
    pub fn sweep(&mut self, operand: &Arg, search: &Search, kind: Use, meets: Meets) -> Step {
        for listing in operand.found.iter().flat_map(|found| found.iter()) {
            let listing = Listing { search: listing.search.holding(search), ..listing.clone() };
            self.emit(Action::Sweep(Sweep { listing, kind, certainty: Certainty::AtMost, meets }))?;
        }
        if search.max_depth == Some(0) {
            return Ok(());
        }
        for listing in self.listings(operand, search)? {
            if paths::target(&listing.folder, self.context.files) == Some(Entry::Folder) {
                self.emit(Action::Sweep(Sweep { listing, kind, certainty: Certainty::Sure, meets }))?;
            }
        }
        Ok(())
    }

    /// For a word that stands for names that another program found.
    pub fn sweep_found(&mut self, word: &Arg, kind: Use) -> Step {
        for listing in word.found.iter().flat_map(|found| found.iter().cloned()) {
            let (certainty, meets) = (Certainty::AtMost, Meets::RulesAndGuards);
            self.emit(Action::Sweep(Sweep { listing, kind, certainty, meets }))?;
        }
        Ok(())
    }

    /// Notes that the command prints the names of these files. With no operand they are those where it runs.
    pub fn lists(&mut self, operands: &[Arg], search: &Search) -> Step {
        let mut all = Vec::from_iter(self.listed.iter().flat_map(|earlier| earlier.iter().cloned()));
        for operand in or_here(operands) {
            match &operand.found {
                Some(found) => all.extend(
                    found
                        .iter()
                        .map(|listing| Listing { search: listing.search.holding(search), ..listing.clone() }),
                ),
                None => all.extend(self.listings(&operand, search)?),
            }
        }
        self.bytes.spend(all.len() * size_of::<Listing>())?;
        self.listed = Some(all.into());
        Ok(())
    }

    pub fn pass_on_names(&mut self, program: &str, input: &Input) {
        if let Input::Text(text) = input
            && self.listed.is_none()
            && among(FILTERS, program)
        {
            self.listed.clone_from(&text.found);
        }
    }

    /// The names that the last command printed, as a word.
    pub fn take_listed(&mut self) -> Option<Arg> {
        self.listed.take().map(|found| Arg { found: Some(found), ..Arg::unknown(UNKNOWN) })
    }

    pub fn ls(&mut self, args: &[Arg]) -> Step {
        let options = Options::all(args, "-I -w --ignore --hide --width");
        let search = Search {
            hidden: options.has("-a -A -f --all --almost-all"),
            max_depth: (!options.has("-R --recursive")).then(|| usize::from(!options.has("-d --directory"))),
            ..Search::everything()
        };
        self.lists(&options.operands, &search)
    }
}

pub(super) fn or_here(operands: &[Arg]) -> Vec<Arg> {
    if operands.is_empty() { vec![Arg::plain(".")] } else { operands.to_vec() }
}

/// For a program that shows nothing of the files that were found for it, or that is judged by its own pattern.
pub(super) fn without_found(words: &[Arg]) -> Vec<Arg> {
    words.iter().map(|word| Arg { found: None, ..word.clone() }).collect()
}
