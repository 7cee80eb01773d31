// The nearest few of a set of points, through a k-d tree. Unlike a grid, it is as quick for a place far from them all.

const LEAF = 16;

export class NearestPoints {
  /** The last search's points and their squared distances, nearest first. */
  readonly found: Uint32Array;
  readonly squared: Float64Array;
  /** The tree: the middle of each range splits it, along that middle's entry in `axes`. */
  private readonly order: Uint32Array;
  private readonly axes: Uint8Array;
  private readonly place = new Float64Array(3);

  /** Three numbers to a point. */
  constructor(
    private readonly points: Float64Array,
    wanted: number,
  ) {
    this.order = new Uint32Array(points.length / 3).map((_, at) => at);
    this.axes = new Uint8Array(this.order.length);
    this.found = new Uint32Array(Math.min(wanted, this.order.length));
    this.squared = new Float64Array(this.found.length);
    this.split(0, this.order.length);
  }

  search(place: ArrayLike<number>): void {
    this.place.set(place);
    this.squared.fill(Infinity);
    this.visit(0, this.order.length);
  }

  private split(start: number, end: number): void {
    if (end - start <= LEAF) return;
    const middle = (start + end) >>> 1;
    const extents = [0, 1, 2].map((axis) => this.extent(start, end, axis));
    this.axes[middle] = extents.indexOf(Math.max(...extents));
    this.select(start, end - 1, middle, this.axes[middle]);
    this.split(start, middle);
    this.split(middle + 1, end);
  }

  private extent(start: number, end: number, axis: number): number {
    let [low, high] = [Infinity, -Infinity];
    for (let at = start; at < end; at++) {
      const value = this.points[3 * this.order[at] + axis];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    return high - low;
  }

  /** Hoare's selection. */
  private select(first: number, last: number, rank: number, axis: number): void {
    const { points, order } = this;
    while (first < last) {
      const pivot = points[3 * order[rank] + axis];
      let up = first;
      let down = last;
      while (up <= down) {
        while (points[3 * order[up] + axis] < pivot) up++;
        while (points[3 * order[down] + axis] > pivot) down--;
        if (up > down) break;
        const held = order[up];
        order[up++] = order[down];
        order[down--] = held;
      }
      if (down < rank) first = up;
      if (rank < up) last = down;
    }
  }

  private visit(start: number, end: number): void {
    const { points, order, squared } = this;
    if (end - start <= LEAF) {
      for (let at = start; at < end; at++) this.offer(order[at]);
      return;
    }
    const middle = (start + end) >>> 1;
    const past = this.place[this.axes[middle]] - points[3 * order[middle] + this.axes[middle]];
    this.visit(past < 0 ? start : middle + 1, past < 0 ? middle : end);
    if (past * past >= squared[squared.length - 1]) return;
    this.offer(order[middle]);
    this.visit(past < 0 ? middle + 1 : start, past < 0 ? end : middle);
  }

  private offer(point: number): void {
    const { points, place, found, squared } = this;
    let distance = 0;
    for (let axis = 0; axis < 3; axis++) distance += (points[3 * point + axis] - place[axis]) ** 2;
    let at = found.length - 1;
    if (distance >= squared[at]) return;
    for (; at > 0 && squared[at - 1] > distance; at--) {
      found[at] = found[at - 1];
      squared[at] = squared[at - 1];
    }
    found[at] = point;
    squared[at] = distance;
  }
}
