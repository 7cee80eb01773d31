// Finds the lines of a scene's text that an error speaks of.
import { findNodeAtLocation, parseTree } from 'jsonc-parser';

export interface Fault {
  message: string;
  /** From 1. */
  line?: number;
}

/** A path such as `bodies[0].shape`, or `materials["wet sand"]`, before a colon. */
const PATH = /(?:^|: )(\w+(?:\.[^.[:]+|\[\d+\]|\["(?:[^"\\]|\\.)*"\])*)(?=: )/g;
const STEP = /\[(\d+|"(?:[^"\\]|\\.)*")\]|([^.[]+)/g;

/** Of the field, or else of the nearest thing that holds it. */
function lineOf(text: string, message: string): number | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  for (const [, path] of root ? message.matchAll(PATH) : []) {
    const steps = Array.from(path.matchAll(STEP), ([, bracketed, name]) => name ?? JSON.parse(bracketed));
    for (; steps.length > 0; steps.pop()) {
      const node = findNodeAtLocation(root!, steps);
      if (node) return text.slice(0, node.offset).split('\n').length;
    }
  }
}

/** Each line of an error's message is a fault. */
export function faultsIn(text: string, message: string): Fault[] {
  return message.split('\n').map((message) => {
    const [, stated] = /line (\d+), column/.exec(message) ?? [];
    return { message, line: stated ? Number(stated) : lineOf(text, message) };
  });
}
