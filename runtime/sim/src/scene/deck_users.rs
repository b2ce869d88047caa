//! Tracks which props show each deck, so that a change to a deck updates their bounds.

use super::Prop;
use super::deck::{Boxes, Deck, Scripted};
use crate::{Id, World};

impl World {
    pub fn set_deck(&mut self, id: Id, deck: Option<Id>) {
        if self.props[id].deck() == deck {
            return;
        }
        self.leave_deck(id);
        self.set_held(id, deck, |prop: &mut Prop| &mut prop.deck);
        if let Some(deck) = deck.and_then(|deck| self.decks.get_mut(deck)) {
            let prop = &mut self.props[id];
            prop.user_position = deck.users.len() as u32;
            prop.has_script_deck = deck.shape_as::<Scripted>().is_some();
            deck.users.push(id);
        }
        self.mark(id);
    }

    pub(super) fn leave_deck(&mut self, id: Id) {
        let prop = &self.props[id];
        let position = prop.user_position;
        if let Some(deck) = prop.deck().and_then(|deck| self.decks.get_mut(deck)) {
            deck.users.swap_remove(position as usize);
            if let Some(&moved) = deck.users.get(position as usize) {
                self.props[moved].user_position = position;
            }
        }
    }

    pub fn set_bounds_deck(&mut self, id: Id, boxes: Option<Id>) {
        self.set_watched(id, boxes, |deck: &mut Deck| &mut deck.bounds_deck);
        self.mark_deck_changed(id);
    }

    /// Returns a number that grows whenever a deck may have changed.
    pub fn deck_revision(&self) -> u64 {
        self.deck_revision
    }

    /// Makes a deck's props recompute their bounds before they are next used.
    pub fn mark_deck_changed(&mut self, id: Id) {
        let Some(deck) = self.get_mut::<Deck>(id) else { return };
        deck.reach.take();
        if !deck.changed && (!deck.users.is_empty() || deck.shape_as::<Boxes>().is_some()) {
            deck.changed = true;
            self.changed_decks.push(id);
        }
    }

    pub(crate) fn mark_users_of_changed_decks(&mut self) {
        while let Some(id) = self.changed_decks.pop() {
            let Some(deck) = self.decks.get_mut(id) else { continue };
            deck.changed = false;
            self.mark_deck_users(id);
            self.mark_watchers(id);
        }
    }

    pub(super) fn mark_deck_users(&mut self, id: Id) {
        let Some(deck) = self.decks.get_mut(id) else { return };
        deck.reach.take();
        let count = deck.users.len();
        for user in self.take_clean_users(id, count).unwrap_or_else(|| self.decks[id].users.clone()) {
            if self.props.get(user).is_some_and(|prop| prop.deck() == Some(id)) {
                self.mark(user);
            }
        }
    }
}
