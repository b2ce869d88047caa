//! Moves props into and out of partitions.

use super::{Partition, Prop};
use crate::geometry::Bounds;
use crate::{Id, World};

impl World {
    /// Moves a prop into a partition, or out of the one that it is in. The first gives it a priority if it has none.
    pub fn set_partition(&mut self, id: Id, partition: Option<Id>) {
        if self.props[id].partition == partition {
            return;
        }
        if let Some(partition) = partition {
            self.retain(partition, [id]);
        }
        self.leave_partition(id);
        let prop = &mut self.props[id];
        if let Some(members) = partition.and_then(|partition| self.partitions.get_mut(partition)) {
            let priority = members.priority_for(prop);
            (prop.partition, prop.member_position) = (partition, members.push(id, priority));
        }
        self.mark(id);
    }

    pub fn clear_partition(&mut self, id: Id) {
        for found in self.partitions[id].all().collect::<Vec<_>>() {
            self.set_partition(found.prop, None);
        }
    }

    /// With `None`, the prop gets the next priority of its partition, now or when it joins one.
    pub fn set_priority(&mut self, id: Id, priority: Option<i32>) {
        let prop = &mut self.props[id];
        (prop.priority, prop.has_priority) = (priority.unwrap_or_default(), priority.is_some());
        if let Some(partition) = prop.partition {
            let partition = &mut self.partitions[partition];
            let priority = partition.priority_for(prop);
            if std::mem::replace(&mut partition.members[prop.member_position as usize].priority, priority) != priority {
                partition.changes.get_mut().note_priority();
            }
        }
    }

    /// A prop's bounds in the world as of its last update, if it is in a partition.
    pub fn world_bounds(&self, id: Id) -> Option<Bounds> {
        let prop = self.props.get(id)?;
        Some(self.partitions[prop.partition?].members[prop.member_position as usize].bounds)
    }

    pub(super) fn leave_partition(&mut self, id: Id) {
        let prop = &mut self.props[id];
        let (Some(partition_id), position) = (prop.partition.take(), prop.member_position as usize) else { return };
        self.partitions[partition_id].remove(position, |prop, position| self.props[prop].member_position = position);
        self.release(partition_id, [id]);
    }

    pub(crate) fn settle_partitions(&mut self) {
        self.partitions.values_mut().for_each(Partition::settle);
    }

    pub(crate) fn destroy_partition(&mut self, id: Id) {
        for found in self.partitions.remove(id).iter().flat_map(Partition::all) {
            self.props[found.prop].partition = None;
        }
    }
}

impl Partition {
    /// A prop's priority, after giving it the next one if it has none.
    fn priority_for(&mut self, prop: &mut Prop) -> i32 {
        if !std::mem::replace(&mut prop.has_priority, true) {
            prop.priority = self.next_priority;
            self.next_priority = prop.priority.checked_add(1).unwrap_or(0);
        }
        prop.priority
    }
}
