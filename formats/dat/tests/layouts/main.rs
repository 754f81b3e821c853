//! Layouts that the reference archives lack. The bytes are spelled out, since our writer could share
//! our reader's mistakes.

mod directory;
mod game_tables;
mod interface;
mod records;
mod world;
