// `Reaction` on the host says what these are. All ones stands for none.
struct Reaction {
  material: u32,
  becomes: u32,
  touched_channel: u32,
  touched_slot: u32,
  number: u32,
  above: f32,
  below: f32,
  rate: f32,
}
