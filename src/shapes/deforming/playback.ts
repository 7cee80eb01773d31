// How a deforming shape's data is laid out, and how far it has got through its frames.

/**
 * The data's header. Each node's first child or face, and its number of faces, follow it. A face is its three vertices, and
 * then the far vertex of the face across each edge, or -1. A frame is the vertices, the nodes' boxes, and for a solid the
 * vertices' normals. MOST_SHIFT is how far any vertex goes between two frames.
 */
export const [FACES_AT, FRAMES_AT, FRAME_WORDS, FRAME_COUNT, BOXES_AT, NORMALS_AT, MOST_SHIFT, LINKS] = [
  0, 1, 2, 3, 4, 5, 6, 7,
];
export const DEFORMING_LAYOUT = {
  FACES_AT,
  FRAMES_AT,
  FRAME_WORDS,
  FRAME_COUNT,
  BOXES_AT,
  NORMALS_AT,
  MOST_SHIFT,
  LINKS,
};

/** A frame, and the share of the way to the next. The first follows the last. */
export type Phase = [frame: number, share: number];

/** How far a shape has got through its frames. */
export interface Playback {
  now: Phase;
  /** The ends of the last substep, and one over its length. */
  before: Phase;
  after: Phase;
  stepRate: number;
  fps: number;
}

export const startPlayback = (fps = 0): Playback => ({ now: [0, 0], before: [0, 0], after: [0, 0], stepRate: 0, fps });

export function phaseAfter([frame, share]: Phase, frames: number, count: number, loops: boolean): Phase {
  const next = frame + Math.floor(share + frames);
  return loops || next < count - 1 ? [next % count, (share + frames) % 1] : [count - 1, 0];
}
