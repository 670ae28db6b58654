import type {PoseFrame} from './messages';

const WINDOW_NS = 5e8;
const IDLE_AFTER_MS = 1000;

/** One avatar's rate and latency. The rate is the daemon's, however few poses the page draws. */
export class Meter {
  /** Both are undefined while no poses come. */
  hertz?: number;
  latencyMs?: number;

  private start?: {sequence: number; timeNs: number};
  private latencies: number[] = [];
  private lastHeardMs = 0;

  /** Called for each answer of the viewer, with a frame if it held a new one. */
  note(frame: PoseFrame | undefined, latencyMs: number): void {
    if (!frame) {
      if (performance.now() - this.lastHeardMs < IDLE_AFTER_MS) return;
      this.hertz = this.latencyMs = this.start = undefined;
      return;
    }
    this.lastHeardMs = performance.now();
    const now = {sequence: Number(frame.sequence ?? 0), timeNs: Number(frame.daemon_time_ns ?? 0)};
    if (this.start && now.sequence > this.start.sequence) {
      this.latencies.push(latencyMs);
      const elapsedNs = now.timeNs - this.start.timeNs;
      if (elapsedNs < WINDOW_NS) return;
      this.hertz = 1e9 * (now.sequence - this.start.sequence) / elapsedNs;
      this.latencyMs = this.latencies.sort((a, b) => a - b)[this.latencies.length >> 1];
    }
    this.start = now;
    this.latencies = [];
  }
}
