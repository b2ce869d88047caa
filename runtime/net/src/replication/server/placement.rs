//! Where an entity belongs: its room, and the entity that it is attached to. Both decide who sees it.

use super::Server;
use super::entity::EntityKey;
use super::rooms::RoomId;
use crate::{EntityId, PeerId};

impl Server {
    /// Moves an entity to a room, with all that is attached to it.
    pub fn set_room(&mut self, id: EntityId, room: RoomId) {
        self.keys.get(&id).copied().into_iter().for_each(|key| self.move_to_room(key, room));
    }

    pub fn set_peer_room(&mut self, peer: PeerId, room: RoomId) {
        if let Some(viewer) = self.peers.get(&peer).map(|&viewer| &mut self.viewers[viewer]) {
            viewer.needs_full_scan |= std::mem::replace(&mut viewer.room, room) != room;
        }
    }

    /// Attaches an entity to another, or with no parent detaches it. The caller rules out cycles and long chains.
    pub fn set_parent(&mut self, id: EntityId, parent: Option<EntityId>) {
        let parent = parent.and_then(|parent| self.keys.get(&parent).copied());
        let Some(&key) = self.keys.get(&id).filter(|&&key| self.entities[key].parent != parent) else { return };
        // Until its next capture, a detached entity counts as being where its parent is.
        let root = std::iter::successors(Some(key), |&key| self.entities[key].parent).last().unwrap_or(key);
        let position =
            self.entities[root].position.filter(|_| parent.is_none() && self.entities[key].schema.is_spatial());
        if let Some(old) = std::mem::replace(&mut self.entities[key].parent, parent) {
            self.entities[old].remove_child(key);
        }
        self.rooms.place(&mut self.entities, key, position);
        if let Some(parent) = parent {
            self.entities[parent].children.push(key);
            self.move_to_room(key, self.entities[parent].room);
        }
        let entity = &mut self.entities[key];
        (entity.parent_changed, entity.is_teleporting) = (self.sent + 1, true);
        self.rooms.recheck(&self.entities, key);
        self.move_cache.invalidate(key);
        self.mark_changed(key, self.sent + 1);
    }

    pub fn parent_of(&self, id: EntityId) -> Option<EntityId> {
        Some(self.entities.get(self.entities.get(self.key(id))?.parent?)?.id)
    }

    fn move_to_room(&mut self, key: EntityKey, room: RoomId) {
        let position = self.entities[key].position;
        if self.entities[key].room == room {
            return;
        }
        self.rooms.leave(&mut self.entities, key);
        self.entities[key].room = room;
        self.rooms.enter(&mut self.entities, key);
        self.rooms.place(&mut self.entities, key, position);
        self.rooms.recheck(&self.entities, key);
        self.entities[key].children.clone().into_iter().for_each(|child| self.move_to_room(child, room));
    }

    /// Takes entities out of the views that have lost them to a change of room, owner or parent.
    pub(super) fn evict_misplaced(&mut self) {
        for key in self.rooms.to_recheck() {
            for (viewer, _) in self.entities.get(key).map(|entity| entity.watchers.clone()).unwrap_or_default() {
                self.viewers[viewer].update_entity(&mut self.entities, key, self.sent + 1);
            }
        }
        for viewer in self.viewers.values_mut().filter(|viewer| viewer.needs_full_scan) {
            viewer.leave_other_rooms(&mut self.entities, self.sent + 1);
        }
    }
}
