import { spawn, spawnSync, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { resolve } from 'node:path';
import { SiltError } from '../../errors.ts';
import type { Picture } from '../../io/picture/picture.ts';
import { Draft } from '../files.ts';

export function hasFfmpeg(): boolean {
  return spawnSync('ffmpeg', ['-version']).status === 0;
}

/** A video, encoded by the system's ffmpeg from raw frames on its standard input. */
export class Mp4File {
  readonly #path: string;
  readonly #draft: Draft;
  readonly #fps: number;
  #ffmpeg: ChildProcessWithoutNullStreams | undefined;
  /** What ffmpeg said, if it failed. */
  #complaint: Promise<string | undefined> | undefined;

  constructor(path: string, fps: number) {
    this.#path = path;
    this.#draft = new Draft(path);
    this.#fps = fps;
  }

  async add(picture: Picture): Promise<void> {
    const { stdin } = (this.#ffmpeg ??= this.#start(picture));
    // Waiting for the pipe keeps frames from piling up in memory.
    const refused = await new Promise((done) => stdin.write(picture.data, done));
    if (refused) await this.close();
  }

  async close(): Promise<void> {
    if (!this.#ffmpeg) return;
    this.#ffmpeg.stdin.end();
    const complaint = await this.#complaint;
    if (complaint === undefined) return this.#draft.publish();
    await this.#draft.discard();
    throw new SiltError('io', `ffmpeg could not write ${this.#path}: ${complaint}`);
  }

  #start({ width, height }: Picture): ChildProcessWithoutNullStreams {
    const input = `-f rawvideo -pixel_format rgb24 -video_size ${width}x${height} -framerate ${this.#fps} -i -`;
    const output = '-pix_fmt yuv420p -movflags +faststart -f mp4';
    // "file:" keeps any path from being read as an option or a URL.
    const args = [...`-loglevel error -y ${input} ${output}`.split(' '), `file:${resolve(this.#draft.path)}`];
    // Detached, so that Ctrl-C reaches only this process, which then ends the video properly.
    const ffmpeg = spawn('ffmpeg', args, { detached: true, windowsHide: true });
    let log = '';
    ffmpeg.stderr.on('data', (text) => (log += text));
    ffmpeg.stdin.on('error', (error) => (log ||= error.message));
    this.#complaint = new Promise((done) => {
      ffmpeg.on('error', (error) => done(error.message));
      ffmpeg.on('close', (code, signal) =>
        done(code === 0 ? undefined : log.trim() || `it ended with ${code ?? signal}`),
      );
    });
    return ffmpeg;
  }
}
