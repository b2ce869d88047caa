//! What a hostile server can make a client hold.

use std::ops::Range;

use super::records::{MAX_ENTITIES, MAX_HELD_MIB};
use super::*;
use crate::replication::snapshot::{Baseline, Header, MAX_PIECES, PIECE_BYTES, Piece, RecordHeader, SnapshotWriter};
use crate::replication::{Field, FieldType, Schema};

struct Victim {
    kinds: Kinds,
    client: Client,
    tick: Tick,
}

impl Victim {
    fn new(strings: usize) -> Self {
        let state = (0..strings).map(|number| Field::new(&number.to_string(), FieldType::String)).collect();
        let mut kinds = Kinds::default();
        kinds.define(Schema { name: "thing".into(), state, ..Schema::default() }).unwrap();
        Self { kinds, client: Client::new(PeerId { generation: 1, client_id: 1 }), tick: 0 }
    }

    /// Puts an entity in each slot, with this in its fields. With nothing, they leave.
    fn send(&mut self, slots: Range<u32>, value: Option<Value>) -> Result<(), String> {
        self.tick += 1;
        let mut writer = SnapshotWriter::new(Vec::new(), Header { sequence: self.tick, tick: self.tick, interval: 1 });
        for slot in slots {
            if value.is_none() {
                writer.record_header(slot, &RecordHeader { is_gone: true, ..RecordHeader::default() });
                continue;
            }
            writer.record_header(
                slot,
                &RecordHeader { whole: Some((u64::from(slot) + 1, 0)), has_state: true, ..RecordHeader::default() },
            );
            writer.attributes(Baseline::default(), std::iter::empty());
            for (field, value) in self.kinds.all()[0].state.iter().zip(value.iter().cycle()) {
                writer.bits.flag(true);
                field.kind.write_optional(&mut writer.bits, value);
            }
        }
        let outcome = self.client.receive(Instant::now(), &self.kinds, verbs::SNAPSHOT, writer.bytes());
        outcome.map_err(|problem| problem.to_string())
    }

    fn play_all(&mut self) {
        self.client.advance(10.0);
        while self.client.poll().is_some() {}
    }
}

#[test]
fn entities_are_limited_in_number_and_those_that_leave_make_room() {
    let (mut victim, limit) = (Victim::new(0), MAX_ENTITIES as u32);
    assert_eq!(victim.send(0..limit + 1, Some(Value::Nil)).unwrap_err(), "a client holds at most 131072 entities");
    assert_eq!(victim.client.replicas.len(), MAX_ENTITIES);
    victim.send(0..1, None).unwrap();
    victim.play_all();
    victim.send(limit..limit + 1, Some(Value::Nil)).unwrap();
}

#[test]
fn fields_and_waiting_changes_are_limited_in_bytes() {
    let (mut victim, text) = (Victim::new(64), |byte| Some(Value::String(vec![byte; 1000])));
    // As if it held nearly all that it may.
    let others = (MAX_HELD_MIB << 20) - 150_000;
    victim.client.held_bytes = others;
    victim.send(0..1, text(1)).unwrap();
    victim.send(0..1, text(2)).unwrap();
    assert_eq!(victim.send(0..1, text(3)).unwrap_err(), "a client holds at most 256 MiB of entities");
    victim.play_all();
    victim.send(0..1, text(3)).unwrap();
    victim.send(0..1, None).unwrap();
    victim.play_all();
    assert_eq!(victim.client.held_bytes, others);
}

#[test]
fn pieces_that_never_make_a_record_are_limited_in_bytes() {
    let Victim { kinds, mut client, .. } = Victim::new(0);
    let mut outcomes = (1..100_000).map(|sequence| {
        let mut writer = SnapshotWriter::new(Vec::new(), Header { sequence, tick: 9, interval: 1 });
        let piece = Some(Piece { tick: 9, index: 0, count: MAX_PIECES });
        writer.record_header(sequence as u32, &RecordHeader { piece, ..RecordHeader::default() });
        writer.bits.blob(&[0; PIECE_BYTES]);
        client.receive(Instant::now(), &kinds, verbs::SNAPSHOT, writer.bytes())
    });
    let problem = outcomes.find_map(Result::err).unwrap();
    assert_eq!(problem.to_string(), "a client holds at most 48 MiB of incomplete entities");
}
